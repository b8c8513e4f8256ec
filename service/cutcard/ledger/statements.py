"""A player's view of the ledger."""

import orjson

from cutcard.ledger.wallet import BALANCE_COLUMNS, PLAYER_ACCOUNTS, Balance
from cutcard.money import CURRENCIES, load_amount
from cutcard.paging import read_cursor
from cutcard.store.base import Reader, Row
from cutcard_verify.protocol.encoding import Json, format_time


async def balances_of(reader: Reader, player: str) -> dict[str, Balance]:
    rows = await reader.rows(f"SELECT currency, {BALANCE_COLUMNS} FROM balances WHERE player = ?", player)
    by_currency = {row["currency"]: row for row in rows}
    return {currency: Balance.from_row(by_currency.get(currency)) for currency in CURRENCIES}


async def balances_view(reader: Reader, player: str) -> Json:
    """The balances, and the place in the ledger that they stand at, from one statement."""
    rows = await reader.rows(
        f"SELECT currency, {BALANCE_COLUMNS}, (SELECT MAX(seq) FROM ledger WHERE player = ?) AS seq "
        "FROM balances WHERE player = ?",
        *(player, player),
    )
    by_currency = {row["currency"]: row for row in rows}
    return {
        "balances": {currency: Balance.from_row(by_currency.get(currency)).view() for currency in CURRENCIES},
        "ledger_cursor": str(rows[0]["seq"] if rows else 0),
    }


async def ledger_page(reader: Reader, player: str, after: str | None, limit: int) -> Json:
    start = read_cursor(after, "after", 0)
    rows = await reader.rows(
        "SELECT seq, currency, cause, subject, legs, available, held, withdraw_only, time FROM ledger "
        "WHERE player = ? AND seq > ? ORDER BY seq LIMIT ?",
        *(player, start, limit),
    )
    return {"entries": [_entry_view(row) for row in rows], "next": str(rows[-1]["seq"] if rows else start)}


def _entry_view(row: Row) -> Json:
    legs = orjson.loads(row["legs"])
    return {
        "id": str(row["seq"]),
        "time": format_time(row["time"]),
        "currency": row["currency"],
        "cause": row["cause"],
        "subject": row["subject"],
        "change": Balance(*(load_amount(legs.get(account, "0")) for account in PLAYER_ACCOUNTS)).view(),
        "balance": Balance.from_row(row).view(),
    }
