"""A player's view of the ledger."""

from cutcard.base.money import CURRENCIES
from cutcard.ledger.balances import BALANCE_COLUMNS, Balance
from cutcard.ledger.debts import debts_view, read_debts
from cutcard.ledger.entries import load_legs
from cutcard.ledger.shapes import Balances, LatestEntries, Ledger, LedgerEntry
from cutcard.store.base import Reader, Row
from cutcard.store.paging import ALL_TIME, Page, Span, Where, newest_first, read_pair_cursor
from cutcard_verify.protocol.encoding import format_time

_START = "0-0"


async def last_entry_number(reader: Reader, player: str) -> int:
    return await reader.value("SELECT MAX(number) FROM ledger WHERE player = ?", player) or 0


async def balances_view(reader: Reader, player: str) -> Balances:
    """The balances and the place in the ledger that they stand at come from one statement."""
    rows = await reader.rows(
        f"SELECT currency, {BALANCE_COLUMNS}, newest.seq, newest.time FROM balances, "
        "(SELECT seq, time FROM ledger WHERE player = ? ORDER BY number DESC LIMIT 1) AS newest "
        "WHERE player = ?",
        player,
        player,
    )
    by_currency = {row["currency"]: row for row in rows}
    return {
        "balances": {currency: Balance.from_row(by_currency.get(currency)).view() for currency in CURRENCIES},
        "ledger_cursor": _entry_id(rows[0]) if rows else _START,
        "debts": debts_view(await read_debts(reader, [player]), player),
    }


def entries_of(
    player: str, span: Span = ALL_TIME, currency: str | None = None, subject: str | None = None
) -> Where:
    # A subject has few entries, so the expression keeps the store from walking the player's index instead.
    owner = "player = ?" if subject is None else "player || '' = ?"
    return Where(currency=currency, subject=subject).add(owner, player).within(span)


async def ledger_page(
    reader: Reader, player: str, after: str | None, limit: int, only: Where | None = None
) -> Ledger:
    """`only` comes from `entries_of`."""
    where = only or entries_of(player)
    last_read = await _last_read(reader, player, after or _START)
    rows = await reader.rows(
        f"SELECT * FROM ledger WHERE number > ?{where.sql} ORDER BY number LIMIT ?",
        last_read,
        *where.arguments,
        limit,
    )
    following = _entry_id(rows[-1]) if rows else after or _START
    return {"entries": [_entry_view(row) for row in rows], "next": following}


async def latest_entries(reader: Reader, where: Where, page: Page) -> LatestEntries:
    select = f"SELECT * FROM ledger WHERE 1 = 1{where.sql}"
    rows, following = await newest_first(reader, select, *where.arguments, page=page, seq="number")
    return {"entries": [_entry_view(row) for row in rows], "next": following}


def _entry_id(row: Row) -> str:
    """Also the cursor. A restored store uses a `seq` again, but never with the same time."""
    return f"{row['seq']}-{row['time']}"


async def _last_read(reader: Reader, player: str, cursor: str) -> int:
    """The number of the cursor's entry or, where a restore has lost that, of the last one before it."""
    seq, time = read_pair_cursor(cursor, "after")
    if not seq:
        return 0
    select = "SELECT number FROM ledger WHERE player = ? AND time <= ? AND seq"
    return (
        await reader.value(f"{select} = ?", player, time, seq)
        or await reader.value(f"{select} < ? ORDER BY number DESC LIMIT 1", player, time, seq)
        or 0
    )


def _entry_view(row: Row) -> LedgerEntry:
    return {
        "id": _entry_id(row),
        "number": row["number"],
        "time": format_time(row["time"]),
        "currency": row["currency"],
        "cause": row["cause"],
        "subject": row["subject"],
        "reason": row["reason"],
        "change": Balance().after(load_legs(row["legs"])).view(),
        "balance": Balance.from_row(row).view(),
    }
