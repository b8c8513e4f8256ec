"""Redis, for what nodes share and can rebuild. No request waits long for it, or fails because it is down.

One failed call marks it down. Calls then return at once, until a probe in the background succeeds.
"""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, suppress
from typing import TypeVar

from redis.asyncio import BlockingConnectionPool, Redis
from redis.exceptions import AuthenticationError, RedisError, ResponseError

from cutcard.base.errors import SetupError
from cutcard.base.logs import log
from cutcard.base.tasks import running

ANSWER_S = 0.5
OUTAGES = (RedisError, OSError)
_PROBE_PAUSE_S = 0.5
_CONNECTIONS = 16
# PING would pass a replica and a cluster node. Both refuse this write, which names keys in two slots.
_PROBE = ("redis.call('SET', KEYS[1], '', 'PX', 1)", 2, "cutcard:probe:1", "cutcard:probe:2")
_UNFIT = (
    "CUTCARD_REDIS_URL must name a primary that takes writes, of Redis 6.2 or later: not a replica, "
    "and not a node of Redis Cluster. Until it does, this node serves without Redis."
)

Result = TypeVar("Result")


class SharedRedis:
    def __init__(self, url: str) -> None:
        try:
            self.pool = BlockingConnectionPool.from_url(
                url, max_connections=_CONNECTIONS, socket_connect_timeout=ANSWER_S
            )
            self.pool.make_connection()  # type: ignore[no-untyped-call]  # Only this checks the URL's options.
        except (ValueError, TypeError, RedisError):
            # The library's message may quote the password.
            raise SetupError(
                "CUTCARD_REDIS_URL is not a valid Redis URL, such as redis://host:6379/0."
            ) from None
        self.client = Redis(connection_pool=self.pool)
        self.is_up = True
        self._is_unfit = False

    async def attempt(self, call: Callable[[], Awaitable[Result]]) -> Result | None:
        """None where Redis is down."""
        if not self.is_up:
            return None
        try:
            async with asyncio.timeout(ANSWER_S):
                return await call()
        except OUTAGES as error:
            self._mark_down(error)
            return None

    @asynccontextmanager
    async def connected(self) -> AsyncIterator[None]:
        """A Redis that is away does not stop a start. A wrong password does, since no wait mends it."""
        try:
            if isinstance(error := await self._probe(), AuthenticationError):
                raise SetupError("Redis refuses the user or the password in CUTCARD_REDIS_URL.")
            if error:
                self._mark_down(error)
            async with running(self._recover()):
                yield
        finally:
            await self._disconnect(in_use=True)

    def _mark_down(self, error: Exception) -> None:
        if isinstance(error, ResponseError) and not self._is_unfit:
            log.error("redis.unfit", reason=type(error).__name__, advice=_UNFIT)
            self._is_unfit = True
        elif self.is_up:
            log.warning("redis.down", reason=type(error).__name__)
        self.is_up = False

    async def _probe(self) -> Exception | None:
        try:
            async with asyncio.timeout(ANSWER_S):
                await self.client.eval(*_PROBE)
        except OUTAGES as error:
            return error
        return None

    async def _recover(self) -> None:
        while True:
            await asyncio.sleep(_PROBE_PAUSE_S)
            if not self.is_up:
                await self._disconnect(in_use=False)
                if error := await self._probe():
                    self._mark_down(error)
                else:
                    log.info("redis.up")
                    self.is_up, self._is_unfit = True, False

    async def _disconnect(self, in_use: bool) -> None:
        with suppress(*OUTAGES):
            await self.pool.disconnect(inuse_connections=in_use)
