"""The query parameters that many routes share."""

from typing import Annotated

from fastapi import Depends, Query

from cutcard.base.errors import Code, RefusedError
from cutcard.base.fields import Time
from cutcard.store.paging import Page, Span

Limit = Annotated[int, Query(ge=1, le=1000, description="The most items on a page.")]
Cursor = Annotated[str | None, Query(max_length=64, description="The `next` of the page before.")]
DEFAULT_LIMIT = 100
Filter = Annotated[str | None, Query(max_length=200, description="Only those with this value.")]


async def _page(cursor: Cursor = None, limit: Limit = DEFAULT_LIMIT) -> Page:
    return Page(cursor, limit)


Paging = Annotated[Page, Depends(_page)]


async def _span(
    start: Annotated[
        Time | None, Query(alias="from", description="Those whose `time` is this or later.")
    ] = None,
    end: Annotated[Time | None, Query(alias="to", description="Those whose `time` is before this.")] = None,
) -> Span:
    if start is not None and end is not None and end <= start:
        raise RefusedError(
            Code.INVALID_REQUEST, "to: it must be later than `from`, and is itself left out.", "to"
        )
    return Span(start, end)


Dates = Annotated[Span, Depends(_span)]
