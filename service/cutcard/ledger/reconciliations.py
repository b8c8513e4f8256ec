"""Money that a restore has advanced to a player, and its repayment. Callers hold the player's lock.

After a restore, a prize or commission that was paid since the backup may fall due again. Each first repays
what the player has already had, so that nobody is paid twice.
"""

from typing import Literal

from cutcard.base.identifiers import new_id
from cutcard.base.money import load_amount
from cutcard.ledger.debts import debt_of
from cutcard.ledger.entries import Origin, PlayerAccount
from cutcard.ledger.events import RECONCILED, ReconciledData
from cutcard.ledger.wallet import Wallet
from cutcard_verify.protocol.encoding import format_amount

Source = Literal["shortfall", "promotions"]


def post_reconciliation(
    wallet: Wallet, source: Source, change: int, behind: str, now: int, into: PlayerAccount = "available"
) -> None:
    """An advance or, where `change` is below zero, a repayment. `behind` is the id of what led to it."""
    if change:
        origin = Origin(
            "restore-shortfall" if source == "shortfall" else "restored-prize", new_id("rec"), now
        )
        wallet.post(origin, {into: change, source: -change})
        record_reconciliation(wallet, origin, source, change, behind)


def record_reconciliation(
    wallet: Wallet, origin: Origin, source: Source, change: int, behind: str, is_replayed: bool = False
) -> None:
    data: ReconciledData = {
        "reconciliation": origin.subject,
        "player": wallet.player,
        "currency": wallet.currency,
        "account": source,
        "change": format_amount(change),
        "origin": behind,
    }
    columns = "id, player, currency, account, change, origin, time, is_replayed, epoch"
    insert = f"INSERT INTO reconciliations ({columns}) VALUES ({'?, ' * 8}(SELECT epoch FROM house))"
    wallet.transaction.write(insert, *map(str, data.values()), origin.time, int(is_replayed))
    RECONCILED.record(wallet.transaction, origin.time, data)


async def prize_advance(wallet: Wallet, period: str) -> int:
    """What a replay has credited for this race or giveaway, and no prize of it has yet been set against."""
    rows = await wallet.transaction.rows(
        "SELECT change FROM reconciliations "
        "WHERE player = ? AND currency = ? AND account = 'promotions' AND origin = ?",
        wallet.player,
        wallet.currency,
        period,
    )
    return sum(load_amount(row["change"]) for row in rows)


async def repay_advance(wallet: Wallet, prize: int, period: str, now: int) -> int:
    """Out of a `prize` that has just been credited. Returns how much of it that took."""
    repaid = min(prize, await prize_advance(wallet, period))
    post_reconciliation(wallet, "promotions", -repaid, period, now)
    return repaid


async def repay_shortfall(wallet: Wallet, amount: int, origin: str, now: int) -> None:
    """Out of an `amount` that has just been credited."""
    debt = await debt_of(wallet.transaction, wallet.player, wallet.currency)
    post_reconciliation(wallet, "shortfall", -min(amount, debt.from_restores), origin, now)
