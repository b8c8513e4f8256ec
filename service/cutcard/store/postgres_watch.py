"""Tells a database that has stopped answering from one slow statement.

A dead server refuses at once, but a hung one makes each request wait out its time. So a time-out starts
a look through a new connection, and for as long as that times out too, requests are refused unasked.
"""

import asyncio
from collections.abc import Callable
from contextlib import suppress

import asyncpg

from cutcard.logs import log

_ANSWER_S = 2.0


class HangWatch:
    def __init__(self, url: str, drop_connections: Callable[[], None]) -> None:
        self.is_hung = False
        self._url = url
        self._drop_connections = drop_connections
        self._looking: asyncio.Task[None] | None = None

    def note_time_out(self) -> None:
        if self._looking is None or self._looking.done():
            self._looking = asyncio.create_task(self._look())

    def stop(self) -> None:
        if self._looking:
            self._looking.cancel()

    async def _look(self) -> None:
        while await self._times_out():
            if not self.is_hung:
                log.error("store.hung")
                self._drop_connections()
            self.is_hung = True
        if self.is_hung:
            # After a failover the pool's connections lead nowhere, and nothing has closed them.
            self._drop_connections()
            self.is_hung = False

    async def _times_out(self) -> bool:
        # Any refusal counts as an answer, since a request would get it as quickly.
        with suppress(Exception):
            try:
                (await asyncpg.connect(self._url, timeout=_ANSWER_S)).terminate()
            except TimeoutError:
                return True
        return False
