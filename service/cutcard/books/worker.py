"""Keeps the books' daily totals up to date."""

from cutcard.base.jobs import repeat
from cutcard.books.counting import keep_books
from cutcard.house.house import House

_PAUSE_S = 0.5


async def run(house: House) -> None:
    await repeat("books", lambda: keep_books(house.store), _PAUSE_S)
