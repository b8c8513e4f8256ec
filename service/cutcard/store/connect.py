"""Opens the store that the settings name."""

import sqlite3
from collections.abc import AsyncIterator, Iterator
from contextlib import ExitStack, asynccontextmanager, contextmanager
from pathlib import Path

from filelock import FileLock, Timeout
from pydantic import SecretStr

from cutcard.base.errors import SetupError
from cutcard.base.settings import Settings
from cutcard.store.base import Store
from cutcard.store.postgres import PostgresStore
from cutcard.store.sqlite import SqliteStore

SQLITE_FILE = "cutcard.sqlite3"


@contextmanager
def as_only_node(settings: Settings) -> Iterator[None]:
    """On SQLite, two nodes would both checkpoint, which can lose commits. The lock ends with its process."""
    with ExitStack() as stack:
        if settings.database_url is None:
            folder = (settings.data_dir / SQLITE_FILE).resolve().parent
            try:
                folder.mkdir(mode=0o700, parents=True, exist_ok=True)
                stack.enter_context(FileLock(folder / "node.lock", timeout=0, mode=0o600))
            except Timeout:
                raise SetupError(
                    f"Another node is serving the store in {folder}. Stop it, or name another --data-dir. "
                    "Several nodes need PostgreSQL: see `cutcard move`."
                ) from None
            except OSError as error:
                raise SetupError(f"Cannot open the store {folder / SQLITE_FILE}: {error}") from None
        yield


@asynccontextmanager
async def open_store(settings: Settings, create: bool) -> AsyncIterator[Store]:
    url, connections = settings.database_url, settings.database_connections
    async with open_postgres(url, connections) if url else open_sqlite(settings.data_dir, create) as store:
        if not create and not await store.has_table(store, "house"):
            raise SetupError("The database holds no house. `cutcard serve` makes one.")
        yield store


@asynccontextmanager
async def open_postgres(url: SecretStr, connections: int) -> AsyncIterator[PostgresStore]:
    async with await PostgresStore.connect(url.get_secret_value(), connections) as store:
        yield store


def open_sqlite(folder: Path, create: bool) -> SqliteStore:
    path = folder / SQLITE_FILE
    try:
        if not path.exists():
            if not create:
                raise SetupError(f"There is no store in {folder}. `cutcard serve` makes one.")
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            path.touch(mode=0o600)
        return SqliteStore(path, checkpoints=create)  # Only a node may create a store.
    except (OSError, sqlite3.Error) as error:
        raise SetupError(f"Cannot open the store {path}: {error}") from None
