"""USD rates. A round's rate is the newest one whose start is not after the round's settlement.

A currency's first rate starts at time zero, so it values the rounds that waited for it. Every later rate
starts after it was set. Only a correction changes the rate of a round that has been counted.
"""

from collections.abc import Mapping, Sequence
from typing import Annotated

from cutcard.base.clock import END_OF_TIME_MS, MINUTE_MS
from cutcard.base.errors import Code, RefusedError
from cutcard.base.fields import AmountText, Currency, TimeText, TypedDict, about
from cutcard.base.money import CURRENCIES, load_amount
from cutcard.house.house import House
from cutcard.promotions.progress import COUNTING_LOCK, counted_position, earliest_start
from cutcard.promotions.rates.events import RATE_CORRECTED, RATE_SET, RateData
from cutcard.promotions.timeline import Timeline
from cutcard.store.base import Reader, Row, Transaction
from cutcard.store.paging import Page, matching, newest_first
from cutcard_verify.protocol.encoding import format_amount, format_time

HOLD_MS = 10 * MINUTE_MS
"""How long periods stay open after a first rate values their waiting rounds, so that it can be corrected."""
PERIODS_WAITING = (
    "state = 'open' AND waiting > 0 "
    "AND ends > (SELECT since FROM rate_backlogs WHERE currency = ? AND rounds > 0)"
)
_OF_CURRENCY = "usd_rates WHERE currency = ?"
_ADD_RATE = (
    "INSERT INTO usd_rates (currency, rate, starts, time, first_position, corrects, wrong) "
    "VALUES (?, ?, ?, ?, ?, ?, ?)"
)


class RateCorrection(TypedDict):
    wrong: AmountText
    rate: AmountText
    time: TimeText


class UsdRate(RateData):
    time: Annotated[TimeText, about("When it was set.")]
    corrections: Annotated[list[RateCorrection], about("Oldest first. `rate` is the last one's.")]


class UsdRates(TypedDict):
    rates: list[UsdRate]
    missing: Annotated[list[Currency], about("Currencies whose rounds wait for a first rate.")]


class UsdRateHistory(TypedDict):
    rates: list[UsdRate]
    next: str | None


def rate_timeline(reader: Reader, currency: str) -> Timeline[int]:
    """Each rate is in 10^-18 USD for one coin."""
    return Timeline(reader, lambda row: load_amount(row["rate"]), _OF_CURRENCY, currency)


def rate_rows(reader: Reader, currency: str) -> Timeline[Row]:
    return Timeline(reader, lambda row: row, _OF_CURRENCY, currency)


async def rate_in_force(reader: Reader, currency: str, time: int = END_OF_TIME_MS) -> Row | None:
    return await rate_rows(reader, currency).at(time)


async def rates_starting(reader: Reader, currency: str, start: int) -> Sequence[Row]:
    """A rate and its corrections, oldest first."""
    return await reader.rows(f"SELECT * FROM {_OF_CURRENCY} AND starts = ? ORDER BY seq", currency, start)


async def set_rates(house: House, rates: Mapping[str, int]) -> UsdRates:
    async with house.transaction(COUNTING_LOCK) as transaction:
        now = house.clock()
        for currency, rate in rates.items():
            await add_rate(transaction, currency, rate, now)
        return await current_rates(transaction)


async def add_rate(transaction: Transaction, currency: str, rate: int, now: int) -> None:
    """A rate equal to the newest one adds nothing."""
    newest = await rate_in_force(transaction, currency)
    if newest is None or load_amount(newest["rate"]) != rate:
        # A round may already have settled in this very millisecond.
        start = max(await earliest_start(transaction, now + 1), newest["starts"]) if newest else 0
        await _set_rate(transaction, currency, rate, start, now)


async def restore_rate(transaction: Transaction, currency: str, rate: int, start: int, now: int) -> None:
    """Sets a rate that a restore lost, with its original start. Does nothing if the store has it."""
    if start and await rate_in_force(transaction, currency, start) is None:
        raise RefusedError(Code.CONFLICT, f"{currency} had no rate then. Replay its first rate.set first.")
    same = f"SELECT 1 FROM {_OF_CURRENCY} AND starts = ? AND rate = ?"
    if not await transaction.row(same, currency, start, format_amount(rate)):
        await _set_rate(transaction, currency, rate, start, now)


async def correct_rate(
    transaction: Transaction, currency: str, wrong: int, rate: int, start: int | None, reason: str, now: int
) -> UsdRate:
    """Replaces `wrong` for all the time that it held. A repeat changes nothing, however late it comes."""
    wrong_text, text = format_amount(wrong), format_amount(rate)
    if wrong == rate:
        raise RefusedError(Code.INVALID_REQUEST, "rate: it is the same as the wrong one.", "rate")
    current = await _find_rate(transaction, currency, wrong_text, start)
    original, start = current["corrects"] or current["seq"], current["starts"]
    repeat = "SELECT 1 FROM usd_rates WHERE corrects = ? AND wrong = ? AND rate = ?"
    if current["rate"] == wrong_text:
        position = await _queue_revaluation(transaction, currency, rate, start)
        transaction.write(_ADD_RATE, currency, text, start, now, position, original, wrong_text)
        data: RateData = {"currency": currency, "rate": text, "from": format_time(start)}
        RATE_CORRECTED.record(transaction, now, {**data, "wrong": wrong_text, "reason": reason})
    elif not await transaction.row(repeat, original, wrong_text, text):
        detail = f"wrong: the rate of {currency} from {format_time(start)} is now {current['rate']}."
        raise RefusedError(Code.CONFLICT, detail, "wrong")
    return (await _views(transaction, [current]))[0]


async def current_rates(reader: Reader) -> UsdRates:
    newest = {currency: await rate_in_force(reader, currency) for currency in CURRENCIES}
    return {
        "rates": await _views(reader, [row for row in newest.values() if row]),
        "missing": [currency for currency, row in newest.items() if row is None],
    }


async def rate_history(reader: Reader, currency: str | None, page: Page) -> UsdRateHistory:
    """A correction takes the place of the rate that it corrects, so the list stays in order of start."""
    select, arguments = matching("usd_rates", currency=currency)
    rows, following = await newest_first(reader, f"{select} AND corrects IS NULL", *arguments, page=page)
    return {"rates": await _views(reader, rows), "next": following}


async def _find_rate(reader: Reader, currency: str, rate: str, start: int | None) -> Row:
    """Finds when `rate` started, and returns the row in force then: its own, or a correction of it."""
    select, arguments = matching("usd_rates", currency=currency, rate=rate, starts=start)
    found = await reader.rows(f"SELECT DISTINCT starts FROM ({select}) AS rates LIMIT 2", *arguments)
    if len(found) > 1:
        detail = f"from: {currency} has had the rate {rate} more than once. Say which, as in the history."
        raise RefusedError(Code.CONFLICT, detail, "from")
    if not found or (current := await rate_in_force(reader, currency, found[0]["starts"])) is None:
        when = "" if start is None else " from that time"
        raise RefusedError(Code.CONFLICT, f"wrong: {currency} has had no rate of {rate}{when}.", "wrong")
    return current


async def _set_rate(transaction: Transaction, currency: str, rate: int, start: int, now: int) -> None:
    text, position = format_amount(rate), await _queue_revaluation(transaction, currency, rate, start)
    transaction.write(_ADD_RATE, currency, text, start, now, position, None, None)
    if start == 0:
        transaction.write(
            f"UPDATE periods SET held_until = ? WHERE {PERIODS_WAITING}", now + HOLD_MS, currency
        )
    RATE_SET.record(transaction, now, {"currency": currency, "rate": text, "from": format_time(start)})


async def _queue_revaluation(transaction: Transaction, currency: str, rate: int, start: int) -> int:
    """Queues a revaluation of any rounds since `start` that were counted at another rate.

    Returns the first position in the feed at which a round may have the new rate.
    """
    backlog = await transaction.value("SELECT first_position FROM rate_backlogs WHERE currency = ?", currency)
    first_unvalued: int = backlog or await counted_position(transaction) + 1
    replaced = await rate_in_force(transaction, currency, start)
    if start == await earliest_start(transaction, start) or replaced is None:
        return first_unvalued
    first: int = replaced["first_position"]
    change = format_amount(rate - load_amount(replaced["rate"]))
    following = f"SELECT MIN(starts) FROM {_OF_CURRENCY} AND starts > ?"
    end = await transaction.value(following, currency, start) or END_OF_TIME_MS
    transaction.insert(
        "revaluations",
        currency=currency,
        starts=start,
        ends=end,
        rate=format_amount(rate),
        change=change,
        number=len(await rates_starting(transaction, currency, start)),
        first_position=first,
        last_position=first_unvalued - 1,
    )
    return first


async def _views(reader: Reader, rows: Sequence[Row]) -> list[UsdRate]:
    """Each rate as it now stands, with its corrections. A row may be the rate's own or a correction's."""
    if not await reader.row("SELECT 1 FROM usd_rates WHERE corrects IS NOT NULL LIMIT 1"):
        return [_view(row) for row in rows]
    select = "SELECT * FROM usd_rates WHERE seq = ? OR corrects = ? ORDER BY seq"
    originals = [row["corrects"] or row["seq"] for row in rows]
    return [_view(*await reader.rows(select, seq, seq)) for seq in originals]


def _view(original: Row, *corrections: Row) -> UsdRate:
    return {
        "currency": original["currency"],
        "rate": [original, *corrections][-1]["rate"],
        "from": format_time(original["starts"]),
        "time": format_time(original["time"]),
        "corrections": [
            {"wrong": row["wrong"], "rate": row["rate"], "time": format_time(row["time"])}
            for row in corrections
        ],
    }
