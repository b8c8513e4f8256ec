"""Stores that have the schema and nothing else. Copying one is quicker than running the migrations."""

import asyncio
from concurrent.futures import ThreadPoolExecutor

from cutcard.base.settings import Settings
from cutcard.store.connect import open_store
from cutcard.store.migrate import migrate


def write_schema(**where):
    async def write():
        async with open_store(Settings(**where), create=True) as store:
            await migrate(store)

    # This thread may have an event loop already.
    with ThreadPoolExecutor() as thread:
        thread.submit(asyncio.run, write()).result()
