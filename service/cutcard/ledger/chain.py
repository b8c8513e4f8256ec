"""Where a player's hash chain of entries stands, and the entries that lead there."""

from collections.abc import AsyncIterator

from cutcard.base.money import load_amount
from cutcard.ledger.balances import BALANCE_COLUMNS
from cutcard.store.base import Reader, Row
from cutcard.store.entry_hashes import entry_from_row
from cutcard_verify.money.entries import Figures, Position
from cutcard_verify.protocol.encoding import Json

FIGURE_COLUMNS = f"{BALANCE_COLUMNS}, balances.in_play, balances.debt"
HEAD_COLUMNS = (
    "(SELECT MAX(number) FROM ledger WHERE ledger.player = players.id) AS last_entry, "
    "(SELECT hash FROM ledger WHERE ledger.player = players.id ORDER BY number DESC LIMIT 1) AS last_hash"
)
"""For a query on `players`. Both are null for a player with no entry."""

_ENTRIES_AT_ONCE = 100


def figures_from_row(row: Row) -> Figures:
    return Figures._make([load_amount(row[account]) for account in Figures._fields])


def head_from_row(row: Row) -> tuple[int, str | None]:
    """The number and the hash of the player's last entry."""
    return (row["last_entry"], row["last_hash"].hex()) if row["last_entry"] else (0, None)


async def read_position(reader: Reader, player: str) -> Position:
    rows = await reader.rows(
        f"SELECT {HEAD_COLUMNS}, currency, {FIGURE_COLUMNS} FROM players "
        "LEFT JOIN balances ON balances.player = players.id WHERE players.id = ? ORDER BY currency",
        player,
    )
    number, head = head_from_row(rows[0])
    return Position(number, head, {row["currency"]: figures_from_row(row) for row in rows if row["currency"]})


async def entry_pages(
    reader: Reader, player: str, after: int, head: str | None, last: int
) -> AsyncIterator[list[Json]]:
    """The entries up to number `last` that follow number `after`, whose hash is `head`."""
    select = (
        "SELECT * FROM ledger WHERE player = ? AND number > ? AND number <= ? "
        f"ORDER BY number LIMIT {_ENTRIES_AT_ONCE}"
    )
    while rows := await reader.rows(select, player, after, last):
        page = []
        for row in rows:
            page.append(entry_from_row(row, head))
            after, head = row["number"], row["hash"].hex()
        yield page
