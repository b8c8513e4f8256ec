"""A player's view of the ledger."""

import orjson

from cutcard.base.money import CURRENCIES, load_amount
from cutcard.ledger.wallet import BALANCE_COLUMNS, PLAYER_ACCOUNTS, Balance
from cutcard.store.base import Reader, Row
from cutcard.store.paging import read_pair_cursor
from cutcard_verify.protocol.encoding import Json, format_time

_START = "0-0"


async def balances_of(reader: Reader, player: str) -> dict[str, Balance]:
    rows = await reader.rows(f"SELECT currency, {BALANCE_COLUMNS} FROM balances WHERE player = ?", player)
    by_currency = {row["currency"]: row for row in rows}
    return {currency: Balance.from_row(by_currency.get(currency)) for currency in CURRENCIES}


async def balances_view(reader: Reader, player: str) -> Json:
    """The balances, and the place in the ledger that they stand at, from one statement."""
    rows = await reader.rows(
        f"SELECT currency, {BALANCE_COLUMNS}, newest.seq, newest.time FROM balances, "
        "(SELECT seq, time FROM ledger WHERE player = ? ORDER BY seq DESC LIMIT 1) AS newest "
        "WHERE player = ?",
        *(player, player),
    )
    by_currency = {row["currency"]: row for row in rows}
    return {
        "balances": {currency: Balance.from_row(by_currency.get(currency)).view() for currency in CURRENCIES},
        "ledger_cursor": _entry_id(rows[0]) if rows else _START,
    }


async def ledger_page(reader: Reader, player: str, after: str | None, limit: int) -> Json:
    rows = await reader.rows(
        "SELECT seq, currency, cause, subject, legs, available, held, withdraw_only, time FROM ledger "
        "WHERE player = ? AND seq > ? ORDER BY seq LIMIT ?",
        *(player, await _last_read(reader, player, after or _START), limit),
    )
    following = _entry_id(rows[-1]) if rows else after or _START
    return {"entries": [_entry_view(row) for row in rows], "next": following}


def _entry_id(row: Row) -> str:
    """Also the cursor. A restored store uses a `seq` again, but never with the same time."""
    return f"{row['seq']}-{row['time']}"


async def _last_read(reader: Reader, player: str, cursor: str) -> int:
    """The cursor's entry or, where a restore has lost that, the last one that came before it."""
    seq, time = read_pair_cursor(cursor, "after")
    found: int | None = await reader.value(
        "SELECT seq FROM ledger WHERE player = ? AND seq <= ? AND time <= ? ORDER BY seq DESC LIMIT 1",
        *(player, seq, time),
    )
    return found or 0


def _entry_view(row: Row) -> Json:
    legs = orjson.loads(row["legs"])
    return {
        "id": _entry_id(row),
        "time": format_time(row["time"]),
        "currency": row["currency"],
        "cause": row["cause"],
        "subject": row["subject"],
        "change": Balance(*(load_amount(legs.get(account, "0")) for account in PLAYER_ACCOUNTS)).view(),
        "balance": Balance.from_row(row).view(),
    }
