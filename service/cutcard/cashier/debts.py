"""Money that reconciliation moved, and what a player owes of it. Callers hold the player's lock.

After a restore, prizes and commission that were paid since the backup fall due again. Each first repays what
the player has already had, so that nobody is paid twice.
"""

from cutcard.base.identifiers import new_id
from cutcard.base.money import load_amount
from cutcard.events.record import record_event
from cutcard.ledger.wallet import Wallet
from cutcard_verify.protocol.encoding import format_amount

_CAUSES = {
    "shortfall": "restore-shortfall",
    "promotions": "restored-prize",
    "house": "restored-round",
    "charity": "restored-round",
}
_CHANGES = "SELECT change FROM reconciliations WHERE player = ? AND currency = ?"


def post_reconciliation(
    wallet: Wallet, account: str, change: int, origin: str, now: int, of_withdraw_only: int = 0
) -> None:
    if not change:
        return
    subject = new_id("rec")
    legs = {"available": change - of_withdraw_only, "withdraw_only": of_withdraw_only, account: -change}
    wallet.post(_CAUSES[account], subject, now, **legs)
    facts = {"player": wallet.player, "currency": wallet.currency, "account": account}
    facts |= {"change": format_amount(change), "origin": origin}
    wallet.transaction.write(
        "INSERT INTO reconciliations (id, epoch, time, player, currency, account, change, origin) "
        "VALUES (?, (SELECT epoch FROM house), ?, ?, ?, ?, ?, ?)",
        *(subject, now),
        *facts.values(),
    )
    record_event(wallet.transaction, "balance.reconciled", now, {"reconciliation": subject, **facts})


async def prize_advance(wallet: Wallet, period: str) -> int:
    """What a replay has credited for this race or giveaway, and no prize of it has yet been set against."""
    return await _sum(wallet, "account = 'promotions' AND origin = ?", period)


async def repay_from_prize(wallet: Wallet, amount: int, prize: str, period: str, now: int) -> None:
    """Out of an `amount` that has just been credited."""
    repaid = min(amount, await prize_advance(wallet, period))
    post_reconciliation(wallet, "promotions", -repaid, period, now)
    await repay_shortfall(wallet, amount - repaid, prize, now)


async def repay_shortfall(wallet: Wallet, amount: int, origin: str, now: int) -> None:
    """Out of an `amount` that has just been credited."""
    repaid = min(amount, await _sum(wallet, "account = 'shortfall'"))
    post_reconciliation(wallet, "shortfall", -repaid, origin, now)


async def _sum(wallet: Wallet, condition: str, *arguments: str) -> int:
    query = f"{_CHANGES} AND {condition}"
    rows = await wallet.transaction.rows(query, wallet.player, wallet.currency, *arguments)
    return sum(load_amount(row["change"]) for row in rows)
