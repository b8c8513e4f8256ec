"""The settings of webhooks and of the Redis Stream."""

from ipaddress import ip_network
from typing import Annotated

from pydantic import Field, field_validator
from pydantic_settings import NoDecode

from cutcard.base.settings import EnvironmentSettings
from cutcard.events.webhooks.addresses import Network


class HookSettings(EnvironmentSettings):
    webhook_private_networks: Annotated[tuple[Network, ...], NoDecode] = ()
    webhook_timeout_s: float = Field(15, gt=0, le=30)
    event_stream: bool = True
    event_stream_length: int = Field(100_000, ge=1, le=100_000_000)

    @field_validator("webhook_private_networks", mode="before")
    @classmethod
    def _read_networks(cls, networks: object) -> object:
        if not isinstance(networks, str):
            return networks
        try:
            return tuple(ip_network(text) for text in networks.replace(",", " ").split())
        except ValueError:
            raise ValueError("must be addresses or networks, such as 127.0.0.1,10.2.0.0/16") from None
