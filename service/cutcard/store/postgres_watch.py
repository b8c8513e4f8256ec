"""Tells a database that has stopped answering from one slow statement.

A dead server refuses at once, but a hung one makes each request wait out its time. So a time-out starts
a look through a new connection, and for as long as that times out too, requests are refused unasked.
"""

import asyncio
from contextlib import suppress

from cutcard.base.logs import log
from cutcard.store.postgres_pool import FairPool


class HangWatch:
    def __init__(self, pool: FairPool) -> None:
        self.is_hung = False
        self._pool = pool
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
                self._pool.close_all()
            self.is_hung = True
        self.is_hung = False

    async def _times_out(self) -> bool:
        # Any refusal counts as an answer, since a request would get it as quickly.
        with suppress(Exception):
            try:
                (await self._pool.connect()).terminate()
            except TimeoutError:
                return True
        return False
