"""Bounds long polls and streams. They mostly wait, so they are counted apart, and a stop cuts them short."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from cutcard.base.errors import UnavailableError

BUSY = "This node is too busy. Send the same request again."
STREAM_GRACE_S = 3.0


class LongRequests:
    def __init__(self, most: int) -> None:
        self._most = most
        self._deadlines: set[asyncio.Timeout] = set()
        self._end: float | None = None

    @asynccontextmanager
    async def place(self) -> AsyncIterator[None]:
        if len(self._deadlines) >= self._most:
            raise UnavailableError(BUSY)
        try:
            async with asyncio.timeout_at(self._end) as deadline:
                self._deadlines.add(deadline)
                yield
        except TimeoutError:
            if not deadline.expired():
                raise
            raise UnavailableError("This node is stopping. Send the same request again.") from None
        finally:
            self._deadlines.discard(deadline)

    def end_in(self, seconds: float) -> None:
        self._end = asyncio.get_running_loop().time() + seconds
        for deadline in self._deadlines:
            if not deadline.expired():
                deadline.reschedule(self._end)
