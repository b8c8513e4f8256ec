"""Runs every subject's background work for as long as a node serves."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import partial

from cutcard.base.jobs import repeat
from cutcard.base.settings import check_every_setting
from cutcard.house.house import House
from cutcard.subjects import edge_modules

_RESTART_AFTER_S = 5.0


@asynccontextmanager
async def background_work(house: House) -> AsyncIterator[None]:
    workers = edge_modules("worker").values()
    check_every_setting()
    tasks = [
        asyncio.create_task(repeat(worker.__name__, partial(worker.run, house), _RESTART_AFTER_S))
        for worker in workers
    ]
    try:
        yield
    finally:
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)
