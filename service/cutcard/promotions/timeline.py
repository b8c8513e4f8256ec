"""Finds what was in force at a time, in a table where each row holds from its `starts` until the next's."""

from collections.abc import Callable
from typing import Generic, TypeVar

from cutcard.base.clock import END_OF_TIME_MS
from cutcard.store.base import Argument, Reader, Row

Value = TypeVar("Value")


class Timeline(Generic[Value]):
    """Remembers the last span that it found, since a batch's rounds nearly all fall in one."""

    def __init__(self, reader: Reader, load: Callable[[Row], Value], rows: str, *arguments: Argument) -> None:
        """`rows` is a table and a WHERE clause."""
        self._reader, self._load, self._rows, self._arguments = reader, load, rows, arguments
        self._start = self._end = 0
        self._value: Value | None = None

    async def at(self, time: int) -> Value | None:
        if not self._start <= time < self._end:
            await self._find(time)
        return self._value

    async def _find(self, time: int) -> None:
        in_force = f"SELECT * FROM {self._rows} AND starts <= ? ORDER BY starts DESC, seq DESC LIMIT 1"
        next_start = f"SELECT MIN(starts) FROM {self._rows} AND starts > ?"
        row = await self._reader.row(in_force, *self._arguments, time)
        following = await self._reader.value(next_start, *self._arguments, time)
        self._start, self._value = (row["starts"], self._load(row)) if row else (0, None)
        self._end = END_OF_TIME_MS if following is None else following
