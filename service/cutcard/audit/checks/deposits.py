"""Each deposit was credited once, and a reversed one was taken back but for its shortfall."""

from collections.abc import AsyncIterator

from cutcard.audit.books import Books, Claim
from cutcard.cashier.deposits import Deposit


def check(books: Books) -> AsyncIterator[str]:
    return books.match("dep", _claims(books))


async def _claims(books: Books) -> AsyncIterator[Claim]:
    async for row in books.snapshot.stream("SELECT * FROM deposits ORDER BY id"):
        books.counts["deposits"] += 1
        deposit = Deposit.from_row(row)
        if deposit.state == "reversed":
            kept = deposit.shortfall or 0
            legs = {"available": kept, "shortfall": -kept}
            yield Claim(deposit.id, deposit.player, deposit.currency, legs, ("withdraw_only",))
        else:
            yield Claim(deposit.id, deposit.player, deposit.currency, deposit.crediting_legs())
