"""What one serving process keeps beside its house: its limits and its open streams."""

import ipaddress
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, nullcontext

from limits import RateLimitItem, parse_many
from pydantic import Field, field_validator

from cutcard.base.settings import EnvironmentSettings
from cutcard.base.shared_redis import SharedRedis
from cutcard.events.live.hub import MOST_STREAMS, Hub
from cutcard.events.live.relay import Relay
from cutcard.house.house import House
from cutcard.http.load import LongRequests, Working
from cutcard.http.rate_limits import RateLimiter
from cutcard.players.api_keys.key_lookup import KeyLookup

STREAM_GRACE_S = 3.0
_MOST_REQUESTS = 512
_MOST_LONG_POLLS = 1000
_MOST_EXPORTS = 200


class NodeSettings(EnvironmentSettings):
    rate_limit: str = "2000/10 seconds"
    trusted_proxies: str = ""
    max_requests: int = Field(_MOST_REQUESTS, ge=1, le=100_000)

    @field_validator("rate_limit")
    @classmethod
    def _is_a_rate(cls, text: str) -> str:
        _parse_rate(text)
        return text

    @field_validator("trusted_proxies")
    @classmethod
    def _are_networks(cls, text: str) -> str:
        _parse_networks(text)
        return text

    @property
    def rate(self) -> RateLimitItem | None:
        return _parse_rate(self.rate_limit)

    @property
    def proxies(self) -> list[str]:
        return _parse_networks(self.trusted_proxies)


def _parse_rate(text: str) -> RateLimitItem | None:
    if text.strip().lower() == "off":
        return None
    try:
        (rate,) = parse_many(text)
    except ValueError:
        raise ValueError("must be one rate, such as 50/second, or off") from None
    if rate.amount < 1:
        raise ValueError("must allow at least one request; off lifts the limit")
    return rate


def _parse_networks(text: str) -> list[str]:
    try:
        return [str(ipaddress.ip_network(word)) for word in text.replace(",", " ").split()]
    except ValueError:
        raise ValueError("must list addresses or networks, such as 127.0.0.1, 10.0.0.0/8") from None


class Node:
    def __init__(self, most_requests: int = _MOST_REQUESTS) -> None:
        self.limiter: RateLimiter | None = None
        self.keys = KeyLookup()
        self.hub = Hub()
        self.requests = Working(most_requests)
        self.long_polls = LongRequests(_MOST_LONG_POLLS)
        self.streams = LongRequests(MOST_STREAMS + _MOST_EXPORTS)

    def begin_stop(self) -> None:
        self.hub.end_all()
        self.long_polls.end_in(0)
        self.streams.end_in(STREAM_GRACE_S)


@asynccontextmanager
async def open_node(house: House, settings: NodeSettings, redis: SharedRedis | None) -> AsyncIterator[Node]:
    node, rate = Node(settings.max_requests), settings.rate
    node.hub.follow(house.store)
    node.limiter = RateLimiter(rate, redis, house.id) if rate else None
    async with Relay(node.hub, redis, house.id).relaying() if redis else nullcontext():
        yield node
