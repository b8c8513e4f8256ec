"""Works the reports out again from the whole ledger, in fractions, and holds the routes to that."""

import json
from collections import Counter, defaultdict
from fractions import Fraction

from cutcard.books.counting import keep_books
from cutcard_verify.protocol.encoding import format_time, parse_time

OWED = ("available", "held", "withdraw_only", "in_play")
PROFIT_ACCOUNTS = ("house", "fees", "promotions", "adjustments", "shortfall")


async def count_books(house):
    while await keep_books(house.store):
        pass


async def read_ledger(house):
    rows = await house.store.rows("SELECT time, currency, legs FROM ledger")
    return [(time, currency, Counter(_fractions(json.loads(legs)))) for time, currency, legs in rows]


def _fractions(texts):
    return {name: Fraction(text) for name, text in texts.items()}


def owed_before(ledger, currency, moment):
    entries = [legs for time, coin, legs in ledger if coin == currency and time < moment]
    return sum(legs[account] for legs in entries for account in OWED)


async def check_period(api, ledger, start, end):
    report = await api.get("/v1/reports/movements", **{"from": format_time(start), "to": format_time(end)})
    owed = (await api.get("/v1/reports/liabilities", at=format_time(end)))["liabilities"]
    for row in report["rows"]:
        currency = row.pop("currency")
        moved = _fractions(row)
        opening, closing = moved.pop("opening"), moved.pop("closing")
        assert opening + sum(moved.values()) == closing == Fraction(owed[currency]["total"])
        assert (opening, closing) == (
            owed_before(ledger, currency, start),
            owed_before(ledger, currency, end),
        )


async def check_present(api):
    """The ledger's history ends at what the balances, the unfinished rounds and the open withdrawals say."""
    from_ledger = await api.get("/v1/reports/liabilities", at="2999-01-01")
    assert from_ledger["liabilities"] == (await api.get("/v1/reports/liabilities"))["liabilities"]


async def check_profit(api, ledger):
    rates = (await api.get("/v1/rates/history", limit=1000))["rates"]
    rates.sort(key=lambda rate: rate["from"], reverse=True)
    expected = defaultdict(lambda: [0, 0])
    for time, currency, legs in ledger:
        if any(legs[account] for account in PROFIT_ACCOUNTS):
            total = expected[format_time(time)[:10], currency]
            profit = sum(legs[account] for account in PROFIT_ACCOUNTS)
            held = [
                rate for rate in rates if rate["currency"] == currency and parse_time(rate["from"]) <= time
            ]
            total[0] += profit
            total[1] = total[1] + profit * Fraction(held[0]["rate"]) if held else None
    found = {
        (row["day"], row["currency"]): [
            Fraction(row["profit"]),
            row["profit_usd"] and Fraction(row["profit_usd"]),
        ]
        for row in (await api.get("/v1/reports/profit", by="day,currency"))["rows"]
    }
    assert found == expected


async def check_books(api, house, chance):
    ledger = await read_ledger(house)
    moments = sorted({1, *(time + step for time, _, _ in ledger for step in (0, 1))})
    for _ in range(3 if ledger else 0):
        await check_period(api, ledger, *sorted(chance.sample(moments, 2)))
    await check_present(api)
    await check_profit(api, ledger)
