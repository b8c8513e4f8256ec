"""Sends a report, or every page of a list, as one CSV file."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable, Mapping
from typing import Any

from starlette.responses import StreamingResponse

from cutcard.base.spreadsheets import csv_chunks
from cutcard.store.paging import Page

CSV = "text/csv"
ROWS_AT_ONCE = 200
ReadPage = Callable[[Page], Awaitable[Mapping[str, Any]]]


def csv_download(name: str, chunks: AsyncIterator[str]) -> StreamingResponse:
    headers = {"Content-Disposition": f'attachment; filename="{name}.csv"'}
    return StreamingResponse(chunks, media_type=CSV, headers=headers)


def list_download(name: str, columns: str, read_page: ReadPage) -> StreamingResponse:
    """`read_page` gives the list's reply, whose member `name` has the rows. Spaces separate `columns`."""
    return csv_download(name, csv_chunks(columns.split(), _rows(name, read_page)))


async def _rows(name: str, read_page: ReadPage) -> AsyncIterator[Mapping[str, object]]:
    """A page at a time, so that a slow download holds no connection to the store."""
    cursor = None
    while True:
        reply = await read_page(Page(cursor, ROWS_AT_ONCE))
        for row in reply[name]:
            yield row
        if (cursor := reply["next"]) is None:
            return
        await asyncio.sleep(0)
