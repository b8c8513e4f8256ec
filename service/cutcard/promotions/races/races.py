"""The Bet Race: a period with a prize table, won by the most counted USD."""

from typing import Annotated, Literal

from cutcard.base.clock import DAY_MS
from cutcard.base.errors import Code, RefusedError
from cutcard.base.fields import TypedDict, about
from cutcard.base.identifiers import new_id
from cutcard.house.house import House
from cutcard.players.protection.exclusions import is_excluded
from cutcard.promotions.closing import close_period
from cutcard.promotions.events import PrizeTable
from cutcard.promotions.periods import (
    MOST_DAYS_AHEAD,
    Period,
    PeriodState,
    finish_period,
    open_period,
    open_periods,
)
from cutcard.promotions.prizes import award_prize, dump_prize_table, load_prize_table, require_payable
from cutcard.promotions.progress import COUNTING_LOCK, earliest_start
from cutcard.promotions.races.events import RACE_CANCELLED, RACE_CLOSED, RACE_CREATED, RaceFacts
from cutcard.promotions.standings import leaders
from cutcard.store.base import Reader, Row, Transaction
from cutcard.store.paging import Page, newest_first
from cutcard.store.references import resolve_reference
from cutcard_verify.protocol.encoding import format_time

RACE = "race"
MOST_PLACES = 1000
MOST_OPEN_RACES = 100
_SELECT = "SELECT periods.*, name, currency, prizes, asked_start FROM races JOIN periods USING (id)"


class Race(RaceFacts):
    id: str
    state: Literal["scheduled", "running", "counting", "closed", "cancelled"]
    waiting_rounds: Annotated[int, about("Rounds that the standings lack, for want of a USD rate.")]


class Races(TypedDict):
    races: list[Race]
    next: str | None


async def create_race(house: House, table: PrizeTable, start: int | None, end: int, reference: str) -> Race:
    """With no `start`, it begins at once."""
    require_payable(table)
    async with house.transaction(COUNTING_LOCK) as transaction:
        reference, now = await resolve_reference(transaction, "races", reference), house.clock()
        row = await transaction.row(f"{_SELECT} WHERE reference = ?", reference)
        if row is None:
            return await add_race(transaction, table, start, end, reference, now)
        if (load_prize_table(row), row["asked_start"], row["ends"]) != (table, start, end):
            raise RefusedError(Code.CONFLICT, "reference: it already names another race.", "reference")
        return _view(row, now)


async def add_race(
    transaction: Transaction, table: PrizeTable, start: int | None, end: int, reference: str | None, now: int
) -> Race:
    # An operator who could start a race in the past could pick a start that suits one player.
    if start is not None and not now <= start < end:
        detail = "start: it must be in the future, and before the end. Leave it out to start at once."
        raise RefusedError(Code.INVALID_REQUEST, detail, "start")
    if not now < end <= now + MOST_DAYS_AHEAD * DAY_MS:
        detail = f"end: it must be in the future, by at most {MOST_DAYS_AHEAD} days."
        raise RefusedError(Code.INVALID_REQUEST, detail, "end")
    if len(await open_periods(transaction, RACE)) >= MOST_OPEN_RACES:
        detail = f"At most {MOST_OPEN_RACES} races are scheduled or running at once."
        raise RefusedError(Code.CONFLICT, detail)
    period = Period(new_id("race"), RACE, start or await earliest_start(transaction, now), end)
    await open_race(transaction, period, table, start, reference, now)
    return await find_race(transaction, period.id, now)


async def open_race(
    transaction: Transaction,
    period: Period,
    table: PrizeTable,
    asked: int | None,
    reference: str | None,
    now: int,
) -> None:
    """`asked` is the start that the operator gave, which a repeat of the request must give too."""
    await open_period(transaction, period)
    columns = dump_prize_table(table)
    transaction.insert("races", id=period.id, **columns, reference=reference, asked_start=asked)
    RACE_CREATED.record(
        transaction, now, {"race": period.id, "reference": reference, **_facts(period, table)}
    )


async def cancel_race(house: House, race_id: str) -> Race:
    async with house.transaction(COUNTING_LOCK) as transaction:
        now = house.clock()
        race = await find_race(transaction, race_id, now)
        if race["state"] == "closed":
            raise RefusedError(Code.CONFLICT, "This race has closed, and its prizes are awarded.")
        if race["state"] != "cancelled":
            finish_period(transaction, race_id, PeriodState.CANCELLED, now)
            RACE_CANCELLED.record(transaction, now, {"race": race_id})
        return {**race, "state": "cancelled"}


async def close_ended_races(house: House) -> None:
    for period in await open_periods(house.store, RACE):
        if period.end <= house.clock():
            await close_period(house, period.id, _award_leaders)


async def find_race(reader: Reader, race_id: str, now: int) -> Race:
    row = await reader.row(f"{_SELECT} WHERE id = ?", race_id)
    if row is None:
        raise RefusedError(Code.NOT_FOUND, "There is no such race. GET /v1/races lists them.")
    return _view(row, now)


async def races_page(house: House, state: PeriodState | None, page: Page) -> Races:
    condition, arguments = ("state = ?", [state.value]) if state else ("1 = 1", [])
    rows, following = await newest_first(house.store, f"{_SELECT} WHERE {condition}", *arguments, page=page)
    return {"races": [_view(row, house.clock()) for row in rows], "next": following}


def award_prizes(transaction: Transaction, race: Race, winners: list[str], now: int) -> None:
    for place, (winner, prize) in enumerate(zip(winners, race["prizes"], strict=False), start=1):
        award_prize(transaction, race["id"], place, winner, race["currency"], prize, now)
    RACE_CLOSED.record(transaction, now, {"race": race["id"], "winners": winners})


async def _award_leaders(transaction: Transaction, period: Period, now: int) -> None:
    race, winners, offset = await find_race(transaction, period.id, now), list[str](), 0
    while page := await leaders(transaction, period.id, len(race["prizes"]) - len(winners), offset):
        offset += len(page)
        winners += [each.player for each in page if not await is_excluded(transaction, each.player, now)]
    award_prizes(transaction, race, winners, now)


def _facts(period: Period, table: PrizeTable) -> RaceFacts:
    return {**table, "start": format_time(period.start), "end": format_time(period.end)}


def _view(row: Row, now: int) -> Race:
    period = Period.from_row(row)
    state = period.phase(now) if period.state is PeriodState.OPEN else row["state"]
    facts = _facts(period, load_prize_table(row))
    return {"id": period.id, **facts, "state": state, "waiting_rounds": period.waiting}
