"""The embedded store: many requests to one synced commit.

Each transaction is a savepoint in a shared batch, run on the event loop, where a statement costs
microseconds. Only the late writes and the commit, which waits for the disk, go to threads. Nobody
hears back, even with a refusal, until the batch that they read from is durable.
"""

import asyncio
import sqlite3
from collections.abc import AsyncIterator, Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import aclosing, asynccontextmanager, contextmanager, suppress
from functools import partial
from pathlib import Path

from cutcard.base.errors import UnavailableError
from cutcard.base.logs import log
from cutcard.store.base import Argument, Reader, Row, Snapshot, Store, Transaction
from cutcard.store.late_writes import LateWrite, LateWrites

_WAIT_FOR_OTHER_PROCESS_S = 5.0
_MOST_GATHERING_S = 0.004
_STREAM_ROWS = 500
_SNAPSHOTS = 4
MOVED_MARK = 1
"""The `user_version` of a file whose content has gone to PostgreSQL. It never takes another transaction."""
DURABILITY_PRAGMAS = ("synchronous = FULL", "fullfsync = ON", "wal_autocheckpoint = 0")
"""For every writer. Only a node checkpoints: before SQLite 3.51.3, two that do can lose commits."""
# A checkpoint holds up every step. At SQLite's 1,000 pages, they take three times as long in all.
_CHECKPOINT_PAGES = 4000
_WRITER_PRAGMAS = (
    "journal_mode = WAL",
    *DURABILITY_PRAGMAS,
    "foreign_keys = ON",
    "temp_store = MEMORY",
    "cache_size = -32000",
    "journal_size_limit = 67108864",
    "busy_timeout = 0",
)


def _connect(path: Path, *pragmas: str) -> sqlite3.Connection:
    connection = sqlite3.connect(path, isolation_level=None, check_same_thread=False, cached_statements=512)
    connection.row_factory = sqlite3.Row
    for pragma in pragmas:
        connection.execute(f"PRAGMA {pragma}").fetchall()
    return connection


def _unavailable(error: Exception) -> UnavailableError:
    log.error("store.failed", reason=str(error))
    return UnavailableError()


def _require_unmoved(connection: sqlite3.Connection) -> None:
    if connection.execute("PRAGMA user_version").fetchone()[0] == MOVED_MARK:
        reason = connection.execute("SELECT retired FROM house").fetchone()[0]
        connection.rollback()
        raise UnavailableError(reason)


@contextmanager
def _outages() -> Iterator[None]:
    try:
        yield
    except sqlite3.OperationalError as error:
        raise _unavailable(error) from error


class _SqliteTransaction(Transaction):
    def __init__(self, connection: sqlite3.Connection, locks: Sequence[str], exclusive: bool) -> None:
        super().__init__(locks, exclusive)
        self._connection = connection
        self.late_writes: list[LateWrite] = []

    async def rows(self, sql: str, *arguments: Argument) -> Sequence[Row]:
        self.has_written |= "RETURNING" in sql
        for write in self.late_writes:
            self.write(write.sql, *write.arguments, write.compute_last())
        self.late_writes.clear()
        return self._connection.execute(sql, arguments).fetchall()

    def write(self, sql: str, *arguments: Argument) -> None:
        self.has_written = True
        self._connection.execute(sql, arguments)

    def write_computed(self, sql: str, *arguments: Argument, last: Callable[[], Argument]) -> None:
        if self._exclusive:
            self.write(sql, *arguments, last())
        else:
            self.has_written = True
            self.late_writes.append(LateWrite(sql, arguments, last))

    async def write_many(self, sql: str, rows: Iterable[Sequence[Argument]]) -> None:
        self.has_written = True
        self._connection.executemany(sql, rows)

    async def run_script(self, script: str) -> None:
        # `executescript` would commit first, and a migration must be all or nothing.
        statement = ""
        for line in script.splitlines(keepends=True):
            statement += line
            if sqlite3.complete_statement(statement):
                self.write(statement)
                statement = ""


class _SqliteSnapshot(Snapshot):
    """On one thread of its own: closing a connection under a cancelled read would crash the process."""

    def __init__(self, path: Path) -> None:
        self._connection = _connect(path, "query_only = ON")
        self._connection.execute("BEGIN")
        self._thread = ThreadPoolExecutor(1)
        self._in_thread = partial(asyncio.get_running_loop().run_in_executor, self._thread)

    async def rows(self, sql: str, *arguments: Argument) -> Sequence[Row]:
        return await self._in_thread(lambda: self._connection.execute(sql, arguments).fetchall())

    async def stream(self, sql: str, *arguments: Argument) -> AsyncIterator[Row]:
        cursor = await self._in_thread(self._connection.execute, sql, arguments)
        while page := await self._in_thread(cursor.fetchmany, _STREAM_ROWS):
            for row in page:
                yield row

    async def aclose(self) -> None:
        self._connection.interrupt()
        closed = self._in_thread(self._connection.close)
        self._thread.shutdown(wait=False)
        await asyncio.shield(closed)


class _Batch:
    def __init__(self) -> None:
        self.ended = asyncio.Event()
        self.is_durable = False
        self.steps = 0
        self.late_writes = LateWrites()
        self.late_locks: set[str] = set()

    async def wait(self) -> None:
        await self.ended.wait()
        if not self.is_durable:
            raise UnavailableError


class SqliteStore(Store):
    dialect = "sqlite"

    def __init__(self, path: Path, checkpoints: bool) -> None:
        super().__init__()
        self.path = path
        self._writer = _connect(path, *_WRITER_PRAGMAS)
        if checkpoints:
            self._writer.execute(f"PRAGMA wal_autocheckpoint = {_CHECKPOINT_PAGES}")
        self._reader = _connect(path, "query_only = ON")
        self._turn = asyncio.Lock()
        self._snapshots = asyncio.Semaphore(_SNAPSHOTS)
        self._batch: _Batch | None = None
        self._commits: set[asyncio.Task[None]] = set()
        self._is_closing = False

    async def rows(self, sql: str, *arguments: Argument) -> Sequence[Row]:
        with _outages():
            return self._reader.execute(sql, arguments).fetchall()

    @asynccontextmanager
    async def transaction(self, *locks: str, exclusive: bool = False) -> AsyncIterator[Transaction]:
        if self._is_closing:
            raise UnavailableError
        batch = None
        try:
            async with self._turn:
                with _outages():
                    batch = self._batch or await self._begin_batch()
                    batch.steps += 1
                    if exclusive or not batch.late_locks.isdisjoint(locks):
                        self._catch_up(batch)
                    transaction = _SqliteTransaction(self._writer, locks, exclusive)
                    with self._savepoint():
                        yield transaction
                    if transaction.late_writes:
                        batch.late_locks.update(locks)
                        batch.late_writes.begin(transaction.late_writes)
        except Exception:
            if batch:
                await batch.wait()
            raise
        await batch.wait()
        self._committed(transaction)

    def _catch_up(self, batch: _Batch) -> None:
        try:
            batch.late_writes.finish(self._writer)
        except Exception as error:
            # The rest of that write's step is in the batch, and must not stand without it.
            self._end_batch(is_durable=False)
            raise _unavailable(error) from error
        batch.late_locks.clear()

    @contextmanager
    def _savepoint(self) -> Iterator[None]:
        try:
            self._writer.execute("SAVEPOINT step")
            yield
            self._writer.execute("RELEASE step")
        except BaseException:
            try:
                self._writer.execute("ROLLBACK TO step")
                self._writer.execute("RELEASE step")
            except sqlite3.Error:
                # On a full disk SQLite may undo the whole batch by itself, earlier steps included.
                self._end_batch(is_durable=False)
            raise

    async def _begin_batch(self) -> _Batch:
        loop = asyncio.get_running_loop()
        deadline = loop.time() + _WAIT_FOR_OTHER_PROCESS_S
        while not self._writer.in_transaction:
            try:
                self._writer.execute("BEGIN IMMEDIATE")
            except sqlite3.OperationalError as error:
                if not error.sqlite_errorname.startswith("SQLITE_BUSY") or loop.time() > deadline:
                    raise
                await asyncio.sleep(0.002)
        _require_unmoved(self._writer)
        self._batch = _Batch()
        commit = loop.create_task(self._commit(self._batch))
        self._commits.add(commit)
        commit.add_done_callback(self._commits.discard)
        return self._batch

    async def _gather(self, batch: _Batch) -> None:
        """Leaves the writer to further steps, while some wait for it or a late write is under way."""
        steps_seen = 0
        while True:
            if computing := batch.late_writes.under_way():
                # If it fails, `finish` says so.
                await asyncio.gather(asyncio.wrap_future(computing[0]), return_exceptions=True)
            elif steps_seen < batch.steps:
                steps_seen = batch.steps
                async with self._turn:  # First come, first served, so every step that waits joins.
                    pass
            else:
                return

    async def _commit(self, batch: _Batch) -> None:
        with suppress(TimeoutError):
            async with asyncio.timeout(_MOST_GATHERING_S):
                await self._gather(batch)
        async with self._turn:
            if batch is not self._batch:
                return
            try:
                await asyncio.to_thread(self._finish, batch)
            except Exception as error:
                _unavailable(error)
                self._end_batch(is_durable=False)
            else:
                self._end_batch(is_durable=True)

    def _finish(self, batch: _Batch) -> None:
        batch.late_writes.finish(self._writer)
        self._writer.execute("COMMIT")

    def _end_batch(self, is_durable: bool) -> None:
        batch, self._batch = self._batch, None
        if batch:
            batch.is_durable = is_durable
            batch.ended.set()
        with suppress(sqlite3.Error):
            self._writer.rollback()

    @asynccontextmanager
    async def snapshot(self) -> AsyncIterator[Snapshot]:
        async with self._snapshots:
            with _outages():
                async with aclosing(_SqliteSnapshot(self.path)) as snapshot:
                    yield snapshot

    def require_unmoved(self) -> None:
        with _outages():
            _require_unmoved(self._reader)

    async def has_table(self, reader: Reader, name: str) -> bool:
        return await reader.row("SELECT 1 FROM sqlite_master WHERE name = ?", name) is not None

    async def close(self) -> None:
        self._is_closing = True
        # Steps that waited behind one commit begin another, and closing under its thread could crash.
        while self._commits:
            await asyncio.wait(self._commits)
        async with self._turn:
            self._reader.close()
            self._writer.close()
