"""USD rates. A round's rate is the newest one whose start is not after the round's settlement.

A currency's first rate starts at time zero, so it values the rounds that waited for it. Every later rate
starts after it was set. So the history alone gives each round's rate, and always the same one.
"""

from collections.abc import Mapping

from cutcard.clock import END_OF_TIME_MS
from cutcard.events.record import record_event
from cutcard.house.house import House
from cutcard.money import CURRENCIES, load_amount
from cutcard.paging import newest_first
from cutcard.promotions.progress import COUNTING_LOCK, earliest_start
from cutcard.promotions.timeline import Timeline
from cutcard.store.base import Reader, Row, Transaction
from cutcard_verify.protocol.encoding import Json, format_amount, format_time

_OF_CURRENCY = "usd_rates WHERE currency = ?"


def rate_timeline(reader: Reader, currency: str) -> Timeline[int]:
    """Of 10^-18 USD a coin."""
    return Timeline(reader, lambda row: load_amount(row["rate"]), _OF_CURRENCY, currency)


async def set_rates(house: House, rates: Mapping[str, int]) -> Json:
    async with house.transaction(COUNTING_LOCK) as transaction:
        now = house.clock()
        for currency, rate in rates.items():
            await add_rate(transaction, currency, rate, now)
        return await current_rates(transaction)


async def add_rate(transaction: Transaction, currency: str, rate: int, now: int) -> None:
    """A rate equal to the newest one adds nothing."""
    newest, text = await _newest(transaction, currency), format_amount(rate)
    if newest and newest["rate"] == text:
        return
    # A round may already have settled in this very millisecond.
    start = max(await earliest_start(transaction, now + 1), newest["starts"]) if newest else 0
    transaction.write(
        "INSERT INTO usd_rates (currency, rate, starts, time) VALUES (?, ?, ?, ?)", currency, text, start, now
    )
    data = {"currency": currency, "rate": text, "from": format_time(start)}
    record_event(transaction, "rate.set", now, data)


async def current_rates(reader: Reader) -> Json:
    newest = {currency: await _newest(reader, currency) for currency in CURRENCIES}
    return {
        "rates": [_view(row) for row in newest.values() if row],
        "missing": [currency for currency, row in newest.items() if row is None],
    }


async def rate_history(reader: Reader, currency: str | None, cursor: str | None, limit: int) -> Json:
    rows, arguments = (_OF_CURRENCY, [currency]) if currency else ("usd_rates WHERE 1 = 1", [])
    page, following = await newest_first(
        reader, f"SELECT * FROM {rows}", *arguments, cursor=cursor, limit=limit
    )
    return {"rates": [_view(row) for row in page], "next": following}


async def _newest(reader: Reader, currency: str) -> Row | None:
    return await Timeline(reader, lambda row: row, _OF_CURRENCY, currency).at(END_OF_TIME_MS)


def _view(row: Row) -> Json:
    return {
        "currency": row["currency"],
        "rate": row["rate"],
        "from": format_time(row["starts"]),
        "time": format_time(row["time"]),
    }
