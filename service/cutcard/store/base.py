"""What the subjects may ask of a store.

Statements are written once, in the SQL that SQLite and PostgreSQL share, with `?` for each argument.
Arguments and results are `str`, `int`, `bytes` or None; a flag is 0 or 1.
"""

from abc import ABC, abstractmethod
from collections.abc import AsyncIterator, Awaitable, Callable, Iterable, Iterator, Sequence
from contextlib import AbstractAsyncContextManager, AbstractContextManager, nullcontext
from functools import cache
from inspect import get_annotations
from typing import Any, ClassVar, Protocol, Self, TypeVar

Argument = str | int | bytes | None
Record = TypeVar("Record")
CHECK_LOCK = "high-water"


class Row(Protocol):
    def __getitem__(self, column: str | int, /) -> Any: ...

    def __iter__(self) -> Iterator[Any]: ...


def from_columns(kind: type[Record], row: Row, **converted: object) -> Record:
    """Builds a dataclass or a TypedDict from the columns of its fields' names, but for those `converted`."""
    return kind(**{name: row[name] for name in get_annotations(kind) if name not in converted}, **converted)


@cache
def _insert(table: str, *columns: str) -> str:
    return f"INSERT INTO {table} ({', '.join(columns)}) VALUES ({', '.join('?' * len(columns))})"


class Reader(ABC):
    @abstractmethod
    async def rows(self, sql: str, *arguments: Argument) -> Sequence[Row]: ...

    async def row(self, sql: str, *arguments: Argument) -> Row | None:
        found = await self.rows(sql, *arguments)
        return found[0] if found else None

    async def value(self, sql: str, *arguments: Argument) -> Any:
        found = await self.rows(sql, *arguments)
        return found[0][0] if found else None


class Snapshot(Reader):
    """One unchanging view, for long reads. It holds up neither writers nor the event loop."""

    @abstractmethod
    def stream(self, sql: str, *arguments: Argument) -> AsyncIterator[Row]:
        """Yields a result of any size in bounded memory."""


class Transaction(Reader):
    """All or nothing. Reads see this transaction's writes; use `rows` for a write with RETURNING."""

    def __init__(self, locks: Sequence[str], exclusive: bool) -> None:
        self._locks = frozenset(locks)
        self._exclusive = exclusive
        self.has_written = False
        self.announcements: list[Any] = []
        self.loaded: dict[object, Any] = {}
        """Lets a subject hand out one copy of a thing per transaction, so that no copy goes stale."""

    def holds(self, lock: str) -> bool:
        return self._exclusive or lock in self._locks

    def conflicts_with(self, other: "Transaction") -> bool:
        return self._exclusive or other._exclusive or not self._locks.isdisjoint(other._locks)

    @abstractmethod
    def write(self, sql: str, *arguments: Argument) -> None:
        """One INSERT, UPDATE or DELETE. It may be sent later, but before the next read or the commit."""

    def insert(self, table: str, /, **columns: Argument) -> None:
        self.write(_insert(table, *columns), *columns.values())

    def upsert(self, table: str, key: dict[str, Argument], /, **columns: Argument) -> None:
        """Inserts a row or, where one has this `key`, sets its other columns."""
        row = key | columns
        insert = _insert(table, *row)
        changes = ", ".join(f"{column} = excluded.{column}" for column in columns)
        self.write(f"{insert} ON CONFLICT ({', '.join(key)}) DO UPDATE SET {changes}", *row.values())

    def update(self, table: str, row_id: str, /, **columns: Argument) -> None:
        changes = ", ".join(f"{column} = ?" for column in columns)
        self.write(f"UPDATE {table} SET {changes} WHERE id = ?", *columns.values(), row_id)

    @abstractmethod
    async def write_many(self, sql: str, rows: Iterable[Sequence[Argument]]) -> None: ...

    @abstractmethod
    async def run_script(self, script: str) -> None:
        """Statements that change the schema."""


class Store(Reader):
    """Reads made directly on a store see only what is durable, and must be short."""

    dialect: ClassVar[str]

    def __init__(self) -> None:
        self.listeners: list[Callable[[list[Any]], None]] = []
        """Each is given a transaction's announcements once it is durable, and must not block or raise."""
        self.connection_check: Callable[[Transaction], Awaitable[object]] | None = None
        """If set, a connection to a server is used only once this has committed on it, under `CHECK_LOCK`."""

    @abstractmethod
    def transaction(self, *locks: str, exclusive: bool = False) -> AbstractAsyncContextManager[Transaction]:
        """Runs apart from every transaction that names one of these locks; if `exclusive`, from all.

        A player's id is the lock on everything that is theirs. The block is left only once its writes,
        and all that it read, are durable. Inside it, wait only for the transaction and for signatures:
        waiting there for the network or for another transaction would stall every bet.
        """

    @abstractmethod
    def snapshot(self) -> AbstractAsyncContextManager[Snapshot]: ...

    @abstractmethod
    async def has_table(self, reader: Reader, name: str) -> bool: ...

    @abstractmethod
    async def close(self) -> None: ...

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()

    async def replication(self, reader: Reader) -> tuple[str | None, bool]:
        """The server's timeline, and whether each commit waits for every one of its standbys."""
        return None, False

    def large_changes(self) -> AbstractContextManager[None]:
        """Goes around a transaction that may rewrite a whole table, to keep its memory bounded."""
        return nullcontext()

    def require_unmoved(self) -> None:
        """Refuses where this store's content has gone to another."""
        return

    def _committed(self, transaction: Transaction) -> None:
        # What was loaded points back at the transaction, and collecting such cycles pauses every request.
        transaction.loaded.clear()
        if transaction.announcements:
            for listener in self.listeners:
                listener(transaction.announcements)
