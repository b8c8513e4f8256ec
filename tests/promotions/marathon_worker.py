"""A process that does a node's background work, by the clock in the file that its argument names."""

import asyncio
import mmap
import sys
from pathlib import Path

from cutcard.base.settings import Settings
from cutcard.house.opening import open_house
from cutcard.http.background import background_work


class SharedClock:
    """Stands still until it is moved, and shows the same time to every process that opens its file."""

    def __init__(self, path):
        with Path(path).open("r+b") as file:
            self._cell = memoryview(mmap.mmap(file.fileno(), 8)).cast("q")

    @classmethod
    def create(cls, path, now):
        path.write_bytes(now.to_bytes(8, sys.byteorder))
        return cls(path)

    @property
    def now(self):
        return self._cell[0]

    def __call__(self):
        return self.now

    def advance(self, milliseconds):
        self._cell[0] += milliseconds


async def work(clock):
    async with open_house(Settings(), clock) as house, background_work(house):
        # It ends with the test's end of this pipe, even where the test itself is killed.
        await asyncio.to_thread(sys.stdin.read)


if __name__ == "__main__":
    asyncio.run(work(SharedClock(sys.argv[1])))
