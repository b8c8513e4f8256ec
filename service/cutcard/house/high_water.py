"""Notices a store that has gone back in time, whose "unplayed" decks players may have seen.

A node ticks a counter in the store every second, and once a tick is durable, keeps it as a mark: in memory,
and in the keys folder. A store that is behind the mark has lost history, and is retired until it gets a
new epoch. No bet reads or writes any of this.
"""

import asyncio
import os
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from filelock import FileLock

from cutcard.base.errors import SetupError
from cutcard.base.logs import log
from cutcard.house.keyring import write_once
from cutcard.store.base import CHECK_LOCK, Row, Store, Transaction

TICK_S = 1.0
_LOCK_WAIT_S = 2
# Stores are recognised by these words, so they never change.
STALE = (
    "This store has gone back in time, or a restore has replaced it. "
    "To go on with this one, run `cutcard restore --in-place`, and then reconcile."
)
FAILED_OVER = "The database has failed over and may have lost commits. The house is about to freeze."


class Mark(NamedTuple):
    epoch: int = 0
    ticks: int = 0


def mark_path(keys_folder: Path, house_id: str) -> Path:
    """In a folder of its own, which can be mounted writable where the keys are not."""
    return keys_folder / "marks" / house_id


def read_mark(path: Path) -> Mark:
    try:
        # Twice, since a read that meets another node's write may mix two marks into one that is too high.
        return min(_parse(path), _parse(path))
    except (FileNotFoundError, NotADirectoryError):
        return Mark()
    except (OSError, ValueError):
        raise SetupError(
            f"{path} cannot be read, or is damaged. Copy it from another node. "
            "Or delete it, and run `cutcard restore --in-place` if the store may be an old copy."
        ) from None


def _parse(path: Path) -> Mark:
    epoch, ticks = map(int, path.read_text("utf-8-sig").split())
    return Mark(epoch, ticks)


def raise_mark(path: Path, mark: Mark) -> None:
    """Never lowers it. One line of fixed length is overwritten, so any copy of the file is whole."""
    line = f"{mark.epoch:020} {mark.ticks:020}\n"
    write_once(path, line)
    with FileLock(f"{path}.lock", _LOCK_WAIT_S, mode=0o600), path.open("r+") as file:
        if mark > read_mark(path):
            file.write(line)
            file.truncate()
            os.fsync(file.fileno())


class HighWater:
    def __init__(self, store: Store, keys_folder: Path, house_id: str) -> None:
        self._store = store
        self._path = mark_path(keys_folder, house_id)
        self.mark = Mark()
        self.is_retired = False
        self._trusts_failover = False
        self._is_kept = True

    def load(self) -> None:
        self.mark = read_mark(self._path)
        # A standby's own word may be old. Only a mark that is kept up to date can show that it is not.
        self._trusts_failover = os.access(self._path, os.W_OK)

    def guard_store(self) -> None:
        """A restart, a failover and a database put back from a copy all end every connection.

        So a tick on each new connection comes before any reply. Its commit also waits until a synchronous
        standby has all that came before, which a restarted primary shows without waiting.
        """
        self.load()
        self._store.connection_check = self._tick

    async def advance(self, is_stopping: bool = False) -> str | None:
        """Moves the mark past all that has committed. Returns the reason if the store is retired."""
        with suppress(SetupError):  # `keep` reports it.
            in_folder = await asyncio.to_thread(read_mark, self._path)
            self.mark = max(self.mark, in_folder)
        async with self._store.transaction(CHECK_LOCK) as transaction:
            mark, is_synchronous, retired = await self._tick(transaction, is_stopping)
        if retired is None:
            self._trusts_failover = is_synchronous
            await self.keep(mark)
        return retired

    async def keep(self, mark: Mark) -> None:
        """A folder that is mounted read-only is no reason to stop serving."""
        self.mark = max(self.mark, mark)
        try:
            await asyncio.to_thread(raise_mark, self._path, mark)
            self._is_kept = True
        except (SetupError, OSError) as error:
            if self._is_kept:
                advice = f"An old copy of the store may go unnoticed until {self._path.parent} is writable."
                log.warning("keys.mark_not_kept", reason=str(error), advice=advice)
            self._is_kept = False

    async def _tick(
        self, transaction: Transaction, is_stopping: bool = False
    ) -> tuple[Mark, bool, str | None]:
        (row,) = await transaction.rows(
            "SELECT epoch, retired, ticks, timeline, survives_failover FROM house, high_water"
        )
        timeline, is_synchronous = await self._store.replication(transaction)
        retired = row["retired"]
        if retired is None and (retired := self._fault(row, timeline)):
            log.error("store.went_back", reason=retired)
            transaction.write("UPDATE house SET retired = ?", retired)
            transaction.write(
                "UPDATE high_water SET stale_after = (SELECT COALESCE(MAX(seq), 0) FROM events)"
            )
        self.is_retired = retired is not None
        # After a stop there is no later commit to lose. A node that still runs undoes this at its next tick.
        survives_failover = int(is_synchronous or is_stopping)
        update = "UPDATE high_water SET ticks = ticks + 1, timeline = ?, survives_failover = ?"
        transaction.write(update, timeline, survives_failover)
        return Mark(row["epoch"], row["ticks"] + 1), is_synchronous, retired

    def _fault(self, row: Row, timeline: str | None) -> str | None:
        is_behind = Mark(row["epoch"], row["ticks"]) < self.mark
        if row["timeline"] in (None, timeline) or row["epoch"] < self.mark.epoch:
            return STALE if is_behind else None
        is_whole = row["survives_failover"] and self._trusts_failover and not is_behind
        return None if is_whole else FAILED_OVER
