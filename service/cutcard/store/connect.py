"""Opens the store that the settings name."""

import sqlite3
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path

from cutcard.errors import SetupError
from cutcard.settings import Settings
from cutcard.store.base import Store
from cutcard.store.postgres import PostgresStore
from cutcard.store.sqlite import SqliteStore

SQLITE_FILE = "cutcard.sqlite3"


@asynccontextmanager
async def open_store(settings: Settings, create: bool) -> AsyncIterator[Store]:
    store: Store
    if settings.database_url:
        url = settings.database_url.get_secret_value()
        store = await PostgresStore.connect(url, settings.database_connections)
    else:
        store = _open_sqlite(settings.data_dir / SQLITE_FILE, create)
    try:
        if not create and not await store.has_table(store, "house"):
            raise SetupError("The database holds no house. `cutcard serve` makes one.")
        yield store
    finally:
        await store.close()


def _open_sqlite(path: Path, create: bool) -> SqliteStore:
    try:
        if not path.exists():
            if not create:
                raise SetupError(f"There is no store in {path.parent}. `cutcard serve` makes one.")
            path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            path.touch(mode=0o600)
        return SqliteStore(path)
    except (OSError, sqlite3.Error) as error:
        raise SetupError(f"Cannot open the store {path}: {error}") from None
