"""Each deposit was credited once."""

from collections.abc import AsyncIterator

from cutcard.audit.books import Books, Claim
from cutcard.cashier.deposits import Deposit


def check(books: Books) -> AsyncIterator[str]:
    return books.match("dep", _claims(books))


async def _claims(books: Books) -> AsyncIterator[Claim]:
    async for row in books.snapshot.stream("SELECT * FROM deposits ORDER BY id"):
        books.counts["deposits"] += 1
        deposit = Deposit.from_row(row)
        legs = {"available": deposit.amount, "cashier": -deposit.amount}
        yield Claim(deposit.id, deposit.player, deposit.currency, legs)
