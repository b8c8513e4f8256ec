"""Each adjustment moved its amount once."""

from collections.abc import AsyncIterator

from cutcard.audit.books import Books, Claim
from cutcard.cashier.adjustments import Adjustment


def check(books: Books) -> AsyncIterator[str]:
    return books.match("adj", _claims(books))


async def _claims(books: Books) -> AsyncIterator[Claim]:
    async for row in books.snapshot.stream("SELECT * FROM adjustments ORDER BY id"):
        books.counts["adjustments"] += 1
        adjustment = Adjustment.from_row(row)
        legs = {"available": adjustment.change, "adjustments": -adjustment.change}
        yield Claim(adjustment.id, adjustment.player, adjustment.currency, legs, ("withdraw_only",))
