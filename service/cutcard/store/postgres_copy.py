"""Copies every table of a SQLite file into the same schema in PostgreSQL, in bounded memory."""

import sqlite3
from contextlib import closing
from graphlib import TopologicalSorter
from pathlib import Path

import asyncpg

from cutcard.base.errors import SetupError
from cutcard.store.base import Row, Store
from cutcard.store.migrate import require_current_schema
from cutcard.store.postgres import PostgresStore
from cutcard.store.postgres_pool import Connection

_DAY_S = 86_400.0
_TABLES = (
    "SELECT name FROM sqlite_master WHERE type = 'table' AND name NOT GLOB 'sqlite_*' AND name != 'move'"
)
_IDENTITIES = (
    "SELECT table_name, column_name FROM information_schema.columns "
    "WHERE table_schema = current_schema() AND is_identity = 'YES'"
)


async def claim(target: Store, house_id: str, retired: str) -> Row:
    """Gives an empty database a retired house, so that no node founds one. Returns the house that it has."""
    await require_current_schema(target)
    async with target.transaction(exclusive=True) as transaction:
        insert = (
            "INSERT INTO house (only_row, id, epoch, signing_key, deck_key, retired) "
            "VALUES (1, ?, 0, '', '', ?) ON CONFLICT (only_row) DO NOTHING"
        )
        transaction.write(insert, house_id, retired)
        return (await transaction.rows("SELECT id, retired FROM house"))[0]


async def put_in_service(target: Store, retired: str) -> None:
    async with target.transaction(exclusive=True) as transaction:
        transaction.write("UPDATE house SET retired = NULL WHERE retired = ?", retired)


async def copy_tables(path: Path, target: PostgresStore, retired: str) -> None:
    """Replaces all that the target holds, provided that it is `retired` for this reason, as it stays."""
    try:
        with closing(sqlite3.connect(path)) as source:
            async with target.connection() as connection:
                # On a failure the pool closes the connection, which rolls back.
                await connection.execute("BEGIN; SET LOCAL idle_in_transaction_session_timeout = '10min'")
                if await connection.fetchval("SELECT retired FROM house FOR UPDATE") != retired:
                    raise SetupError("Another move or restore has finished with this database meanwhile.")
                await _replace_all(source, connection)
                await connection.execute("UPDATE house SET retired = $1", retired)
                # It may wait for a standby to receive the whole store.
                await connection.execute("COMMIT", timeout=_DAY_S)
    except (asyncpg.PostgresError, sqlite3.Error) as error:
        # Only the first line, since the details may quote a row.
        reason = str(error).partition("\n")[0]
        raise SetupError(f"The copy failed: {reason}. Mend that and run the command again.") from None


async def _replace_all(source: sqlite3.Connection, connection: Connection) -> None:
    tables = _parents_first(source)
    await _empty(connection, tables)
    for table in tables:
        rows = source.execute(f'SELECT * FROM "{table}"')
        columns = [column[0] for column in rows.description]
        await connection.copy_records_to_table(table, records=rows, columns=columns, timeout=_DAY_S)
        await connection.execute(f'ANALYZE "{table}"', timeout=_DAY_S)
    for table, column in await connection.fetch(_IDENTITIES):
        await connection.execute(
            f'SELECT setval(pg_get_serial_sequence($1, $2), MAX("{column}")) FROM "{table}"', table, column
        )


def _parents_first(source: sqlite3.Connection) -> list[str]:
    """A table may refer to itself, since a COPY's references are checked at its end."""
    order = TopologicalSorter[str]()
    for (table,) in source.execute(_TABLES).fetchall():
        parents = source.execute('SELECT "table" FROM pragma_foreign_key_list(?)', [table])
        order.add(table, *(parent for (parent,) in parents if parent != table))
    return list(order.static_order())


async def _empty(connection: Connection, tables: list[str]) -> None:
    """Of the rows that migrations put in, and of an earlier attempt's. Append-only tables would refuse."""
    for table in tables:
        await connection.execute(f'ALTER TABLE "{table}" DISABLE TRIGGER USER')
    await connection.execute("TRUNCATE " + ", ".join(f'"{table}"' for table in tables), timeout=_DAY_S)
    for table in tables:
        await connection.execute(f'ALTER TABLE "{table}" ENABLE TRIGGER USER')
