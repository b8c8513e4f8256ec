"""Pages of rows, ordered by their `seq` column, which is also the cursor."""

import re
from collections.abc import Sequence
from typing import NamedTuple, Self

from cutcard.base.errors import Code, RefusedError
from cutcard.store.base import Argument, Reader, Row

_PAST_EVERY_ROW = 2**62


class Page(NamedTuple):
    cursor: str | None
    limit: int


class Span(NamedTuple):
    """From `start`, up to but not at `end`. None leaves that side open."""

    start: int | None = None
    end: int | None = None


ALL_TIME = Span()


class Where:
    """Conditions to put after a WHERE clause, with their arguments. One whose value is None is left out."""

    def __init__(self, **wanted: Argument) -> None:
        self.sql = ""
        self.arguments: list[Argument] = []
        for column, value in wanted.items():
            self.add(f"{column} = ?", value)

    def add(self, condition: str, *arguments: Argument) -> Self:
        if None not in arguments:
            self.sql += f" AND {condition}"
            self.arguments += arguments
        return self

    def among(self, column: str, values: Sequence[Argument]) -> Self:
        return self.add(f"{column} IN ({', '.join('?' * len(values)) or 'NULL'})", *values)

    def within(self, span: Span, column: str = "time") -> Self:
        return self.add(f"{column} >= ?", span.start).add(f"{column} < ?", span.end)


def read_cursor(cursor: str | None, member: str, default: int) -> int:
    return int(_matched(r"[0-9]{1,18}", cursor, member)[0]) if cursor else default


def read_pair_cursor(cursor: str, member: str) -> tuple[int, int]:
    match = _matched(r"([0-9]{1,18})-([0-9]{1,18})", cursor, member)
    return int(match[1]), int(match[2])


def _matched(pattern: str, cursor: str, member: str) -> re.Match[str]:
    match = re.fullmatch(pattern, cursor)
    if match is None:
        raise RefusedError(Code.INVALID_REQUEST, f"{member}: not a cursor that this route gave.", member)
    return match


def matching(table: str, **wanted: Argument) -> tuple[str, list[Argument]]:
    """A SELECT of the rows with these values, and its arguments. A value of None matches every row."""
    where = Where(**wanted)
    return f"SELECT * FROM {table} WHERE 1 = 1{where.sql}", where.arguments


async def newest_first(
    reader: Reader, select: str, *arguments: Argument, page: Page, seq: str = "seq"
) -> tuple[Sequence[Row], str | None]:
    """A page of `select`, which ends in a WHERE clause, and the cursor of the next page if there is one."""
    before = read_cursor(page.cursor, "cursor", _PAST_EVERY_ROW)
    sql = f"{select} AND {seq} < ? ORDER BY {seq} DESC LIMIT ?"
    rows = await reader.rows(sql, *arguments, before, page.limit + 1)
    if len(rows) <= page.limit:
        return rows, None
    return rows[:-1], str(rows[-2][seq.split(".")[-1]])
