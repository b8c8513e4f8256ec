"""Does again what lost events say of money. What the operator has already put right is left alone."""

from cutcard.base.clock import DAY_MS
from cutcard.base.errors import Code, RefusedError
from cutcard.cashier.adjustments import adjustments
from cutcard.cashier.deposits import deposits
from cutcard.cashier.withdrawals.addresses import network_of
from cutcard.cashier.withdrawals.withdrawal import (
    Withdrawal,
    WithdrawalState,
    hold,
    mark_approved,
    mark_claimed,
    release,
)
from cutcard.players.protection.counting import add_to_day
from cutcard.recovery.lost_event import LostEvent
from cutcard.recovery.lost_money import Reconciling
from cutcard.store.references import resolve_reference


async def round_ended(books: Reconciling, event: LostEvent) -> None:
    """The round itself is gone, and its proof is with the player. Its result is booked and counted."""
    player, currency, round_id = event.text("player"), event.currency, event.text("round")
    staked, returned, ended, forgone = event.amount("staked"), event.amount("returned"), event.time, 0
    if event.type == "round.reversed":
        staked, returned, ended = -staked, -returned, event.moment("settled")
        forgone = event.amount("shortfall")
    await add_to_day(books.transaction, player, currency, ended // DAY_MS, staked, returned)
    won = returned - staked + forgone
    charity = event.amount("charity") if event.type == "round.expired" else 0
    await books.book_result(player, currency, won + charity, round_id)
    await books.book_result(player, currency, -charity, round_id, to="charity")


async def deposit_changed(books: Reconciling, event: LostEvent) -> None:
    told = deposits.Deposit(
        event.own_id("deposit", "dep"),
        event.text("player"),
        event.currency,
        event.amount("amount"),
        await _reference(books, event, "deposits"),
        "credited",
        event.time,
        event.choice("withdraw_only", (False, True)),
    )
    row = await books.transaction.row(
        "SELECT * FROM deposits WHERE reference = ? OR id = ?", told.reference, told.id
    )
    known = deposits.Deposit.from_row(row) if row else told
    if (known.player, known.currency, known.amount) != (told.player, told.currency, told.amount):
        raise RefusedError(Code.CONFLICT, f"{known.id} has this reference, with another player or amount.")
    if row is None:
        await deposits.credit(books.transaction, told)
    if event.type == "deposit.reversed" and known.state == "credited":
        await deposits.reverse(books.transaction, known, event.text("reason"), books.now)


async def balance_adjusted(books: Reconciling, event: LostEvent) -> None:
    sign = -1 if event.choice("direction", ("credit", "debit")) == "debit" else 1
    told = adjustments.Adjustment(
        event.own_id("adjustment", "adj"),
        event.text("player"),
        event.currency,
        sign * event.amount("amount"),
        event.text("reason"),
        await _reference(books, event, "adjustments"),
        books.now,
    )
    query = "SELECT 1 FROM adjustments WHERE reference = ? OR id = ?"
    if told.change and await books.transaction.row(query, told.reference, told.id) is None:
        await books.cover(told.player, told.currency, -told.change, told.id)
        await adjustments.adjust(books.transaction, told)


async def withdrawal_changed(books: Reconciling, event: LostEvent) -> None:
    """Every such event holds the whole withdrawal, so one that is missing or late does no harm."""
    address = event.text("address")
    told = Withdrawal(
        event.own_id("withdrawal", "wdr"),
        event.text("player"),
        event.currency,
        event.amount("amount"),
        address,
        network_of(event.currency, address),
        await _reference(books, event, f"withdrawals:{event.text('player')}"),
        event.time,
        books.now,
    )
    step = event.type.removeprefix("withdrawal.")
    if step == "sent":
        await books.record_payment(told, event.text("payer"), event.text("transaction_id"))
        return
    withdrawal = await books.known_withdrawal(told)
    if withdrawal is None:
        await hold(books.transaction, withdrawal := told)
    if step == "approved" and withdrawal.state is WithdrawalState.PENDING:
        mark_approved(books.transaction, withdrawal, books.now)
    elif step == "claimed" and withdrawal.is_unclaimed:
        withdrawal.approved = withdrawal.approved or books.now
        mark_claimed(books.transaction, withdrawal, event.text("payer"), books.now)
    elif step in ("rejected", "cancelled", "failed") and withdrawal.is_open:
        reason = event.optional_text("reason")
        await release(books.transaction, withdrawal, WithdrawalState(step), reason, books.now)


async def _reference(books: Reconciling, event: LostEvent, scope: str) -> str:
    return await resolve_reference(books.transaction, scope, event.text("reference"), is_replay=True)
