"""Reads many rows by key in few statements."""

from collections.abc import Collection
from functools import cache
from itertools import chain, islice

from cutcard.store.base import Reader, Row

Key = tuple[str, ...]
_KEYS_AT_ONCE = 50


async def rows_by_key(reader: Reader, table: str, columns: Key, keys: Collection[Key]) -> dict[Key, Row]:
    sql, width = _select(table, columns), len(columns)
    remaining = chain.from_iterable(keys)
    found: dict[Key, Row] = {}
    while arguments := list(islice(remaining, _KEYS_AT_ONCE * width)):
        # Padded, so that there is one statement to prepare whatever the number of keys.
        padding = [None] * (_KEYS_AT_ONCE * width - len(arguments))
        for row in await reader.rows(sql, *arguments, *padding):
            found[tuple([row[column] for column in columns])] = row
    return found


@cache
def _select(table: str, columns: Key) -> str:
    values = ", ".join([f"({', '.join('?' * len(columns))})"] * _KEYS_AT_ONCE)
    matches = " AND ".join(f"{table}.{column} = wanted.{column}" for column in columns)
    return (
        f"WITH wanted ({', '.join(columns)}) AS (VALUES {values}) "
        f"SELECT {table}.* FROM wanted CROSS JOIN {table} WHERE {matches}"
    )
