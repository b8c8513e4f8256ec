"""Streams a report's rows."""

from collections.abc import AsyncIterable, AsyncIterator, Iterable, Mapping

import orjson

_CHUNK_BYTES = 64 * 1024

ReportRow = Mapping[str, object]


async def json_chunks(members: Mapping[str, object], rows: AsyncIterable[ReportRow]) -> AsyncIterator[bytes]:
    """An object with these `members`, and then the list `rows`."""
    chunk = bytearray(orjson.dumps({**members, "rows": []}).removesuffix(b"]}"))
    separator = b""
    async for row in rows:
        chunk += separator + orjson.dumps(row)
        separator = b",\n"
        if len(chunk) > _CHUNK_BYTES:
            yield bytes(chunk)
            chunk.clear()
    yield bytes(chunk) + b"]}\n"


async def each(rows: Iterable[ReportRow]) -> AsyncIterator[ReportRow]:
    """For rows that are at hand already."""
    for row in rows:
        yield row
