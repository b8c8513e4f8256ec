"""What one serving process keeps beside its house: its limits and its open streams."""

import asyncio
import ipaddress
from typing import Annotated

from limits import RateLimitItem
from pydantic import Field, PlainValidator
from pydantic_settings import NoDecode

from cutcard.base.logs import log
from cutcard.base.settings import EnvironmentSettings
from cutcard.events.live.hub import MOST_STREAMS, Hub
from cutcard.http.load import STREAM_GRACE_S, LongRequests
from cutcard.http.rate_limits import RateLimiter, parse_rate
from cutcard.players.api_keys.key_lookup import KeyLookup

_MOST_REQUESTS = 512
_MOST_LONG_POLLS = 1000
_MOST_EXPORTS = 200


def _parse_networks(text: str) -> list[str]:
    try:
        return [str(ipaddress.ip_network(word)) for word in text.replace(",", " ").split()]
    except ValueError:
        raise ValueError("must list addresses or networks, such as 127.0.0.1, 10.0.0.0/8") from None


class NodeSettings(EnvironmentSettings):
    rate_limit: Annotated[RateLimitItem | None, PlainValidator(parse_rate)] = Field(
        "2000/10 seconds", validate_default=True
    )
    sign_up_rate_limit: Annotated[RateLimitItem | None, PlainValidator(parse_rate)] = Field(
        "10/hour", validate_default=True
    )
    statement_rate_limit: Annotated[RateLimitItem | None, PlainValidator(parse_rate)] = Field(
        "120/minute", validate_default=True
    )
    trusted_proxies: Annotated[list[str], NoDecode, PlainValidator(_parse_networks)] = Field(
        "", validate_default=True
    )
    max_requests: int = Field(_MOST_REQUESTS, ge=1, le=100_000)


class Node:
    def __init__(
        self,
        most_requests: int = _MOST_REQUESTS,
        limiter: RateLimiter | None = None,
        sign_up_limiter: RateLimiter | None = None,
        statement_limiter: RateLimiter | None = None,
    ) -> None:
        self.limiter = limiter
        self.sign_up_limiter = sign_up_limiter
        self.statement_limiter = statement_limiter
        self.keys = KeyLookup()
        self.hub = Hub()
        self.requests = asyncio.Semaphore(most_requests)
        self.long_polls = LongRequests(_MOST_LONG_POLLS)
        self.streams = LongRequests(MOST_STREAMS + _MOST_EXPORTS)

    def begin_stop(self) -> None:
        log.info("stopping")
        self.hub.end_all()
        self.long_polls.end_in(0)
        self.streams.end_in(STREAM_GRACE_S)
