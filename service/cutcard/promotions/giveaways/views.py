"""Draws as players see them, and the file that `cutcard-verify` checks."""

from collections.abc import AsyncIterator
from typing import Annotated, Literal, cast

from cutcard.base.fields import AmountText, Currency, TimeText, TypedDict, about
from cutcard.house.house import House
from cutcard.promotions.giveaways.draws import SELECT_DRAWS, Stage, StoredDraw, signed_page
from cutcard.promotions.giveaways.events import DrawPlace, DrawTerms, TicketsText
from cutcard.promotions.giveaways.totals import open_totals
from cutcard.promotions.periods import Pseudonym, pseudonym
from cutcard.promotions.standings import standing_of
from cutcard.store.base import Reader
from cutcard.store.paging import Page, newest_first
from cutcard_verify.draws import beacon
from cutcard_verify.draws.tickets import format_tickets
from cutcard_verify.protocol.encoding import format_time

DrawState = Literal["scheduled", "running", "counting", "frozen", "drawn", "cancelled", "void"]


class DrawWinner(DrawPlace):
    prize: AmountText


class DrawBeacon(TypedDict):
    round: Annotated[int, about("Of drand's quicknet.")]
    time: Annotated[TimeText, about("When it appears. Save the frozen draw's file before then.")]


class Draw(DrawTerms):
    id: str
    giveaway: str
    name: str
    state: Annotated[
        DrawState,
        about(
            "`counting`: the day is over, and its last rounds are being counted or wait for a rate. "
            "`frozen`: the ticket list is signed. `void`: a restore ended it."
        ),
    ]
    currency: Currency
    prizes: Annotated[list[AmountText], about("First place first.")]
    beacon: DrawBeacon | None
    entrants: Annotated[int, about("From 500 on, a running day's totals can be 30 seconds old.")]
    tickets: TicketsText
    waiting_rounds: Annotated[int, about("Rounds that have no tickets yet, for want of a USD rate.")]
    winners: Annotated[list[DrawWinner], about("Empty until it is drawn.")]


class OwnTickets(TypedDict):
    pseudonym: Pseudonym
    tickets: TicketsText
    left_out: Annotated[bool, about("The player had tickets, and was excluded when the list was frozen.")]


class OwnDraw(Draw):
    you: OwnTickets


async def draw_view(house: House, draw: StoredDraw) -> Draw:
    opening, listing = draw.opening, draw.listing
    entrants, tickets = listing.get("entrants", 0), listing.get("tickets", "0")
    state = cast(DrawState, draw.stage.value)
    if draw.stage is Stage.OPEN:
        state = draw.period.phase(house.clock())
        entrants, tickets = await open_totals(house.store, draw)
    number = listing.get("beacon_round") or (opening["beacon"] and opening["beacon"]["round"])
    return {
        "id": draw.id,
        "giveaway": draw.giveaway,
        "name": draw.row["name"],
        "state": state,
        "start": opening["start"],
        "end": opening["end"],
        "currency": opening["currency"],
        "prizes": opening["prizes"],
        "seed_hash": opening["seed_hash"],
        "beacon": {"round": number, "time": format_time(beacon.round_time(number))} if number else None,
        "entrants": entrants,
        "tickets": tickets,
        "waiting_rounds": draw.period.waiting,
        "winners": winners(draw),
    }


def winners(draw: StoredDraw) -> list[DrawWinner]:
    places = zip(draw.result.get("winners", ()), draw.opening["prizes"], strict=False)
    return [
        {"place": place, "pseudonym": winner["pseudonym"], "withheld": winner["withheld"], "prize": prize}
        for place, (winner, prize) in enumerate(places, start=1)
    ]


async def draws_page(reader: Reader, stage: Stage | None, page: Page) -> tuple[list[StoredDraw], str | None]:
    condition, arguments = ("stage = ?", [stage.value]) if stage else ("1 = 1", [])
    select = f"{SELECT_DRAWS} WHERE {condition}"
    rows, following = await newest_first(reader, select, *arguments, page=page, seq="periods.seq")
    return [StoredDraw.from_row(row) for row in rows], following


async def draw_file(reader: Reader, draw: StoredDraw) -> AsyncIterator[str]:
    """Key rotations, then all that is signed so far. A page is read only as it is sent."""
    for row in await reader.rows("SELECT rotation FROM signing_keys WHERE rotation IS NOT NULL ORDER BY seq"):
        yield row["rotation"] + "\n"
    for signed in filter(None, (draw.row["opening"], draw.row["list"], draw.row["ending"])):
        yield signed + "\n"
    for page in draw.listing.get("pages", ()):
        yield await signed_page(reader, draw.id, page) + "\n"


async def own_view(house: House, draw: StoredDraw, player: str) -> OwnDraw:
    name, standing = pseudonym(draw.id, player), await standing_of(house.store, draw.id, player)
    you: OwnTickets = {"pseudonym": name, "tickets": "0", "left_out": False}
    if standing and draw.listing:
        select = "SELECT tickets FROM draw_entries WHERE draw = ? AND pseudonym = ?"
        listed = await house.store.value(select, draw.id, name)
        you["tickets"], you["left_out"] = listed or "0", listed is None
    elif standing and draw.stage is Stage.OPEN:
        you["tickets"] = format_tickets(standing.usd)
    return {**await draw_view(house, draw), "you": you}
