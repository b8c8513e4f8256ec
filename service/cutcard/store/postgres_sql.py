"""Turns the shared SQL into PostgreSQL's, and a run of writes into as few round trips as is safe."""

import itertools
import re
from functools import lru_cache

_WRITTEN_TABLE = re.compile(r"\s*(INSERT INTO|UPDATE|DELETE FROM)\s+(\w+)")
_MOST_COMBINED = 12


@lru_cache(maxsize=2048)
def numbered(sql: str) -> str:
    numbers = itertools.count(1)
    return re.sub(r"\?", lambda _: f"${next(numbers)}", sql)


@lru_cache(maxsize=2048)
def combined(writes: tuple[str, ...]) -> str:
    """One statement that does all of `writes`, which `can_join` has admitted one by one."""
    *first, last = writes
    parts = ", ".join(f"write_{index} AS ({sql})" for index, sql in enumerate(first))
    return numbered(f"WITH {parts} {last}" if first else last)


@lru_cache(maxsize=2048)
def can_join(earlier: tuple[str, ...], sql: str) -> bool:
    """The parts of one statement run in no set order and cannot see each other.

    That gives the same result as running them in turn only if no two touch one table, and none reads.
    """
    tables = [_sole_table(write) for write in (*earlier, sql)]
    return None not in tables and len(set(tables)) == len(tables) <= _MOST_COMBINED


def _sole_table(sql: str) -> str | None:
    match = _WRITTEN_TABLE.match(sql)
    if match is None or re.search(r"\b(SELECT|FROM|USING)\b", sql[match.end() :]):
        return None
    return match[2]
