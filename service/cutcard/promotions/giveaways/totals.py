"""A running day's entrants and tickets. Pages poll them, so a long day is summed in the background."""

import asyncio

from cutcard.house.house import House
from cutcard.promotions.giveaways.draws import Stage, StoredDraw, draws_at
from cutcard.promotions.standings import every_standing
from cutcard.promotions.unrounded import from_sortable
from cutcard.store.base import Reader
from cutcard_verify.draws.tickets import format_tickets, parse_tickets

SUMMED_ON_REQUEST = 500


async def open_totals(reader: Reader, draw: StoredDraw) -> tuple[int, str]:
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
        async for standing in every_standing(house.store, draw.id):
            entrants, shares = entrants + 1, shares + standing.usd
            if entrants % SUMMED_ON_REQUEST == 0:
                await asyncio.sleep(0)
        async with house.transaction(draw.id) as transaction:
            update = "UPDATE draws SET entrants = ?, tickets = ? WHERE id = ?"
            transaction.write(update, entrants, format_tickets(shares), draw.id)


async def _first_totals(reader: Reader, draw_id: str) -> list[int]:
    select = "SELECT usd FROM period_totals WHERE period = ? LIMIT ?"
    return [from_sortable(row["usd"]) for row in await reader.rows(select, draw_id, SUMMED_ON_REQUEST)]
