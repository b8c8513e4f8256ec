"""Play money is given only in a demo house, and is all that such a gift moves."""

from collections.abc import AsyncIterator

from cutcard.audit.books import Books, Claim
from cutcard.house.house import DEMO_PREFIX
from cutcard.money import load_amounts


def check(books: Books) -> AsyncIterator[str]:
    return books.match("ply", _claims(books))


async def _claims(books: Books) -> AsyncIterator[Claim]:
    if not (await books.snapshot.value("SELECT id FROM house")).startswith(DEMO_PREFIX):
        return
    async for row in books.snapshot.stream(
        "SELECT player, currency, legs FROM ledger WHERE cause = 'grant' ORDER BY player, currency"
    ):
        amount = load_amounts(row["legs"])["available"]
        yield Claim(row["player"], row["player"], row["currency"], {"available": amount, "demo": -amount})
