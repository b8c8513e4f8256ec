"""Does again what lost events say of withdrawals, of their terms, and of corrections to a balance."""

from dataclasses import replace
from typing import get_args

from pydantic import ValidationError

from cutcard.base.errors import Code, RefusedError
from cutcard.cashier.adjustments.adjustments import Adjustment, record_adjustment
from cutcard.cashier.terms.changes import CurrencyTermsRequest, save_terms
from cutcard.cashier.terms.terms import read_terms
from cutcard.cashier.withdrawals.addresses import network_of, require_network
from cutcard.cashier.withdrawals.events import ReviewReason, WithdrawalState
from cutcard.cashier.withdrawals.signing import check_signed_withdrawal
from cutcard.cashier.withdrawals.withdrawal import (
    RECORDED_BY_HAND,
    Withdrawal,
    mark_approved,
    mark_claimed,
    record_request,
    release,
)
from cutcard.ledger.debts import debt_of
from cutcard.ledger.entries import Origin
from cutcard.ledger.reconciliations import record_reconciliation
from cutcard.players.signatures import read_signed
from cutcard.recovery.lost_entries import SPENDING_ACCOUNTS
from cutcard.recovery.lost_event import LostEvent
from cutcard.recovery.reconciler import DISPLACED, Reconciler, require_payout
from cutcard_verify.protocol.encoding import format_amount

_RELEASES = ("rejected", "cancelled", "failed")


async def balance_adjusted(reconciler: Reconciler, event: LostEvent) -> None:
    transaction = reconciler.transaction
    sign = -1 if event.choice("direction", ("credit", "debit")) == "debit" else 1
    lost = Adjustment(
        event.own_id("adjustment", "adj"),
        event.text("player"),
        event.currency,
        sign * event.positive_amount("amount"),
        event.text("reason"),
        await event.reference(transaction, "adjustments"),
        event.time,
        bool(event.choice("repays_debt", (None, False, True))),
    )
    row = await transaction.row(
        "SELECT * FROM adjustments WHERE reference = ? OR id = ?", lost.reference, lost.id
    )
    stored = Adjustment.from_row(row) if row else lost
    if replace(stored, id=lost.id, reason=lost.reason, time=lost.time) != lost:
        raise RefusedError(Code.CONFLICT, f"{stored.id} has this reference, with another player or amount.")
    if lost.repays_debt and row is None:
        require_debt(-lost.change, (await debt_of(transaction, lost.player, lost.currency)).total)
    origin = Origin("adjustment", stored.id, reconciler.now, lost.reason)
    await reconciler.book(event, origin, {lost.other_side: -lost.change}, *SPENDING_ACCOUNTS)
    if row is None:
        record_adjustment(transaction, lost)


async def withdrawal_requested(reconciler: Reconciler, event: LostEvent) -> None:
    lost = await _withdrawal(reconciler, event)
    stored = await reconciler.stored_withdrawal(lost)
    if stored and stored.state in _RELEASES:
        return
    origin = Origin("withdrawal", (stored or lost).id, reconciler.now)
    if legs := await reconciler.book(event, origin, {"held": lost.amount}, "withdraw_only", "available"):
        lost.from_withdraw_only = -legs.get("withdraw_only", 0)
        if stored:
            part = format_amount(lost.from_withdraw_only)
            reconciler.transaction.update("withdrawals", stored.id, from_withdraw_only=part)
        else:
            record_request(reconciler.transaction, lost)


async def withdrawal_moved(reconciler: Reconciler, event: LostEvent) -> None:
    """Every such event holds the whole withdrawal, so one that is missing or late does no harm."""
    transaction, now = reconciler.transaction, reconciler.now
    lost, step = await _withdrawal(reconciler, event), event.type.removeprefix("withdrawal.")
    if step == "sent":
        payer = event.text("payer")
        is_fee_known = payer != RECORDED_BY_HAND
        await reconciler.record_payment(lost, payer, event.text("transaction_id"), is_fee_known)
        return
    withdrawal = await reconciler.stored_withdrawal(lost)
    if withdrawal is None:
        await reconciler.hold(withdrawal := lost)
    withdrawal.automatic |= lost.automatic
    if step == "approved" and withdrawal.state is WithdrawalState.PENDING:
        mark_approved(transaction, withdrawal, now)
    elif step == "claimed" and withdrawal.payer is None and withdrawal.state is not WithdrawalState.FAILED:
        if not withdrawal.is_open:
            # It was released by hand since the restore, but its payer has been told to pay.
            await reconciler.reopen(withdrawal)
        withdrawal.approved = withdrawal.approved or now
        mark_claimed(transaction, withdrawal, event.text("payer"), now)
    elif step in _RELEASES and withdrawal.is_open:
        await release(transaction, withdrawal, WithdrawalState(step), event.optional_text("reason"), now)
    elif step == "reopened" and withdrawal.reason == DISPLACED:
        await reconciler.reopen(withdrawal)


async def terms_set(reconciler: Reconciler, event: LostEvent) -> None:
    """A term that was set later stands, whether by hand since the restore or by an event replayed earlier."""
    transaction = reconciler.transaction
    given = event.read("given", lambda names: {name: event.data[name] for name in names})
    if given.get("instructions", "") is None:
        given["instructions"] = ""
    try:
        request = CurrencyTermsRequest.model_validate({**given, "currency": event.currency})
    except ValidationError:
        raise RefusedError(Code.INVALID_REQUEST, "data: these terms are not as the feed gave them.") from None
    network, changes = event.text("network"), request.checked_changes()
    require_network(request.currency, network)
    query = "SELECT name FROM currency_terms WHERE currency = ? AND network = ? AND time > ?"
    for (name,) in await transaction.rows(query, request.currency, network, event.time):
        changes.pop(name, None)
    if changes:
        terms = replace(await read_terms(transaction, request.currency, network), **changes)
        save_terms(transaction, terms, list(changes), event.time)


async def balance_reconciled(reconciler: Reconciler, event: LostEvent) -> None:
    """What an earlier restore covered or recovered. Its rounds and prizes come with their own events."""
    subject, wallet = event.own_id("reconciliation", "rec"), await reconciler.wallet(event)
    is_stored = await reconciler.transaction.row("SELECT 1 FROM reconciliations WHERE id = ?", subject)
    if event.text("account") != "shortfall" or is_stored:
        return
    change = event.signed_amount("change")
    require_debt(
        -change, (await debt_of(reconciler.transaction, wallet.player, wallet.currency)).from_restores
    )
    origin = Origin("restore-shortfall", subject, reconciler.now)
    await reconciler.book(event, origin, {"shortfall": -change}, *SPENDING_ACCOUNTS)
    record_reconciliation(wallet, origin, "shortfall", change, event.text("origin"), is_replayed=True)


def require_debt(repaid: int, owed: int) -> None:
    if repaid > owed:
        detail = "It repays a debt that this store lacks. Replay what made it first."
        raise RefusedError(Code.CONFLICT, detail)


async def _withdrawal(reconciler: Reconciler, event: LostEvent) -> Withdrawal:
    player, address = event.text("player"), event.text("address")
    lost = Withdrawal(
        event.own_id("withdrawal", "wdr"),
        player,
        event.currency,
        event.positive_amount("amount"),
        address,
        network_of(event.currency, address, reconciler.house.nets),
        await event.reference(reconciler.transaction, f"withdrawals:{player}"),
        event.time,
        reconciler.now,
        signed=event.read("signed", read_signed) if event.data.get("signed") else None,
    )
    # Events from before there were fees and automatic approval lack these.
    lost.fee = event.amount("fee") if "fee" in event.data else 0
    lost.automatic = bool(event.choice("automatic", (None, False, True)))
    lost.review_reason = event.choice("review_reason", (None, *get_args(ReviewReason)))
    require_payout(lost)
    check_signed_withdrawal(reconciler.house.id, lost, lost.signing_key)
    return lost


HANDLERS = {
    "balance.adjusted": balance_adjusted,
    "balance.reconciled": balance_reconciled,
    "currency_terms.set": terms_set,
    "withdrawal.requested": withdrawal_requested,
    **{
        f"withdrawal.{step}": withdrawal_moved
        for step in ("approved", "claimed", "sent", "reopened", *_RELEASES)
    },
}
