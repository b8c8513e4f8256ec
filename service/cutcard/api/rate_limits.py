"""Counts requests in fixed windows, each of which opens with its caller's first request.

With Redis the count is shared. A node draws a hundredth of the limit at a time, so that most requests
need no round trip. Without Redis, each process allows the whole limit.
"""

import asyncio
import ipaddress
import math
import time
from collections import OrderedDict
from dataclasses import dataclass
from functools import lru_cache

from limits import RateLimitItem
from limits.aio.storage import RedisStorage

from cutcard.shared_redis import SharedRedis

_MOST_WINDOWS = 100_000
_DRAWS_IN_A_LIMIT = 100
_TTL_ROUNDING_S = 0.5


@dataclass(slots=True)
class _Window:
    ends: float
    used: int = 0
    """By this process."""
    in_hand: int = 0
    undrawn: int | None = None
    """What Redis had left at the last draw."""
    draw: asyncio.Task[bool | None] | None = None
    sharers: int = 0
    """The requests that count on that draw."""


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
    """Counts in memory itself, since the memory storage of `limits` walks all its keys as it counts."""

    def __init__(self, limit: RateLimitItem) -> None:
        self.limit = limit
        self._window_s = limit.get_expiry()
        self._windows: OrderedDict[str, _Window] = OrderedDict()

    async def count(self, caller: str) -> Verdict:
        window = self._window(caller)
        is_allowed, remaining = await self._take(caller, window)
        window.used += is_allowed
        reset_s = min(self._window_s, max(1, math.ceil(window.ends - time.monotonic())))
        return Verdict(is_allowed, self.limit.amount, remaining, reset_s)

    async def _take(self, caller: str, window: _Window) -> tuple[bool, int]:
        left = self.limit.amount - window.used
        return left > 0, max(0, left - 1)

    def _window(self, caller: str) -> _Window:
        now = time.monotonic()
        window = self._windows.get(caller)
        if window is None or window.ends <= now:
            self._forget_oldest(now)
            window = self._windows[caller] = _Window(now + self._window_s)
            self._windows.move_to_end(caller)
        return window

    def _forget_oldest(self, now: float) -> None:
        windows = self._windows
        while windows and (len(windows) >= _MOST_WINDOWS or next(iter(windows.values())).ends <= now):
            windows.popitem(last=False)


class SharedRateLimiter(RateLimiter):
    def __init__(self, limit: RateLimitItem, redis: SharedRedis, house_id: str) -> None:
        super().__init__(limit)
        self._redis = redis
        self._draw_size = max(1, limit.amount // _DRAWS_IN_A_LIMIT)
        self._storage = RedisStorage(
            "async+redis://",
            implementation="redispy",
            key_prefix=f"cutcard:{house_id}",
            connection_pool=redis.pool,  # type: ignore[arg-type]
        )

    async def _take(self, caller: str, window: _Window) -> tuple[bool, int]:
        while not window.in_hand:
            if not await asyncio.shield(self._share_a_draw(caller, window)):
                return await super()._take(caller, window)
            if not window.undrawn:
                break
        is_allowed = window.in_hand > 0
        window.in_hand -= is_allowed
        return is_allowed, window.in_hand + (window.undrawn or 0)

    def _share_a_draw(self, caller: str, window: _Window) -> asyncio.Task[bool | None]:
        """If each request of a burst drew for itself, this node would hoard the whole limit."""
        if window.draw is None or window.draw.done() or window.sharers == self._draw_size:
            window.draw = asyncio.create_task(self._redis.attempt(lambda: self._draw(caller, window)))
            window.sharers = 0
        window.sharers += 1
        return window.draw

    async def _draw(self, caller: str, window: _Window) -> bool:
        key = self.limit.key_for(caller)
        drawn = await self._storage.incr(key, self._window_s, self._draw_size)
        if drawn == self._draw_size:
            window.ends = time.monotonic() + self._window_s
        elif window.undrawn is None:
            left_s = await self._storage.get_expiry(key) - time.time() + _TTL_ROUNDING_S
            window.ends = time.monotonic() + left_s
        undrawn = self.limit.amount - drawn
        window.in_hand += max(0, self._draw_size + min(0, undrawn))
        window.undrawn = max(0, undrawn)
        return True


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
