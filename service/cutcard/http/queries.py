"""The query parameters that many routes share."""

from typing import Annotated

from fastapi import Query

Limit = Annotated[int, Query(ge=1, le=1000, description="The most items on a page.")]
Cursor = Annotated[str | None, Query(max_length=64, description="The `next` of the page before.")]
DEFAULT_LIMIT = 100
Filter = Annotated[str | None, Query(max_length=200, description="Only those with this value.")]
