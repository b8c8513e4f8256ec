"""The shared store.

Transactions are READ COMMITTED under advisory locks, which are taken in one order and before any read.
So each sees all that the lock's last holder wrote, and no two deadlock.
"""

import asyncio
import hashlib
import re
import ssl
from collections.abc import AsyncIterator, Iterable, Sequence
from contextlib import asynccontextmanager
from typing import Self
from weakref import WeakSet

import asyncpg

from cutcard.base.errors import SetupError, UnavailableError
from cutcard.base.logs import log
from cutcard.store.base import CHECK_LOCK, Argument, Reader, Row, Snapshot, Store, Transaction
from cutcard.store.postgres_pool import LONG_STATEMENT_S, Connection, FairPool, HangWatch
from cutcard.store.postgres_sql import can_join, combined, numbered

# Founding a house makes an RSA key under the exclusive lock, while other nodes wait for it.
_EXCLUSIVE_S = 30
_STREAM_ROWS = 500
_HOUSE_LOCK = 0x63757463  # "cutc"
_OUTAGES = (
    OSError,
    asyncpg.InterfaceError,
    asyncpg.InternalClientError,
    asyncpg.PostgresConnectionError,
    asyncpg.OperatorInterventionError,
    asyncpg.InsufficientResourcesError,
    asyncpg.InvalidTransactionStateError,
    asyncpg.TransactionRollbackError,
    asyncpg.PostgresSystemError,
    asyncpg.ObjectNotInPrerequisiteStateError,
    # PostgreSQL reports some failed writes, on a full disk too, as internal errors.
    asyncpg.InternalServerError,
)

_BEGIN = "BEGIN ISOLATION LEVEL READ COMMITTED"
_BEGIN_SNAPSHOT = (
    "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY; SET LOCAL idle_in_transaction_session_timeout = '10min'"
)
# The name of a file of the log begins with its timeline. Asking for it fails on a standby.
_REPLICATION = (
    "SELECT substr(pg_walfile_name(pg_current_wal_lsn()), 1, 8), current_setting('synchronous_commit'), "
    "current_setting('synchronous_standby_names'), (SELECT COUNT(*) FROM pg_stat_replication)"
)
_STANDBYS_AWAITED = re.compile(r"\s*(?:ANY|FIRST)?\s*(\d+)\s*\(", re.IGNORECASE)


def _lock_number(name: str) -> int:
    return int.from_bytes(hashlib.blake2b(name.encode(), digest_size=8).digest()) >> 1


async def _begin(connection: Connection, locks: Sequence[str], exclusive: bool) -> "_PostgresTransaction":
    if exclusive:
        patience = f"SET LOCAL idle_in_transaction_session_timeout = '{_EXCLUSIVE_S}s'"
        await connection.execute(f"{_BEGIN}; SET LOCAL lock_timeout = 0; {patience}")
        await connection.execute(f"SELECT pg_advisory_xact_lock({_HOUSE_LOCK}, 0)", timeout=_EXCLUSIVE_S)
    else:
        named = "".join(f", pg_advisory_xact_lock({number})" for number in sorted(map(_lock_number, locks)))
        await connection.execute(f"{_BEGIN}; SELECT pg_advisory_xact_lock_shared({_HOUSE_LOCK}, 0){named}")
    return _PostgresTransaction(connection, locks, exclusive)


class _PostgresTransaction(Transaction):
    def __init__(self, connection: Connection, locks: Sequence[str], exclusive: bool) -> None:
        super().__init__(locks, exclusive)
        self._connection = connection
        self._unsent: list[tuple[tuple[str, ...], tuple[Argument, ...]]] = []

    async def rows(self, sql: str, *arguments: Argument) -> Sequence[Row]:
        self.has_written |= "RETURNING" in sql
        await self.send_writes()
        return await self._connection.fetch(numbered(sql), *arguments)

    def write(self, sql: str, *arguments: Argument) -> None:
        self.has_written = True
        if self._unsent and can_join(self._unsent[-1][0], sql):
            earlier, their_arguments = self._unsent[-1]
            self._unsent[-1] = ((*earlier, sql), their_arguments + arguments)
        else:
            self._unsent.append(((sql,), arguments))

    async def send_writes(self) -> None:
        unsent, self._unsent = self._unsent, []
        for writes, arguments in unsent:
            await self._connection.fetch(combined(writes), *arguments)

    async def write_many(self, sql: str, rows: Iterable[Sequence[Argument]]) -> None:
        self.has_written = True
        await self.send_writes()
        await self._connection.executemany(numbered(sql), rows)

    async def run_script(self, script: str) -> None:
        self.has_written = True
        await self.send_writes()
        await self._connection.execute(script, timeout=LONG_STATEMENT_S)


class _PostgresSnapshot(Snapshot):
    def __init__(self, connection: Connection) -> None:
        self._connection = connection

    async def rows(self, sql: str, *arguments: Argument) -> Sequence[Row]:
        return await self._connection.fetch(numbered(sql), *arguments, timeout=LONG_STATEMENT_S)

    async def stream(self, sql: str, *arguments: Argument) -> AsyncIterator[Row]:
        cursor = self._connection.cursor(
            numbered(sql), *arguments, prefetch=_STREAM_ROWS, timeout=LONG_STATEMENT_S
        )
        async for row in cursor:
            yield row


def _why_not_opened(error: Exception) -> str:
    if isinstance(error, ssl.SSLCertVerificationError):
        return f"{error.verify_message.rstrip('.')}. Check the host's name, or give sslrootcert=FILE."
    if isinstance(error, asyncpg.UndefinedObjectError):
        return f"{error}. Remove it from the URL, or if it is not there, use PostgreSQL 14 or later."
    is_misspelt = isinstance(error, ValueError | OverflowError | IndexError)
    # The library's message may quote the password, unless it is about a parameter.
    if is_misspelt and (not isinstance(error, asyncpg.ClientConfigurationError) or "URI" in str(error)):
        return "it is not a valid PostgreSQL URL."
    return str(error).partition("\n")[0] or "it does not answer"


class PostgresStore(Store):
    dialect = "postgresql"

    def __init__(self, url: str, connections: int) -> None:
        super().__init__()
        self._pool = FairPool(url, connections)
        self._watch = HangWatch(self._pool)
        # Long reads must leave connections for bets.
        self._snapshots = asyncio.Semaphore(max(1, connections // 4))
        self._checked: WeakSet[Connection] = WeakSet()

    @classmethod
    async def connect(cls, url: str, connections: int) -> Self:
        try:
            store = cls(url, connections)
            store._pool.give_back(await store._pool.borrow(), is_sound=True)
        except (ValueError, OverflowError, IndexError, *_OUTAGES, asyncpg.PostgresError) as error:
            reason = _why_not_opened(error)
            raise SetupError(f"Cannot open the database in CUTCARD_DATABASE_URL: {reason}") from None
        return store

    @asynccontextmanager
    async def connection(self) -> AsyncIterator[Connection]:
        if self._watch.is_hung:
            raise UnavailableError
        connection, is_sound = None, True
        try:
            connection = await self._pool.borrow()
            if self.connection_check and connection not in self._checked:
                transaction = await _begin(connection, [CHECK_LOCK], exclusive=False)
                await self.connection_check(transaction)
                await transaction.send_writes()
                await self._pool.commit(connection)
                self._checked.add(connection)
            yield connection
        except (*_OUTAGES, asyncpg.PostgresError) as error:
            # Whatever keeps a connection from opening is an outage, such as a changed password.
            if connection is not None and not isinstance(error, _OUTAGES):
                raise
            is_sound = False
            log.error("store.failed", reason=type(error).__name__)
            if isinstance(error, TimeoutError):
                self._watch.note_time_out()
            raise UnavailableError from error
        except asyncio.CancelledError:
            is_sound = False
            raise
        finally:
            if connection is not None:
                self._pool.give_back(connection, is_sound)

    async def replication(self, reader: Reader) -> tuple[str | None, bool]:
        timeline, level, names, standbys = (await reader.rows(_REPLICATION))[0]
        awaited = int(match[1]) if (match := _STANDBYS_AWAITED.match(names)) else 1
        return timeline, level in ("on", "remote_apply") and names.strip() != "" and standbys <= awaited

    async def rows(self, sql: str, *arguments: Argument) -> Sequence[Row]:
        async with self.connection() as connection:
            return await connection.fetch(numbered(sql), *arguments)

    @asynccontextmanager
    async def transaction(self, *locks: str, exclusive: bool = False) -> AsyncIterator[Transaction]:
        async with self.connection() as connection:
            transaction = await _begin(connection, locks, exclusive)
            try:
                yield transaction
                await transaction.send_writes()
            except _OUTAGES:
                raise
            except Exception:
                await connection.execute("ROLLBACK")
                raise
            await self._pool.commit(connection)
        self._committed(transaction)

    @asynccontextmanager
    async def snapshot(self) -> AsyncIterator[Snapshot]:
        async with self._snapshots, self.connection() as connection:
            await connection.execute(_BEGIN_SNAPSHOT)
            yield _PostgresSnapshot(connection)
            # A read that was cut short loses its connection instead, which waits for no answer.
            await connection.execute("ROLLBACK")

    async def has_table(self, reader: Reader, name: str) -> bool:
        select = "SELECT 1 FROM pg_tables WHERE schemaname = current_schema() AND tablename = ?"
        return await reader.row(select, name) is not None

    async def close(self) -> None:
        self._watch.stop()
        self._pool.close_all()
