"""Adds a player's finished rounds to daily totals, each exactly once, so that a check reads a few rows.

The totals follow the player's ledger and reversals, whose order the player's lock fixes. Days that no
current period includes may be skipped.
"""

from collections import Counter
from collections.abc import Sequence

from cutcard.base.clock import DAY_MS
from cutcard.base.money import load_amount, load_amounts
from cutcard.house.house import House
from cutcard.ledger.statements import last_entry_number
from cutcard.players.protection.periods import earliest_day
from cutcard.store.base import Argument, Reader, Row, Transaction
from cutcard_verify.protocol.encoding import format_amount

BATCH = 500
_ROUND = "rounds.currency, rounds.bets, rounds.returns, rounds.ended"
_ENDINGS = (
    f"SELECT ledger.number, {_ROUND} FROM ledger JOIN rounds ON rounds.id = ledger.subject "
    "WHERE ledger.player = ? AND ledger.number > ? AND ledger.cause IN ('settlement', 'expiry') "
    "ORDER BY ledger.number LIMIT ?"
)
# Read apart from the ledger, where the reversal of a round that broke even leaves no entry.
_REVERSALS = (
    f"SELECT reversals.seq, {_ROUND} FROM reversals JOIN rounds ON rounds.id = reversals.round "
    "WHERE reversals.player = ? AND reversals.seq > ? ORDER BY reversals.seq LIMIT ?"
)


async def count_backlog(house: House, player: str) -> None:
    """In short transactions, so that a long history holds up nobody's bets."""
    # Straight on the store, since counting is not an operator's act.
    async with house.store.transaction(player) as transaction:
        await _skip_past_periods(transaction, player, house.clock())
    has_more = True
    while has_more:
        async with house.store.transaction(player) as transaction:
            has_more = await _count_batch(transaction, player)


async def count_play(transaction: Transaction, player: str) -> None:
    while await _count_batch(transaction, player):
        pass


async def _count_batch(transaction: Transaction, player: str) -> bool:
    """Returns whether there may be more."""
    entry_number, reversal_seq = await _place(transaction, player)
    endings = await transaction.rows(_ENDINGS, player, entry_number, BATCH)
    reversals = await transaction.rows(_REVERSALS, player, reversal_seq, BATCH)
    if endings or reversals:
        await _add(transaction, player, endings, 1)
        await _add(transaction, player, reversals, -1)
        entry_number = endings[-1]["number"] if endings else entry_number
        _save_place(transaction, player, entry_number, reversals[-1]["seq"] if reversals else reversal_seq)
    return BATCH in (len(endings), len(reversals))


async def _add(transaction: Transaction, player: str, rounds: Sequence[Row], sign: int) -> None:
    staked, returned = Counter[tuple[str, int]](), Counter[tuple[str, int]]()
    for row in rounds:
        day = row["currency"], row["ended"] // DAY_MS
        staked[day] += sign * sum(load_amounts(row["bets"]).values())
        returned[day] += sign * sum(load_amounts(row["returns"]).values())
    for day in staked:
        await add_to_day(transaction, player, *day, staked[day], returned[day])


async def add_to_day(
    transaction: Transaction, player: str, currency: str, day: int, staked: int, returned: int
) -> None:
    """Also for a round that a restore lost, which the store cannot count for itself."""
    query = "SELECT staked, returned FROM play_days WHERE player = ? AND currency = ? AND day = ?"
    if before := await transaction.row(query, player, currency, day):
        staked += load_amount(before["staked"])
        returned += load_amount(before["returned"])
    key: dict[str, Argument] = {"player": player, "currency": currency, "day": day}
    transaction.upsert("play_days", key, staked=format_amount(staked), returned=format_amount(returned))


async def _skip_past_periods(transaction: Transaction, player: str, now: int) -> None:
    """Bisects the ledger, which has no index by time. A spare day allows for clocks that disagree."""
    needed_from = (earliest_day(now) - 1) * DAY_MS
    counted, reversal_seq = await _place(transaction, player)
    low, high = counted, await last_entry_number(transaction, player)
    while low < high:
        middle = (low + high + 1) // 2
        time = await transaction.value(
            "SELECT time FROM ledger WHERE player = ? AND number = ?", player, middle
        )
        low, high = (middle, high) if time < needed_from else (low, middle - 1)
    if low != counted:
        _save_place(transaction, player, low, reversal_seq)


async def _place(reader: Reader, player: str) -> tuple[int, int]:
    row = await reader.row("SELECT entry_number, reversal_seq FROM play_counted WHERE player = ?", player)
    return (row["entry_number"], row["reversal_seq"]) if row else (0, 0)


def _save_place(transaction: Transaction, player: str, entry_number: int, reversal_seq: int) -> None:
    transaction.upsert(
        "play_counted", {"player": player}, entry_number=entry_number, reversal_seq=reversal_seq
    )
