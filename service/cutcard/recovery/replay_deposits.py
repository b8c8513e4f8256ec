"""Does again what lost events say of deposits, the payments behind them, and deposit addresses."""

from cutcard.base.errors import Code, RefusedError
from cutcard.cashier.deposits import deposits
from cutcard.cashier.deposits.deposits import Deposit
from cutcard.ledger.entries import Legs, Origin
from cutcard.recovery.lost_event import LostEvent
from cutcard.recovery.reconciler import Reconciler
from cutcard_verify.protocol.encoding import format_amount


async def deposit_credited(reconciler: Reconciler, event: LostEvent) -> None:
    lost, stored = await _deposits(reconciler, event)
    origin = Origin("deposit", (stored or lost).id, reconciler.now)
    if await reconciler.book(event, origin, {"cashier": -lost.amount}, lost.accounts[0]) is None:
        return
    if stored:
        reconciler.transaction.update("deposits", stored.id, withdraw_only=int(lost.withdraw_only))
    else:
        deposits.record_credit(reconciler.transaction, lost)


async def deposit_reversed(reconciler: Reconciler, event: LostEvent) -> None:
    lost, stored = await _deposits(reconciler, event)
    if stored is None:
        await deposits.credit(reconciler.transaction, stored := lost)
    reason, shortfall = event.text("reason"), event.amount("shortfall")
    origin = Origin("deposit-reversal", stored.id, reconciler.now, reason)
    stated: Legs = {"cashier": lost.amount, "shortfall": -shortfall}
    if await reconciler.book(event, origin, stated, *lost.accounts) is None:
        return
    if stored.state == "reversed":
        reconciler.transaction.update("deposits", stored.id, shortfall=format_amount(shortfall))
    else:
        deposits.record_reversal(reconciler.transaction, stored, reason, shortfall, reconciler.now)


async def _deposits(reconciler: Reconciler, event: LostEvent) -> tuple[Deposit, Deposit | None]:
    """As the event has it, and as the store has it."""
    lost = Deposit(
        event.own_id("deposit", "dep"),
        event.text("player"),
        event.currency,
        event.positive_amount("amount"),
        await event.reference(reconciler.transaction, "deposits"),
        "credited",
        event.time,
        event.choice("withdraw_only", (False, True)),
    )
    query = "SELECT * FROM deposits WHERE reference = ? OR id = ?"
    if not (row := await reconciler.transaction.row(query, lost.reference, lost.id)):
        return lost, None
    stored = Deposit.from_row(row)
    if (stored.player, stored.currency, stored.amount) != (lost.player, lost.currency, lost.amount):
        raise RefusedError(Code.CONFLICT, f"{stored.id} has this reference, with another player or amount.")
    return lost, stored


HANDLERS = {
    "deposit.credited": deposit_credited,
    "deposit.reversed": deposit_reversed,
}
