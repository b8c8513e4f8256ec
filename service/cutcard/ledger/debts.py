"""What players owe the house: all that the ledger has booked to `shortfall` for them, and not got back.

A debt arises where a round or a deposit is reversed after its money has gone, and where a restore finds that
more has left than the store can explain. Prizes and commission repay only the second kind, since after a
restore they may be paid a second time. The operator collects either kind with an adjustment.
"""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass

from cutcard.ledger.entries import load_legs
from cutcard.store.base import Reader
from cutcard_verify.protocol.encoding import format_amount

# Spelt as the partial index is, so that only the few entries with such a leg are read.
_SELECT = """SELECT player, currency, cause, legs FROM ledger WHERE legs LIKE '%"shortfall"%'"""


@dataclass(slots=True)
class Debt:
    total: int = 0
    from_restores: int = 0


Debts = defaultdict[tuple[str, str], Debt]
"""By player and currency."""


async def read_debts(reader: Reader, players: Collection[str] | None = None) -> Debts:
    """Of these players, or of everybody."""
    debts: Debts = defaultdict(Debt)
    condition = "" if players is None else f" AND player IN ({', '.join('?' * len(players)) or 'NULL'})"
    for row in await reader.rows(f"{_SELECT}{condition} ORDER BY player, number", *players or ()):
        debt, change = debts[row["player"], row["currency"]], -load_legs(row["legs"])["shortfall"]
        debt.total += change
        if row["cause"] == "restore-shortfall":
            debt.from_restores += change
        debt.from_restores = max(0, min(debt.from_restores, debt.total))
    return debts


async def debt_of(reader: Reader, player: str, currency: str) -> Debt:
    return (await read_debts(reader, [player]))[player, currency]


def debts_view(debts: Debts, player: str) -> dict[str, str]:
    return {
        currency: format_amount(debt.total)
        for (debtor, currency), debt in debts.items()
        if debtor == player and debt.total > 0
    }
