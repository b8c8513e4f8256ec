"""A running day's entrants and tickets. Pages poll them, so a long day is summed in the background."""

from cutcard.house.house import House
from cutcard.promotions.giveaways.draws import Stage, StoredDraw, draws_at
from cutcard.promotions.unrounded import from_sortable
from cutcard.store.base import Reader
from cutcard_verify.draws.tickets import format_tickets, parse_tickets

SUMMED_ON_REQUEST = 500
_TOTALS = "SELECT usd FROM period_totals WHERE period = ?"


async def open_totals(reader: Reader, draw: StoredDraw) -> tuple[int, str]:
    """The entrants and the tickets. A long day has its last background sum, once it has had one."""
    first = await _first_totals(reader, draw.id)
    entrants, shares = sum(map(bool, first)), sum(first)
    if len(first) == SUMMED_ON_REQUEST:
        entrants, shares = max((entrants, shares), (draw.row["entrants"], parse_tickets(draw.row["tickets"])))
    return entrants, format_tickets(shares)


async def sum_long_days(house: House) -> None:
    for draw in await draws_at(house.store, Stage.OPEN):
        if len(await _first_totals(house.store, draw.id)) < SUMMED_ON_REQUEST:
            continue
        entrants = shares = 0
        async with house.store.snapshot() as snapshot:
            async for row in snapshot.stream(_TOTALS, draw.id):
                if usd := from_sortable(row["usd"]):
                    entrants, shares = entrants + 1, shares + usd
        async with house.transaction(draw.id) as transaction:
            update = "UPDATE draws SET entrants = ?, tickets = ? WHERE id = ?"
            transaction.write(update, entrants, format_tickets(shares), draw.id)


async def _first_totals(reader: Reader, draw_id: str) -> list[int]:
    rows = await reader.rows(f"{_TOTALS} LIMIT ?", draw_id, SUMMED_ON_REQUEST)
    return [from_sortable(row["usd"]) for row in rows]
