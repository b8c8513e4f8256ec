"""USD rates. A round's rate is the newest one whose start is not after the round's settlement.

A currency's first rate starts at time zero, so it values the rounds that waited for it. Every later rate
starts after it was set. Only a correction changes the rate of a round that has been counted.
"""

from collections.abc import Mapping, Sequence

from cutcard.base.clock import END_OF_TIME_MS
from cutcard.base.errors import Code, RefusedError
from cutcard.base.money import CURRENCIES, load_amount
from cutcard.events.record import record_event
from cutcard.house.house import House
from cutcard.promotions.progress import COUNTING_LOCK, counted_position, earliest_start
from cutcard.promotions.timeline import Timeline
from cutcard.store.base import Reader, Row, Transaction
from cutcard.store.paging import Page, newest_first
from cutcard_verify.protocol.encoding import Json, format_amount, format_time

_OF_CURRENCY = "usd_rates WHERE currency = ?"


def rate_timeline(reader: Reader, currency: str) -> Timeline[int]:
    """Of 10^-18 USD a coin."""
    return Timeline(reader, lambda row: load_amount(row["rate"]), _OF_CURRENCY, currency)


async def rate_in_force(reader: Reader, currency: str, time: int = END_OF_TIME_MS) -> Row | None:
    return await Timeline(reader, lambda row: row, _OF_CURRENCY, currency).at(time)


async def set_rates(house: House, rates: Mapping[str, int]) -> Json:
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
    """Sets a rate that a restore lost, from its old start, unless the store has it."""
    if start and await rate_in_force(transaction, currency, start) is None:
        raise RefusedError(Code.CONFLICT, f"{currency} had no rate then. Replay its first rate.set first.")
    same = f"SELECT 1 FROM {_OF_CURRENCY} AND starts = ? AND rate = ?"
    if not await transaction.row(same, currency, start, format_amount(rate)):
        await _set_rate(transaction, currency, rate, start, now)


async def correct_rate(
    transaction: Transaction, currency: str, wrong: int, rate: int, start: int | None, reason: str, now: int
) -> Json:
    """Replaces `wrong` for all the time that it held. A repeat changes nothing, however late it comes."""
    wrong_text, text = format_amount(wrong), format_amount(rate)
    if wrong == rate:
        raise RefusedError(Code.INVALID_REQUEST, "rate: it is the same as the wrong one.", "rate")
    current = await _find_rate(transaction, currency, wrong_text, start)
    original, start = current["corrects"] or current["seq"], current["starts"]
    repeat = "SELECT 1 FROM usd_rates WHERE corrects = ? AND wrong = ? AND rate = ?"
    if current["rate"] == wrong_text:
        await _insert_rate(transaction, currency, rate, start, now, original, wrong_text)
        data = {"currency": currency, "rate": text, "from": format_time(start)}
        record_event(transaction, "rate.corrected", now, data | {"wrong": wrong_text, "reason": reason})
    elif not await transaction.row(repeat, original, wrong_text, text):
        detail = f"wrong: the rate of {currency} from {format_time(start)} is now {current['rate']}."
        raise RefusedError(Code.CONFLICT, detail, "wrong")
    return (await _views(transaction, [current]))[0]


async def current_rates(reader: Reader) -> Json:
    newest = {currency: await rate_in_force(reader, currency) for currency in CURRENCIES}
    return {
        "rates": await _views(reader, [row for row in newest.values() if row]),
        "missing": [currency for currency, row in newest.items() if row is None],
    }


async def rate_history(reader: Reader, currency: str | None, page: Page) -> Json:
    """A corrected rate keeps its place, so the first rate that is early enough is always a round's own."""
    rows, arguments = (_OF_CURRENCY, [currency]) if currency else ("usd_rates WHERE 1 = 1", [])
    found, following = await newest_first(
        reader, f"SELECT * FROM {rows} AND corrects IS NULL", *arguments, page=page
    )
    return {"rates": await _views(reader, found), "next": following}


async def _find_rate(reader: Reader, currency: str, rate: str, start: int | None) -> Row:
    """What is now in force from the time at which `rate` was set to start."""
    condition, arguments = ("", []) if start is None else ("AND starts = ?", [start])
    select = f"SELECT DISTINCT starts FROM {_OF_CURRENCY} AND rate = ? {condition} LIMIT 2"
    found = await reader.rows(select, currency, rate, *arguments)
    if len(found) > 1:
        detail = f"from: {currency} has had the rate {rate} more than once. Say which, as in the history."
        raise RefusedError(Code.CONFLICT, detail, "from")
    if not found or (current := await rate_in_force(reader, currency, found[0]["starts"])) is None:
        when = "" if start is None else " from that time"
        raise RefusedError(Code.CONFLICT, f"wrong: {currency} has had no rate of {rate}{when}.", "wrong")
    return current


async def _set_rate(transaction: Transaction, currency: str, rate: int, start: int, now: int) -> None:
    await _insert_rate(transaction, currency, rate, start, now)
    data = {"currency": currency, "rate": format_amount(rate), "from": format_time(start)}
    record_event(transaction, "rate.set", now, data)


async def _insert_rate(
    transaction: Transaction,
    currency: str,
    rate: int,
    start: int,
    now: int,
    corrects: int | None = None,
    wrong: str | None = None,
) -> None:
    """Where rounds since `start` are in the totals already, leaves counting a note to revalue them."""
    backlog = await transaction.value("SELECT first_position FROM rate_backlogs WHERE currency = ?", currency)
    first_position = first_unvalued = backlog or await counted_position(transaction) + 1
    replaced = await rate_in_force(transaction, currency, start)
    if start < await earliest_start(transaction, start) and replaced:
        first_position, change = replaced["first_position"], rate - load_amount(replaced["rate"])
        following = f"SELECT MIN(starts) FROM {_OF_CURRENCY} AND starts > ?"
        end = await transaction.value(following, currency, start) or END_OF_TIME_MS
        transaction.write(
            "INSERT INTO revaluations (currency, starts, ends, change, first_position, last_position) "
            "VALUES (?, ?, ?, ?, ?, ?)",
            currency,
            start,
            end,
            format_amount(change),
            first_position,
            first_unvalued - 1,
        )
    transaction.write(
        "INSERT INTO usd_rates (currency, rate, starts, time, first_position, corrects, wrong) "
        "VALUES (?, ?, ?, ?, ?, ?, ?)",
        currency,
        format_amount(rate),
        start,
        now,
        first_position,
        corrects,
        wrong,
    )


async def _views(reader: Reader, rows: Sequence[Row]) -> list[Json]:
    """Each rate as it now stands, with its corrections. A row may be the rate's own or a correction's."""
    views, is_corrected = [], await reader.row("SELECT 1 FROM usd_rates WHERE corrects IS NOT NULL LIMIT 1")
    for row in rows:
        seq = row["corrects"] or row["seq"]
        select = "SELECT * FROM usd_rates WHERE seq = ? OR corrects = ? ORDER BY seq"
        original, *corrections = await reader.rows(select, seq, seq) if is_corrected else [row]
        view = {"currency": row["currency"], "rate": [original, *corrections][-1]["rate"]}
        view |= {"from": format_time(row["starts"]), "time": format_time(original["time"])}
        view["corrections"] = [
            {"wrong": each["wrong"], "rate": each["rate"], "time": format_time(each["time"])}
            for each in corrections
        ]
        views.append(view)
    return views
