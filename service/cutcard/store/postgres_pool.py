"""A bounded set of connections, lent in the order in which they are asked for.

asyncpg's own pool lets a newcomer take a connection ahead of those who wait. Under steady load some
requests then wait out their time and get a 503, while the database has room to spare.
"""

import asyncio
from collections.abc import Awaitable, Callable
from typing import TYPE_CHECKING

import asyncpg

if TYPE_CHECKING:
    Connection = asyncpg.Connection[asyncpg.Record]


class FairPool:
    def __init__(self, connect: Callable[[], Awaitable["Connection"]], size: int, wait_s: float) -> None:
        self.size = size
        self._connect = connect
        self._wait_s = wait_s
        self._free = asyncio.Semaphore(size)
        self._idle: list[Connection] = []

    async def borrow(self) -> "Connection":
        async with asyncio.timeout(self._wait_s):
            await self._free.acquire()
        try:
            while self._idle:
                if not (connection := self._idle.pop()).is_closed():
                    return connection
            return await self._connect()
        except BaseException:
            self._free.release()
            raise

    def give_back(self, connection: "Connection", is_sound: bool) -> None:
        """Closing a connection in an unknown state ends its transaction and frees its locks."""
        self._free.release()
        if is_sound and not connection.is_closed() and not connection.is_in_transaction():
            self._idle.append(connection)
        else:
            connection.terminate()

    def drop_idle(self) -> None:
        while self._idle:
            self._idle.pop().terminate()
