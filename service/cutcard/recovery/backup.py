"""Writes a backup: one SQLite file, from either store, as of one moment.

It has the store's own schema version, so every later program can migrate it. Its house is retired, since
it holds decks that players will have seen. It holds no private key, as no store does.
"""

import asyncio
import sqlite3
from contextlib import closing
from pathlib import Path

from cutcard.base.errors import SetupError, UnavailableError
from cutcard.base.logs import log
from cutcard.base.settings import Settings
from cutcard.house.files import new_file
from cutcard.house.high_water import FAILED_OVER, STALE
from cutcard.house.house import House
from cutcard.house.opening import bare_house
from cutcard.recovery.events import BACKED_UP
from cutcard.store.base import Snapshot, Store
from cutcard.store.connect import open_store
from cutcard.store.migrate import MIGRATIONS, in_dialect, schema_version
from cutcard.store.sqlite import SqliteStore
from cutcard_verify.protocol.encoding import Json

# Backups are recognised by these words, so they never change.
IS_BACKUP = "This store is a backup, and must not serve. `cutcard restore` makes a store from it."


async def back_up(settings: Settings, path: Path) -> Json:
    if await asyncio.to_thread(path.exists):
        raise SetupError(f"{path} exists. A backup never replaces a file.")
    async with open_store(settings, create=False) as store:
        house = await bare_house(settings, store)
        try:
            with new_file(path) as draft:
                await _copy(store, draft)
                fold_log_in(draft)
                _retire(draft)
        except (OSError, sqlite3.Error) as error:
            raise SetupError(f"Cannot write {path}: {getattr(error, 'strerror', error)}.") from None
        size = (await asyncio.to_thread(path.stat)).st_size
        await _record(house.acting("command", "backup", {"file": path.name}), size)
    return {"house": house.id, "file": str(path), "bytes": size}


async def _copy(store: Store, draft: Path) -> None:
    if isinstance(store, SqliteStore):
        await asyncio.to_thread(copy_sqlite, store.path, draft)
        return
    with closing(sqlite3.connect(draft)) as target:
        # The draft is synced once it is whole, and thrown away if it is not.
        target.executescript("PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF")
        async with store.snapshot() as snapshot:
            for table in _create_schema(target, await schema_version(store, snapshot)):
                await _copy_table(snapshot, table, target)
        target.commit()


def _create_schema(target: sqlite3.Connection, version: int) -> list[str]:
    """Leaves every table empty, though a migration may have put rows in an append-only one."""
    for script in MIGRATIONS[:version]:
        target.executescript(in_dialect(script, "sqlite"))
    named = "SELECT name, sql FROM sqlite_master WHERE type = ? AND name NOT GLOB 'sqlite_*'"
    triggers = dict(target.execute(named, ["trigger"]))
    tables = [name for name, _ in target.execute(named, ["table"])]
    drops = [f'DROP TRIGGER "{name}"' for name in triggers]
    deletes = [f'DELETE FROM "{name}"' for name in tables]
    target.executescript(";".join([*drops, *deletes, *triggers.values()]))
    return tables


async def _copy_table(snapshot: Snapshot, table: str, target: sqlite3.Connection) -> None:
    columns = [f'"{name}"' for (name,) in target.execute("SELECT name FROM pragma_table_info(?)", [table])]
    insert = f'INSERT INTO "{table}" VALUES ({", ".join("?" * len(columns))})'
    async for row in snapshot.stream(f'SELECT {", ".join(columns)} FROM "{table}"'):
        target.execute(insert, tuple(row))


def require_restorable(retired: str | None) -> None:
    """A new epoch mends a store that is merely behind, but not one that has moved or is half made."""
    if retired not in (None, IS_BACKUP, STALE, FAILED_OVER):
        raise SetupError(retired)


def _retire(draft: Path) -> None:
    with closing(sqlite3.connect(draft, isolation_level=None)) as connection:
        require_restorable(connection.execute("SELECT retired FROM house").fetchone()[0])
        connection.execute("UPDATE house SET retired = ?", [IS_BACKUP])


async def _record(house: House, size: int) -> None:
    """A standby can be backed up, and takes no writes."""
    try:
        async with house.transaction() as transaction:
            BACKED_UP.record(transaction, house.clock(), {"bytes": size})
    except UnavailableError:
        log.warning("backup.not_recorded")


def copy_sqlite(source: Path, draft: Path) -> None:
    """In one step, and so from one read transaction, which holds up no writer."""
    with (
        closing(sqlite3.connect(f"{source.resolve().as_uri()}?mode=ro", uri=True)) as reading,
        closing(sqlite3.connect(draft)) as writing,
    ):
        reading.backup(writing)


def fold_log_in(draft: Path) -> None:
    """Leaves WAL mode, so that the one file is all of it, and opens on a read-only disk.

    Closing a store folds its log in too, but says nothing when a full disk stops it half way.
    """
    with closing(sqlite3.connect(draft)) as connection:
        # The statement commits, and so can fail, only after its one row has been read.
        connection.execute("PRAGMA journal_mode = DELETE").fetchall()
