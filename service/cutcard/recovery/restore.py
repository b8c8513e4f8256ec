"""Makes a store from a backup, or starts a new epoch in one that its database has rolled back.

A backup is only ever read. A copy of it is migrated and given its new epoch, and only then put in place, so
a restore that is cut short leaves nothing that can serve, and may be run again.
"""

import asyncio
import sqlite3
import tempfile
from collections.abc import Collection
from contextlib import closing
from pathlib import Path

from cutcard.base.clock import Clock, system_clock
from cutcard.base.errors import SetupError, UnavailableError
from cutcard.base.settings import Settings
from cutcard.house.files import new_file
from cutcard.house.high_water import Mark
from cutcard.house.key_changes import KeyKind, copy_key_history, warn_of_stale_folder
from cutcard.house.opening import bare_house
from cutcard.recovery.backup import IS_BACKUP, copy_sqlite, fold_log_in, require_restorable
from cutcard.recovery.epochs import start_epoch
from cutcard.store.base import Store
from cutcard.store.connect import SQLITE_FILE, open_postgres, open_sqlite, open_store
from cutcard.store.migrate import migrate, require_current_schema
from cutcard.store.postgres_copy import claim, copy_tables, put_in_service
from cutcard_verify.protocol.encoding import Json

_UNFINISHED = "A restore into this database has not finished. Run `cutcard restore` again."


async def restore(
    settings: Settings, backup: Path, replaced_keys: Collection[KeyKind] = (), clock: Clock = system_clock
) -> Json:
    async def make_store(draft: Path) -> Json:
        await asyncio.to_thread(_copy_backup, backup, draft)
        async with open_sqlite(draft.parent, create=False) as store:
            await migrate(store)
            report = await _start_epoch(settings, store, replaced_keys, clock, backup.name)
        await asyncio.to_thread(fold_log_in, draft)
        return report

    try:
        if settings.database_url is None:
            with new_file(_vacant_sqlite_path(settings.data_dir)) as draft:
                report = await make_store(draft)
        else:
            async with open_postgres(settings.database_url, settings.database_connections) as target:
                await _require_vacant(target)
                with tempfile.TemporaryDirectory(prefix="cutcard-restore-") as folder:
                    report = await make_store(Path(folder, SQLITE_FILE))
                    await claim(target, "", _UNFINISHED)
                    await _require_vacant(target)  # A node may have founded a house meanwhile.
                    await copy_tables(Path(folder, SQLITE_FILE), target, _UNFINISHED)
                await put_in_service(target, _UNFINISHED)
    except (OSError, sqlite3.Error) as error:
        raise SetupError(f"Cannot write the restored store: {getattr(error, 'strerror', error)}.") from None
    except UnavailableError:
        raise SetupError(
            "Cannot write the restored store, for the reason logged above. "
            "Put that right, and run `cutcard restore` again."
        ) from None
    await _update_keys_folder(settings)
    return report


async def restore_in_place(
    settings: Settings, replaced_keys: Collection[KeyKind] = (), clock: Clock = system_clock
) -> Json:
    async with open_store(settings, create=False) as store:
        require_restorable(await store.value("SELECT retired FROM house"))
        await require_current_schema(store)
        report = await _start_epoch(settings, store, replaced_keys, clock, None)
    await _update_keys_folder(settings)
    return report


async def _update_keys_folder(settings: Settings) -> None:
    """The restore stands by now, and must not look as if it had failed. A node that starts does this too."""
    try:
        async with open_store(settings, create=False) as store:
            house = await bare_house(settings, store)
            # This is what stops the old store, if it starts or is still running.
            await house.high_water.keep(Mark(await store.value("SELECT epoch FROM house")))
            await copy_key_history(store, house.keys)
    except (SetupError, UnavailableError) as error:
        warn_of_stale_folder(str(error))
    except Exception as error:
        warn_of_stale_folder(type(error).__name__)  # Its text was not written to be shown.


async def _start_epoch(
    settings: Settings, store: Store, replaced_keys: Collection[KeyKind], clock: Clock, file: str | None
) -> Json:
    house = await bare_house(settings, store, clock)
    details = {"file": file, "new_keys": [kind.value for kind in replaced_keys]}
    return await start_epoch(house.acting("command", "restore", details), replaced_keys)


def _copy_backup(backup: Path, draft: Path) -> None:
    if not backup.is_file():
        raise SetupError(f"There is no file {backup}.")
    try:
        copy_sqlite(backup, draft)
        with closing(sqlite3.connect(draft)) as copy:
            verdict = copy.execute("PRAGMA integrity_check(1)").fetchone()[0]
            retired = copy.execute("SELECT retired FROM house").fetchone()
    except sqlite3.Error as error:
        raise SetupError(
            f"Cannot restore from {backup}: {error}. "
            "It must be whole and unpacked, as `cutcard backup` wrote it, and the disk must have room for it."
        ) from None
    if verdict != "ok":
        raise SetupError(f"{backup} is damaged. Use another backup.")
    if retired != (IS_BACKUP,):
        raise SetupError(
            f"{backup} was not written by `cutcard backup`. "
            "Put a store that was copied by other means in place, and run `cutcard restore --in-place`."
        )


def _vacant_sqlite_path(folder: Path) -> Path:
    """SQLite would apply a log that another store left behind."""
    if found := next(folder.glob(f"{SQLITE_FILE}*"), None):
        raise SetupError(f"{found} exists, and a restore never replaces a store. Name an empty --data-dir.")
    return folder / SQLITE_FILE


async def _require_vacant(target: Store) -> None:
    await require_current_schema(target)
    if await target.row("SELECT 1 FROM house WHERE retired IS NULL OR retired <> ?", _UNFINISHED):
        raise SetupError(
            "The database holds a house, and a restore never replaces one. Name an empty database."
        )
