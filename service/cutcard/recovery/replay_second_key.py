"""Does again what lost events say of the second key's amounts, and of what waited for it."""

from typing import get_args

from cutcard.cashier.second_key.amounts import save_amount
from cutcard.cashier.second_key.approvals import (
    Act,
    FirstApproval,
    find_waiting,
    mark_dismissed,
    record_approval,
)
from cutcard.cashier.second_key.events import ActKind
from cutcard.recovery.lost_event import LostEvent
from cutcard.recovery.reconciler import Reconciler
from cutcard.store.references import resolve_reference


async def amount_set(reconciler: Reconciler, event: LostEvent) -> None:
    """One that was set later stands, whether by hand since the restore or by an event replayed earlier."""
    above = None if event.read("above", lambda value: value is None) else event.amount("above")
    query = "SELECT 1 FROM second_key_amounts WHERE currency = ? AND time > ?"
    if not await reconciler.transaction.row(query, event.currency, event.time):
        save_amount(reconciler.transaction, event.currency, above, event.time)


async def approval_changed(reconciler: Reconciler, event: LostEvent) -> None:
    """Both events hold the whole approval, so they may come in either order."""
    transaction, lost = reconciler.transaction, await _approval(reconciler, event)
    is_dismissal = event.type == "second_key.dismissed"
    stored = await transaction.row("SELECT dismissed FROM first_approvals WHERE id = ?", lost.id)
    # One that has been asked for again since the restore stands in its place.
    if stored is None and (is_dismissal or not await find_waiting(transaction, lost.act)):
        record_approval(transaction, lost)
    if is_dismissal and not (stored and stored["dismissed"]):
        mark_dismissed(transaction, lost, reconciler.now)


async def _approval(reconciler: Reconciler, event: LostEvent) -> FirstApproval:
    kind, subject = event.choice("kind", get_args(ActKind)), event.text("subject")
    if kind != "withdrawal":
        subject = await resolve_reference(reconciler.transaction, f"{kind}s", subject, is_replay=True)
    amount, reason = event.positive_amount("amount"), event.optional_text("reason")
    act = Act(kind, subject, event.text("player"), event.currency, amount, reason)
    return FirstApproval(event.own_id("approval", "apr"), act, event.text("first_key"), event.time)


HANDLERS = {
    "second_key.set": amount_set,
    "second_key.requested": approval_changed,
    "second_key.dismissed": approval_changed,
}
