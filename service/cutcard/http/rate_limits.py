"""Counts requests in fixed windows, each of which opens with its caller's first request.

With Redis, `limits` keeps one count for all nodes. Without it, each process allows the whole limit.
That count is our own, because the memory storage of `limits` has no bound and walks all its keys after each
request. With 10,000 callers the walk costs more than a bet, so a flood from many addresses would stall play.
"""

import ipaddress
import math
import time
from collections import OrderedDict
from dataclasses import dataclass
from functools import lru_cache, partial

from limits import RateLimitItem, parse_many
from limits.aio.storage import RedisStorage

from cutcard.base.shared_redis import SharedRedis

_MOST_WINDOWS = 100_000
_TTL_ROUNDING_S = 0.5


def parse_rate(text: str) -> RateLimitItem | None:
    if text.strip().lower() == "off":
        return None
    try:
        (rate,) = parse_many(text)
    except ValueError:
        raise ValueError("must be one rate, such as 50/second, or off") from None
    if rate.amount < 1:
        raise ValueError("must allow at least one request; off lifts the limit")
    return rate


@dataclass(slots=True)
class _Window:
    ends: float
    requests: int = 0


@dataclass(slots=True)
class Verdict:
    is_allowed: bool
    limit: int
    remaining: int
    reset_s: int

    def headers(self) -> list[tuple[bytes, bytes]]:
        return [
            (b"ratelimit-limit", b"%d" % self.limit),
            (b"ratelimit-remaining", b"%d" % self.remaining),
            (b"ratelimit-reset", b"%d" % self.reset_s),
        ]


class RateLimiter:
    def __init__(self, limit: RateLimitItem, redis: SharedRedis | None = None, house_id: str = "") -> None:
        self.limit = limit
        self._window_s = limit.get_expiry()
        self._windows: OrderedDict[str, _Window] = OrderedDict()
        self._redis = redis
        if redis:
            self._storage = RedisStorage(
                "async+redis://",
                implementation="redispy",
                key_prefix=f"cutcard:{house_id}",
                connection_pool=redis.pool,  # type: ignore[arg-type]
            )

    async def count(self, caller: str) -> Verdict:
        window = self._window(caller)
        requests = window.requests = window.requests + 1
        if self._redis:
            requests = await self._redis.attempt(partial(self._count_in_redis, caller, window)) or requests
        remaining = self.limit.amount - requests
        reset_s = min(self._window_s, max(1, math.ceil(window.ends - time.monotonic())))
        return Verdict(remaining >= 0, self.limit.amount, max(0, remaining), reset_s)

    async def _count_in_redis(self, caller: str, window: _Window) -> int:
        """One round trip, and a second only to learn when a window that another process opened will end."""
        key, is_new_here = self.limit.key_for(caller), window.requests == 1
        requests = await self._storage.incr(key, self._window_s)
        if requests == 1:
            window.ends = time.monotonic() + self._window_s
        elif is_new_here:
            left_s = await self._storage.get_expiry(key) - time.time() + _TTL_ROUNDING_S
            window.ends = time.monotonic() + left_s
        return requests

    def _window(self, caller: str) -> _Window:
        now, windows = time.monotonic(), self._windows
        window = windows.get(caller)
        if window is None or window.ends <= now:
            while windows and (len(windows) >= _MOST_WINDOWS or next(iter(windows.values())).ends <= now):
                windows.popitem(last=False)
            window = windows[caller] = _Window(now + self._window_s)
            windows.move_to_end(caller)
        return window


@lru_cache(maxsize=4096)
def address_group(host: str) -> str:
    """One subscriber has a whole IPv6 /64."""
    try:
        address = ipaddress.ip_address(host)
    except ValueError:
        return "unknown"
    if isinstance(address, ipaddress.IPv4Address):
        return str(address)
    return str(address.ipv4_mapped or ipaddress.IPv6Network((int(address), 64), strict=False))
