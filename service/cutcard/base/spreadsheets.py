"""Writes CSV as a stream, such that a spreadsheet runs none of it as a formula."""

import csv
import io
import re
from collections.abc import AsyncIterable, AsyncIterator, Mapping, Sequence

_CHUNK_CHARACTERS = 64 * 1024
# A formula can also begin after a semicolon, since some spreadsheets start a new cell there.
_BEFORE_FORMULA = re.compile(r'(^|;)(?=[\s"]*[-=+@\uff0d\uff1d\uff0b\uff20])')
_NEGATIVE_NUMBER = re.compile(r"-[0-9]+(\.[0-9]+)?")


async def csv_chunks(columns: Sequence[str], rows: AsyncIterable[Mapping[str, object]]) -> AsyncIterator[str]:
    """A header, and then these members of each row. One that is null or absent is an empty cell."""
    chunk = io.StringIO()
    writer = csv.writer(chunk)
    writer.writerow(columns)
    async for row in rows:
        writer.writerow(_cell(row.get(column)) for column in columns)
        if chunk.tell() > _CHUNK_CHARACTERS:
            yield chunk.getvalue()
            chunk.seek(0)
            chunk.truncate()
    yield chunk.getvalue()


def _cell(value: object) -> object:
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, str) and not _NEGATIVE_NUMBER.fullmatch(value):
        return _BEFORE_FORMULA.sub(r"\1'", value)
    return value
