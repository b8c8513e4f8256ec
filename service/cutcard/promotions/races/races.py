"""The Bet Race: a period with a prize table, won by the most counted USD."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated, Literal, Self, cast

import orjson

from cutcard.base.clock import DAY_MS
from cutcard.base.errors import Code, RefusedError
from cutcard.base.fields import TypedDict, about
from cutcard.base.identifiers import new_id
from cutcard.base.money import load_amount
from cutcard.house.house import House
from cutcard.players.protection.exclusions import is_excluded
from cutcard.promotions.closing import close_period
from cutcard.promotions.periods import Period, PeriodState, finish_period, open_period, open_periods
from cutcard.promotions.prizes import award_prize, require_payable
from cutcard.promotions.progress import COUNTING_LOCK, earliest_start
from cutcard.promotions.races.events import RACE_CANCELLED, RACE_CLOSED, RACE_CREATED, RaceFacts
from cutcard.promotions.standings import leaders
from cutcard.store.base import Reader, Row, Transaction
from cutcard.store.paging import Page, newest_first
from cutcard.store.references import resolve_reference
from cutcard_verify.protocol.encoding import format_amount, format_time

RACE = "race"
MOST_PLACES = 1000
MOST_OPEN_RACES = 100
_MOST_DAYS_AHEAD = 3650
_SELECT = "SELECT periods.*, name, currency, prizes, asked_start FROM races JOIN periods USING (id)"
RaceState = Literal["scheduled", "running", "counting", "closed", "cancelled"]


class Race(RaceFacts):
    id: str
    state: RaceState
    waiting_rounds: Annotated[int, about("Rounds that the standings lack, for want of a USD rate.")]


class Races(TypedDict):
    races: list[Race]
    next: str | None


@dataclass(frozen=True, slots=True)
class RacePlan:
    name: str
    start: int | None
    """None for at once."""
    end: int
    currency: str
    prizes: tuple[int, ...]


@dataclass(frozen=True, slots=True)
class StoredRace:
    period: Period
    plan: RacePlan

    @classmethod
    def from_row(cls, row: Row) -> Self:
        prizes = tuple(map(load_amount, orjson.loads(row["prizes"])))
        plan = RacePlan(row["name"], row["asked_start"], row["ends"], row["currency"], prizes)
        return cls(Period.from_row(row), plan)

    def facts(self) -> RaceFacts:
        return {
            "name": self.plan.name,
            "start": format_time(self.period.start),
            "end": format_time(self.period.end),
            "currency": self.plan.currency,
            "prizes": [format_amount(prize) for prize in self.plan.prizes],
        }

    def view(self, now: int) -> Race:
        period = self.period
        state = period.phase(now) if period.state is PeriodState.OPEN else period.state.value
        return {
            "id": period.id,
            **self.facts(),
            "state": cast(RaceState, state),
            "waiting_rounds": period.waiting,
        }


async def create_race(house: House, plan: RacePlan, reference: str) -> StoredRace:
    require_payable(plan.prizes, plan.currency)
    async with house.transaction(COUNTING_LOCK) as transaction:
        reference = await resolve_reference(transaction, "races", reference)
        earlier = await transaction.row(f"{_SELECT} WHERE reference = ?", reference)
        if earlier is None:
            return await add_race(transaction, plan, reference, house.clock())
        if StoredRace.from_row(earlier).plan != plan:
            raise RefusedError(Code.CONFLICT, "reference: it already names another race.", "reference")
        return StoredRace.from_row(earlier)


async def add_race(transaction: Transaction, plan: RacePlan, reference: str | None, now: int) -> StoredRace:
    _require_ahead(plan, now)
    if len(await open_periods(transaction, RACE)) >= MOST_OPEN_RACES:
        detail = f"At most {MOST_OPEN_RACES} races are scheduled or running at once."
        raise RefusedError(Code.CONFLICT, detail)
    start = await earliest_start(transaction, now) if plan.start is None else plan.start
    race = StoredRace(Period(new_id("race"), RACE, start, plan.end), plan)
    await open_race(transaction, race, reference, now)
    return race


async def open_race(transaction: Transaction, race: StoredRace, reference: str | None, now: int) -> None:
    await open_period(transaction, race.period)
    facts = race.facts()
    transaction.insert(
        "races",
        id=race.period.id,
        name=race.plan.name,
        currency=race.plan.currency,
        prizes=orjson.dumps(facts["prizes"]).decode(),
        reference=reference,
        asked_start=race.plan.start,
    )
    RACE_CREATED.record(transaction, now, {"race": race.period.id, "reference": reference, **facts})


async def cancel_race(house: House, race_id: str) -> StoredRace:
    async with house.transaction(COUNTING_LOCK) as transaction:
        now, state = house.clock(), (await find_race(transaction, race_id)).period.state
        if state is PeriodState.CLOSED:
            raise RefusedError(Code.CONFLICT, "This race has closed, and its prizes are awarded.")
        if state is PeriodState.OPEN:
            finish_period(transaction, race_id, PeriodState.CANCELLED, now)
            RACE_CANCELLED.record(transaction, now, {"race": race_id})
        return await find_race(transaction, race_id)


async def close_ended_races(house: House) -> None:
    for period in await open_periods(house.store, RACE):
        if period.end <= house.clock():
            await close_period(house, period.id, _award_leaders)


async def find_race(reader: Reader, race_id: str) -> StoredRace:
    row = await reader.row(f"{_SELECT} WHERE id = ?", race_id)
    if row is None:
        raise RefusedError(Code.NOT_FOUND, "There is no such race. GET /v1/races lists them.")
    return StoredRace.from_row(row)


async def races_page(house: House, state: PeriodState | None, page: Page) -> Races:
    condition, arguments = ("state = ?", [state.value]) if state else ("1 = 1", [])
    rows, following = await newest_first(house.store, f"{_SELECT} WHERE {condition}", *arguments, page=page)
    return {"races": [StoredRace.from_row(row).view(house.clock()) for row in rows], "next": following}


def _require_ahead(plan: RacePlan, now: int) -> None:
    # An operator who could start a race in the past could pick a start that suits one player.
    if plan.start is not None and not now <= plan.start < plan.end:
        detail = "start: it must be in the future, and before the end. Leave it out to start at once."
        raise RefusedError(Code.INVALID_REQUEST, detail, "start")
    if not now < plan.end <= now + _MOST_DAYS_AHEAD * DAY_MS:
        detail = f"end: it must be in the future, by at most {_MOST_DAYS_AHEAD} days."
        raise RefusedError(Code.INVALID_REQUEST, detail, "end")


def award_prizes(transaction: Transaction, race: StoredRace, winners: Sequence[str], now: int) -> None:
    for place, (winner, prize) in enumerate(zip(winners, race.plan.prizes, strict=False), start=1):
        award_prize(transaction, race.period.id, place, winner, race.plan.currency, prize, now)
    RACE_CLOSED.record(transaction, now, {"race": race.period.id, "winners": list(winners)})


async def _award_leaders(transaction: Transaction, period: Period, now: int) -> None:
    race, winners, offset = await find_race(transaction, period.id), list[str](), 0
    places = len(race.plan.prizes)
    while page := await leaders(transaction, period.id, places - len(winners), offset):
        offset += len(page)
        winners += [each.player for each in page if not await is_excluded(transaction, each.player, now)]
    award_prizes(transaction, race, winners, now)
