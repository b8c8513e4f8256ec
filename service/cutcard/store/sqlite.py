"""The embedded store: many requests to one synced commit.

Transactions join a shared batch, and run on the event loop, where a statement costs microseconds. Only the
commit, which waits for the disk, goes to a thread. Nobody hears back, even with a refusal, until the batch
that they read from is durable. Each step has a savepoint, and keeps its writes back while another core signs
for it, so that other players' steps run meanwhile.
"""

import asyncio
import sqlite3
from collections.abc import AsyncIterator, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, aclosing, asynccontextmanager, contextmanager, suppress
from functools import partial
from pathlib import Path

from cutcard.base.errors import UnavailableError
from cutcard.base.logs import log
from cutcard.store.base import Argument, Reader, Row, Snapshot, Store, Transaction

_WAIT_FOR_OTHER_PROCESS_S = 5.0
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


@contextmanager
def _savepoint(connection: sqlite3.Connection) -> Iterator[None]:
    # On a full disk SQLite may undo the whole batch by itself. A savepoint would then commit alone.
    if not connection.in_transaction:
        raise UnavailableError
    try:
        connection.execute("SAVEPOINT step")
        yield
        connection.execute("RELEASE step")
    except BaseException:
        try:
            connection.execute("ROLLBACK TO step")
            connection.execute("RELEASE step")
        except sqlite3.Error:
            connection.rollback()
        raise


class _SqliteTransaction(Transaction):
    """Keeps its writes back, so that others can use the connection while it waits, as for a signature.

    Once it has sent one, it has the connection to itself until it ends.
    """

    def __init__(
        self, connection: sqlite3.Connection, in_use: asyncio.Lock, locks: Sequence[str], exclusive: bool
    ) -> None:
        super().__init__(locks, exclusive)
        self._connection = connection
        self._in_use = in_use
        self._unsent: list[tuple[str, tuple[Argument, ...]]] = []
        self._has_connection = False
        self.ending = ExitStack()

    async def rows(self, sql: str, *arguments: Argument) -> Sequence[Row]:
        self.has_written |= "RETURNING" in sql
        await self.send_writes()
        if self._has_connection:
            return self._connection.execute(sql, arguments).fetchall()
        async with self._in_use:
            return self._connection.execute(sql, arguments).fetchall()

    def write(self, sql: str, *arguments: Argument) -> None:
        self.has_written = True
        self._unsent.append((sql, arguments))

    async def send_writes(self) -> None:
        if self.has_written and not self._has_connection:
            await self._in_use.acquire()
            self.ending.callback(self._in_use.release)
            self.ending.enter_context(_savepoint(self._connection))
            self._has_connection = True
        unsent, self._unsent = self._unsent, []
        for sql, arguments in unsent:
            self._connection.execute(sql, arguments)

    async def write_many(self, sql: str, rows: Iterable[Sequence[Argument]]) -> None:
        self.has_written = True
        await self.send_writes()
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


async def _require_durable(batch: asyncio.Task[bool]) -> None:
    if not await asyncio.shield(batch):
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
        self._writer_in_use = asyncio.Lock()
        # Transactions and commits begin in the order in which they queue here.
        self._queue = asyncio.Lock()
        # Clear during a commit. It wakes all its waiters in one pass of the loop, where the queue wakes one.
        self._between_commits = asyncio.Event()
        self._between_commits.set()
        self._running: set[Transaction] = set()
        self._one_ended = asyncio.Event()
        self._snapshots = asyncio.Semaphore(_SNAPSHOTS)
        self._batch: asyncio.Task[bool] | None = None
        self._is_closing = False

    async def rows(self, sql: str, *arguments: Argument) -> Sequence[Row]:
        with _outages():
            return self._reader.execute(sql, arguments).fetchall()

    @asynccontextmanager
    async def transaction(self, *locks: str, exclusive: bool = False) -> AsyncIterator[Transaction]:
        if self._is_closing:
            raise UnavailableError
        transaction = _SqliteTransaction(self._writer, self._writer_in_use, locks, exclusive)
        await self._between_commits.wait()
        async with self._queue:
            while any(transaction.conflicts_with(other) for other in self._running):
                await self._wait_for_an_end()
            with _outages():
                batch = self._batch or await self._begin_batch()
            self._running.add(transaction)
        try:
            with _outages(), transaction.ending:
                transaction.ending.callback(self._note_end, transaction)
                yield transaction
                await transaction.send_writes()
        except Exception:
            await _require_durable(batch)
            raise
        await _require_durable(batch)
        self._committed(transaction)

    def _note_end(self, transaction: Transaction) -> None:
        self._running.remove(transaction)
        self._one_ended.set()

    async def _wait_for_an_end(self) -> None:
        self._one_ended.clear()
        await self._one_ended.wait()

    async def _begin_batch(self) -> asyncio.Task[bool]:
        """A batch is the task that commits it, whose result says whether it is durable."""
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
        self._batch = loop.create_task(self._commit())
        return self._batch

    async def _commit(self) -> bool:
        """Every transaction that is ahead of this in the queue joins the batch."""
        async with self._queue:
            self._between_commits.clear()
            try:
                while self._running:
                    await self._wait_for_an_end()
                await asyncio.to_thread(self._writer.execute, "COMMIT")
            except Exception as error:
                _unavailable(error)
                with suppress(sqlite3.Error):
                    self._writer.rollback()
                return False
            finally:
                self._batch = None
                self._between_commits.set()
            return True

    @asynccontextmanager
    async def snapshot(self) -> AsyncIterator[Snapshot]:
        async with self._snapshots:
            with _outages():
                async with aclosing(_SqliteSnapshot(self.path)) as snapshot:
                    yield snapshot

    @contextmanager
    def large_changes(self) -> Iterator[None]:
        """A savepoint keeps a copy of each page that it changes, in memory unless we say otherwise."""
        self._writer.execute("PRAGMA temp_store = FILE")
        try:
            yield
        finally:
            self._writer.execute("PRAGMA temp_store = MEMORY")

    def require_unmoved(self) -> None:
        with _outages():
            _require_unmoved(self._reader)

    async def has_table(self, reader: Reader, name: str) -> bool:
        return await reader.row("SELECT 1 FROM sqlite_master WHERE name = ?", name) is not None

    async def close(self) -> None:
        self._is_closing = True
        await self._between_commits.wait()
        await asyncio.sleep(0)  # Those that waited for a commit join the queue first.
        async with self._queue:
            last_batch = self._batch
        if last_batch:
            await asyncio.shield(last_batch)
        self._reader.close()
        self._writer.close()
