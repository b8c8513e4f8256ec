"""Pages of the cashier's records, newest first."""

from collections.abc import Sequence

from cutcard.store.base import Row, Store
from cutcard.store.paging import ALL_TIME, Page, Span, Where, newest_first
from cutcard.store.references import SPELLINGS, reference_key


class Listing:
    def __init__(
        self, table: str, span: Span = ALL_TIME, reference: str | None = None, **wanted: str | None
    ) -> None:
        """Each keyword that is not None is a column, and the value that it must have."""
        where = Where(**wanted).within(span)
        if reference is not None:
            where.add(f"reference IN ({SPELLINGS})", table, reference_key(reference))
        self._select, self._arguments = f"SELECT * FROM {table} WHERE 1 = 1{where.sql}", where.arguments
        self._is_dated = span != ALL_TIME

    async def page(self, store: Store, page: Page) -> tuple[Sequence[Row], str | None]:
        if not self._is_dated:
            return await newest_first(store, self._select, *self._arguments, page=page)
        # The store may sort every row between the dates, which must not hold up bets.
        async with store.snapshot() as snapshot:
            return await newest_first(snapshot, self._select, *self._arguments, page=page)
