"""The Bet Race: a period with a prize table, won by the most counted USD."""

from dataclasses import dataclass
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
from cutcard.promotions.races.events import (
    RACE_CANCELLED,
    RACE_CLOSED,
    RACE_CREATED,
    VISIBILITY_SET,
    CreatedData,
    InSeries,
    RaceFacts,
)
from cutcard.promotions.races.schedule import Repeat
from cutcard.promotions.standings import leaders
from cutcard.store.base import Reader, Row, Transaction
from cutcard.store.paging import Page, newest_first
from cutcard.store.references import resolve_reference
from cutcard_verify.protocol.encoding import format_time

RACE = "race"
MOST_PLACES = 1000
MOST_OPEN_RACES = 100
_SELECT = (
    "SELECT periods.*, name, currency, prizes, asked_start, asked_public, is_public, "
    "series, repeats, is_stopped FROM races JOIN periods USING (id) LEFT JOIN race_series USING (series)"
)


class Race(RaceFacts):
    id: str
    state: Annotated[
        Literal["scheduled", "running", "counting", "closed", "cancelled"],
        about("`counting`: it is over, and waits for its last rounds, a rate or the end of a freeze."),
    ]
    waiting_rounds: Annotated[int, about("Rounds that the standings lack, for want of a USD rate.")]
    public: Annotated[bool, about("Its leaderboard can be read with no key.")]
    repeat: Repeat | None
    series: Annotated[str | None, about("The id that the races of one `repeat` share.")]
    stopped: Annotated[bool, about("Its series makes no more races.")]


class Races(TypedDict):
    races: list[Race]
    next: str | None


@dataclass(frozen=True, slots=True)
class RacePlan:
    """What the operator asked for, which a repeat of the request must ask too."""

    table: PrizeTable
    start: int | None
    """None to begin at once."""
    end: int
    repeat: Repeat | None = None
    is_public: bool = False


async def create_race(house: House, plan: RacePlan, reference: str) -> Race:
    require_payable(plan.table)
    async with house.transaction(COUNTING_LOCK) as transaction:
        reference, now = await resolve_reference(transaction, "races", reference), house.clock()
        row = await transaction.row(f"{_SELECT} WHERE reference = ?", reference)
        if row is None:
            return await add_race(transaction, plan, reference, now)
        asked = RacePlan(
            load_prize_table(row), row["asked_start"], row["ends"], row["repeats"], row["asked_public"]
        )
        if asked != plan:
            raise RefusedError(Code.CONFLICT, "reference: it already names another race.", "reference")
        return _view(row, now)


async def add_race(transaction: Transaction, plan: RacePlan, reference: str | None, now: int) -> Race:
    start, end, repeat = plan.start, plan.end, plan.repeat
    # An operator who could start a race in the past could pick a start that suits one player.
    if start is not None and not now <= start < end:
        detail = "start: it must be in the future, and before the end. Leave it out to start at once."
        raise RefusedError(Code.INVALID_REQUEST, detail, "start")
    if not now < end <= now + MOST_DAYS_AHEAD * DAY_MS:
        detail = f"end: it must be in the future, by at most {MOST_DAYS_AHEAD} days."
        raise RefusedError(Code.INVALID_REQUEST, detail, "end")
    if repeat and start is not None and end > repeat.after(start, 1):
        detail = f"end: a {repeat} race ends by the next one's start, {format_time(repeat.after(start, 1))}."
        raise RefusedError(Code.INVALID_REQUEST, detail, "end")
    if len(await open_periods(transaction, RACE)) >= MOST_OPEN_RACES:
        detail = f"At most {MOST_OPEN_RACES} races are scheduled or running at once."
        raise RefusedError(Code.CONFLICT, detail)
    period = Period(new_id("race"), RACE, start or await earliest_start(transaction, now), end)
    series = (
        InSeries(id=new_id("srs"), repeat=repeat, back_to_back=start is None, number=1) if repeat else None
    )
    await open_race(transaction, period, plan, series, reference, now)
    return await find_race(transaction, period.id, now)


async def open_race(
    transaction: Transaction,
    period: Period,
    plan: RacePlan,
    series: InSeries | None,
    reference: str | None,
    now: int,
) -> None:
    await open_period(transaction, period)
    transaction.insert(
        "races",
        id=period.id,
        **dump_prize_table(plan.table),
        reference=reference,
        asked_start=plan.start,
        asked_public=int(plan.is_public),
        is_public=int(plan.is_public),
        series=series["id"] if series else None,
    )
    if series:
        _note_in_series(transaction, period, plan, series)
    facts = _facts(period, plan.table)
    data: CreatedData = {
        "race": period.id,
        "reference": reference,
        **facts,
        "public": plan.is_public,
        "series": series,
    }
    RACE_CREATED.record(transaction, now, data)


async def set_visibility(transaction: Transaction, race_id: str, is_public: bool, now: int) -> Race:
    race = await find_race(transaction, race_id, now)
    if race["public"] != is_public:
        update = "UPDATE races SET is_public = ? WHERE id = ? OR series = ?"
        transaction.write(update, int(is_public), race_id, race["series"])
        VISIBILITY_SET.record(transaction, now, {"race": race_id, "public": is_public})
    return {**race, "public": is_public}


async def cancel_race(house: House, race_id: str) -> Race:
    async with house.transaction(COUNTING_LOCK) as transaction:
        now = house.clock()
        race = await find_race(transaction, race_id, now)
        if race["state"] == "closed":
            raise RefusedError(Code.CONFLICT, "This race has closed, and its prizes are awarded.")
        if race["state"] != "cancelled":
            call_off(transaction, race_id, now)
        return {**race, "state": "cancelled"}


def call_off(transaction: Transaction, race_id: str, now: int) -> None:
    finish_period(transaction, race_id, PeriodState.CANCELLED, now)
    RACE_CANCELLED.record(transaction, now, {"race": race_id})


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


def _note_in_series(transaction: Transaction, period: Period, plan: RacePlan, series: InSeries) -> None:
    if series["number"] == 1:
        transaction.insert(
            "race_series",
            series=series["id"],
            repeats=series["repeat"].value,
            first_start=plan.start,
            first_end=plan.end,
        )
    update = "UPDATE race_series SET newest = ?, newest_race = ? WHERE series = ? AND newest < ?"
    transaction.write(update, series["number"], period.id, series["id"], series["number"])


def _facts(period: Period, table: PrizeTable) -> RaceFacts:
    return {**table, "start": format_time(period.start), "end": format_time(period.end)}


def _view(row: Row, now: int) -> Race:
    period = Period.from_row(row)
    state = period.phase(now) if period.state is PeriodState.OPEN else row["state"]
    facts = _facts(period, load_prize_table(row))
    return {
        "id": period.id,
        **facts,
        "state": state,
        "waiting_rounds": period.waiting,
        "public": bool(row["is_public"]),
        "repeat": row["repeats"] and Repeat(row["repeats"]),
        "series": row["series"],
        "stopped": bool(row["is_stopped"]),
    }
