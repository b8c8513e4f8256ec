"""Draws as players see them, and the file that `cutcard-verify` checks."""

from collections.abc import AsyncIterator

from cutcard.house.house import House
from cutcard.promotions.giveaways.draws import SELECT_DRAWS, Draw, Stage, signed_page
from cutcard.promotions.giveaways.totals import open_totals
from cutcard.promotions.periods import pseudonym
from cutcard.promotions.standings import standing_of
from cutcard.store.base import Reader
from cutcard.store.paging import Page, newest_first
from cutcard_verify.draws import beacon
from cutcard_verify.draws.tickets import format_tickets
from cutcard_verify.protocol.encoding import Json, format_time


async def draw_view(house: House, draw: Draw) -> Json:
    opening, listing = draw.opening, draw.listing
    totals = listing or {"entrants": 0, "tickets": "0"}
    if draw.stage is Stage.OPEN:
        totals = await open_totals(house.store, draw)
    number = listing.get("beacon_round") or (opening["beacon"] and opening["beacon"]["round"])
    places = enumerate(zip(draw.result.get("winners", ()), opening["prizes"], strict=False), start=1)
    return {
        "id": draw.id,
        "giveaway": draw.row["giveaway"],
        "name": draw.row["name"],
        "state": _state(draw, house.clock()),
        **{name: opening[name] for name in ("start", "end", "currency", "prizes", "seed_hash")},
        "beacon": number and {"round": number, "time": format_time(beacon.round_time(number))},
        "entrants": totals["entrants"],
        "tickets": totals["tickets"],
        "waiting_rounds": draw.period.waiting,
        "winners": [{"place": place, **winner, "prize": prize} for place, (winner, prize) in places],
    }


async def draws_page(house: House, player: str | None, stage: Stage | None, page: Page) -> Json:
    """With a player, each draw also has their own part in it."""
    condition, arguments = ("stage = ?", [stage.value]) if stage else ("1 = 1", [])
    select = f"{SELECT_DRAWS} WHERE {condition}"
    rows, following = await newest_first(house.store, select, *arguments, page=page, seq="periods.seq")
    views = []
    for draw in map(Draw.from_row, rows):
        own = {"you": await _own_part(house.store, draw, player)} if player else {}
        views.append(await draw_view(house, draw) | own)
    return {"draws": views, "next": following}


async def draw_file(reader: Reader, draw: Draw) -> AsyncIterator[str]:
    """Key rotations, then all that is signed so far. A page is read only as it is sent."""
    for row in await reader.rows("SELECT rotation FROM signing_keys WHERE rotation IS NOT NULL ORDER BY seq"):
        yield row["rotation"] + "\n"
    for signed in filter(None, (draw.row["opening"], draw.row["list"], draw.row["ending"])):
        yield signed + "\n"
    for page in draw.listing.get("pages", ()):
        yield await signed_page(reader, draw.id, page) + "\n"


def _state(draw: Draw, now: int) -> str:
    if draw.stage is not Stage.OPEN:
        return draw.stage.value
    return "scheduled" if now < draw.period.start else "running" if now < draw.period.end else "counting"


async def _own_part(reader: Reader, draw: Draw, player: str) -> Json:
    name, tickets = pseudonym(draw.id, player), None
    if draw.listing:
        tickets = await reader.value(
            "SELECT tickets FROM draw_entries WHERE draw = ? AND pseudonym = ?", draw.id, name
        )
    elif draw.stage is Stage.OPEN and (standing := await standing_of(reader, draw.id, player)):
        tickets = format_tickets(standing.usd)
    return {"pseudonym": name, "tickets": tickets or "0"}
