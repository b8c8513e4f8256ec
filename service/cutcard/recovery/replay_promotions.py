"""Books lost prizes and claims of commission, in such a way that neither is paid again."""

from cutcard.base.money import load_amount
from cutcard.cashier.debts import post_reconciliation, prize_advance
from cutcard.cashier.deposits.deposits import require_room
from cutcard.ledger.wallet import open_wallet
from cutcard.promotions.referrals.commissions import Commission, accrue, pay_claim
from cutcard.recovery.lost_event import LostEvent
from cutcard.recovery.lost_money import Reconciling
from cutcard.store.references import resolve_reference
from cutcard_verify.protocol.encoding import COIN


async def prize_paid(books: Reconciling, event: LostEvent) -> None:
    """As an advance, since its period may be unknown here, or close again with the places changed.

    A player has one prize in a period, and a feed that spans an earlier restore may tell of it twice.
    """
    player, currency, period = event.text("player"), event.currency, event.text("period")
    wallet = await open_wallet(books.transaction, player, currency)
    paid = await books.transaction.rows(
        "SELECT amount FROM prizes WHERE player = ? AND period = ? AND paid IS NOT NULL", player, period
    )
    had = await prize_advance(wallet, period) + sum(load_amount(row["amount"]) for row in paid)
    lacking = max(0, event.amount("amount") - had)
    require_room(wallet, lacking)
    post_reconciliation(wallet, "promotions", lacking, period, books.now)


async def commission_claimed(books: Reconciling, event: LostEvent) -> None:
    """The store's rounds must have been counted. What the claim took beyond them accrued in lost ones."""
    player, currency, amount = event.text("player"), event.currency, event.amount("amount")
    claim, reference = event.own_id("claim", "clm"), event.text("reference")
    transaction = books.transaction
    reference = await resolve_reference(transaction, f"commission_claims:{player}", reference, is_replay=True)
    query = "SELECT 1 FROM commission_claims WHERE (player = ? AND reference = ?) OR id = ?"
    if not amount or await transaction.row(query, player, reference, claim):
        return
    require_room(await open_wallet(transaction, player, currency), amount)
    query = "SELECT * FROM commissions WHERE player = ? AND currency = ?"
    row = await transaction.row(query, player, currency)
    commission = Commission.from_row(row) if row else Commission(player, currency, 0, 0)
    await accrue(transaction, {(player, currency): max(0, amount * COIN - commission.balance)})
    await pay_claim(transaction, commission, claim, amount, reference, books.now)
