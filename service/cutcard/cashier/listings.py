"""Pages of the cashier's records, newest first."""

from collections.abc import Sequence

from cutcard.store.base import Reader, Row
from cutcard.store.paging import Page, matching, newest_first
from cutcard.store.references import SPELLINGS, reference_key


async def cashier_page(
    reader: Reader, table: str, page: Page, reference: str | None = None, **wanted: str | None
) -> tuple[Sequence[Row], str | None]:
    """Each keyword that is not None is a column, and the value that it must have."""
    select, arguments = matching(table, **wanted)
    if reference is not None:
        select += f" AND reference IN ({SPELLINGS})"
        arguments += [table, reference_key(reference)]
    return await newest_first(reader, select, *arguments, page=page)
