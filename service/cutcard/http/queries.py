"""The query parameters that many routes share."""

from typing import Annotated

from fastapi import Depends, Query

from cutcard.store.paging import Page

Limit = Annotated[int, Query(ge=1, le=1000, description="The most items on a page.")]
Cursor = Annotated[str | None, Query(max_length=64, description="The `next` of the page before.")]
DEFAULT_LIMIT = 100
Filter = Annotated[str | None, Query(max_length=200, description="Only those with this value.")]


async def _page(cursor: Cursor = None, limit: Limit = DEFAULT_LIMIT) -> Page:
    return Page(cursor, limit)


Paging = Annotated[Page, Depends(_page)]
