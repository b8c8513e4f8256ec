"""Pages of the cashier's records, newest first."""

from collections.abc import Sequence

from cutcard.store.base import Row, Store
from cutcard.store.paging import ALL_TIME, Page, Span, Where, newest_first
from cutcard.store.references import SPELLINGS, reference_key

_NARROWEST_FIRST = ("player", "state", "currency")


class Listing:
    def __init__(
        self, table: str, span: Span = ALL_TIME, reference: str | None = None, **wanted: str | None
    ) -> None:
        """Each keyword that is not None is a column, and the value that it must have."""
        # SQLite cannot tell which index is the narrowest. An expression keeps it from taking a wider one.
        wider = [column for column in _NARROWEST_FIRST if wanted.get(column) is not None][1:]
        where = Where().within(span)
        for column, value in wanted.items():
            where.add(f"{column} || '' = ?" if column in wider else f"{column} = ?", value)
        if reference is not None:
            where.add(f"reference IN ({SPELLINGS})", table, reference_key(reference))
        self._select, self._arguments = f"SELECT * FROM {table} WHERE 1 = 1{where.sql}", where.arguments
        self._may_be_slow = span != ALL_TIME or "currency" in wider

    async def page(self, store: Store, page: Page) -> tuple[Sequence[Row], str | None]:
        if not self._may_be_slow:
            return await newest_first(store, self._select, *self._arguments, page=page)
        # The store may read many more rows than the page has, which must not hold up bets.
        async with store.snapshot() as snapshot:
            return await newest_first(snapshot, self._select, *self._arguments, page=page)
