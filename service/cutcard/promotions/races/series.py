"""Races that repeat. The next of a series is opened as the last begins, so that no round falls between."""

from cutcard.base.errors import Code, RefusedError
from cutcard.base.identifiers import derived_id
from cutcard.house.house import House
from cutcard.house.state import read_state
from cutcard.promotions.periods import Period
from cutcard.promotions.prizes import load_prize_table
from cutcard.promotions.progress import COUNTING_LOCK, earliest_start
from cutcard.promotions.races.events import RACE_STOPPED, InSeries
from cutcard.promotions.races.races import RACE, Race, RacePlan, call_off, find_race, open_race
from cutcard.promotions.races.schedule import Repeat, Schedule
from cutcard.store.base import Reader, Row, Transaction

_DUE = (
    "SELECT race_series.*, name, currency, prizes, is_public FROM race_series "
    "JOIN races ON races.id = newest_race JOIN periods USING (id) WHERE is_stopped = 0 AND starts <= ?"
)
_OF_SERIES = "SELECT id FROM races JOIN periods USING (id) WHERE series = ?"


async def open_coming_races(house: House) -> None:
    if not await house.store.row(_DUE, house.clock()):
        return
    async with house.transaction(COUNTING_LOCK) as transaction:
        # After a restore, a replay may yet bring these races, or stop their series.
        if not (await read_state(transaction)).frozen:
            now = house.clock()
            for row in await transaction.rows(_DUE, now):
                await _open_next(transaction, row, now)


async def stop_repeating(house: House, race_id: str) -> Race:
    async with house.transaction(COUNTING_LOCK) as transaction:
        now = house.clock()
        series = await mark_stopped(transaction, race_id, now)
        for row in await transaction.rows(f"{_OF_SERIES} AND state = 'open' AND starts > ?", series, now):
            call_off(transaction, row["id"], now)
        return await find_race(transaction, race_id, now)


async def mark_stopped(transaction: Transaction, race_id: str, now: int) -> str:
    """Returns the id of the race's series."""
    race = await find_race(transaction, race_id, now)
    if (series := race["series"]) is None:
        raise RefusedError(Code.CONFLICT, "This race does not repeat. To end it, cancel it.")
    if not race["stopped"]:
        transaction.write("UPDATE race_series SET is_stopped = 1 WHERE series = ?", series)
        RACE_STOPPED.record(transaction, now, {"race": race_id, "series": series})
    return series


async def current_race(reader: Reader, series: str, now: int) -> str | None:
    """The last to have begun, or else the first to come. A cancelled race only where there is no other."""
    order = "state = 'cancelled', starts > ?, ABS(starts - ?)"
    race_id: str | None = await reader.value(f"{_OF_SERIES} ORDER BY {order} LIMIT 1", series, now, now)
    return race_id


async def _open_next(transaction: Transaction, row: Row, now: int) -> None:
    """After an outage, races that are over are skipped, and one that should have begun starts at once."""
    schedule = Schedule(Repeat(row["repeats"]), row["first_start"], row["first_end"])
    earliest, number = await earliest_start(transaction, now), row["newest"] + 1
    while schedule.end(number) <= earliest:
        number += 1
    start, end = max(schedule.start(number), earliest), schedule.end(number)
    # Prizes are paid once for each race's id, also where a restored store opens the race again.
    period = Period(derived_id("race", row["series"], number), RACE, start, end)
    plan = RacePlan(load_prize_table(row), start, end, schedule.repeat, bool(row["is_public"]))
    series = InSeries(
        id=row["series"], repeat=schedule.repeat, back_to_back=schedule.first_start is None, number=number
    )
    await open_race(transaction, period, plan, series, None, now)
