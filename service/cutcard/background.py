"""Runs every subject's background work for as long as a node serves.

A subject has some by having a module `worker` with `async def run(house)`, which runs until cancelled.
"""

import asyncio
import pkgutil
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import partial
from importlib import import_module
from importlib.util import find_spec

import cutcard
from cutcard.house.house import House
from cutcard.jobs import repeat
from cutcard.settings import check_every_setting

_RESTART_AFTER_S = 5.0


@asynccontextmanager
async def background_work(house: House) -> AsyncIterator[None]:
    packages = [module.name for module in pkgutil.iter_modules(cutcard.__path__, "cutcard.") if module.ispkg]
    workers = [import_module(f"{name}.worker") for name in packages if find_spec(f"{name}.worker")]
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
