"""Pages of rows, ordered by their `seq` column, which is also the cursor."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from cutcard.base.errors import Code, RefusedError
from cutcard.store.base import Argument, Reader, Row

_PAST_EVERY_ROW = 2**62


class Page(NamedTuple):
    cursor: str | None
    limit: int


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
    given = {column: value for column, value in wanted.items() if value is not None}
    conditions = "".join(f" AND {column} = ?" for column in given)
    return f"SELECT * FROM {table} WHERE 1 = 1{conditions}", list(given.values())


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
