"""Who may take which step of a withdrawal, and when. A repeated step changes nothing."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from cutcard.base.errors import Code, RefusedError, UnavailableError
from cutcard.base.identifiers import new_id
from cutcard.base.money import require_whole_units
from cutcard.cashier.second_key.approvals import Act, FirstApproval, wait_for_second_key
from cutcard.cashier.withdrawals.addresses import is_same_address, network_of, read_address
from cutcard.cashier.withdrawals.approval import why_review
from cutcard.cashier.withdrawals.dead_ends import why_lost
from cutcard.cashier.withdrawals.events import WithdrawalState
from cutcard.cashier.withdrawals.screening import screen_withdrawal
from cutcard.cashier.withdrawals.signing import check_signed_withdrawal, signed_fee
from cutcard.cashier.withdrawals.withdrawal import (
    IS_OPEN,
    Withdrawal,
    find_withdrawal,
    hold,
    mark_approved,
    mark_claimed,
    mark_sent,
    release,
)
from cutcard.house.house import House
from cutcard.house.state import read_state, require_in_service, require_unfrozen
from cutcard.players.player import find_player, require_steady_keys
from cutcard.players.signatures import PlayerSigned
from cutcard.store.base import Reader, Transaction
from cutcard.store.references import reference_key, resolve_reference

MOST_OPEN_WITHDRAWALS = 1000


async def request_withdrawal(
    house: House,
    player: str,
    currency: str,
    amount: int,
    address: str,
    reference: str,
    signed: PlayerSigned | None = None,
    fee: int | None = None,
) -> Withdrawal:
    """A player who names no `fee`, here or in `signed`, takes the current one."""
    require_whole_units(amount, currency, "amount")
    network = network_of(currency, address, house.nets)
    async with house.transaction(player) as transaction:
        reference = await resolve_reference(transaction, f"withdrawals:{player}", reference)
        now = house.clock()
        new = Withdrawal(new_id("wdr"), player, currency, amount, address, network, reference, now, now)
        if signed and fee is None:
            fee = signed_fee(signed)
        new.signed, new.fee = signed, fee or 0
        key = (await find_player(transaction, player)).withdrawal_key
        earlier = await _by_reference(transaction, player, reference)
        # A repeat may be older than the account's keys.
        is_as_before = earlier and earlier.signing_key == new.signing_key
        check_signed_withdrawal(house.id, new, new.signing_key if is_as_before else key)
        if earlier:
            _require_same(earlier, new)
            return earlier
        terms = await screen_withdrawal(transaction, player, currency, amount, address, fee)
        new.fee = terms.fee
        await _require_room(transaction, player)
        if terms.auto_approve_up_to:
            new.review_reason = await why_review(transaction, terms, new)
        await hold(transaction, new)
        if terms.auto_approve_up_to and not new.review_reason:
            new.automatic = True
            mark_approved(transaction, new, now)
        return new


async def cancel_withdrawal(house: House, player: str, withdrawal_id: str) -> Withdrawal:
    async with _locked(house, withdrawal_id, player) as (transaction, withdrawal):
        if withdrawal.state is not WithdrawalState.CANCELLED:
            _require(withdrawal.is_unclaimed, withdrawal, "cancelled")
            # After a restore, one that seems unclaimed may have been paid since the backup.
            await require_unfrozen(transaction)
            await release(transaction, withdrawal, WithdrawalState.CANCELLED, None, house.clock())
        return withdrawal


async def approve_withdrawal(house: House, withdrawal_id: str) -> Withdrawal | FirstApproval:
    async with _locked(house, withdrawal_id) as (transaction, withdrawal):
        if withdrawal.approved is None:
            _require(withdrawal.state is WithdrawalState.PENDING, withdrawal, "approved")
            await _require_payable(transaction, withdrawal)
            act = Act("withdrawal", withdrawal.id, withdrawal.player, withdrawal.currency, withdrawal.amount)
            if waiting := await wait_for_second_key(house, transaction, act):
                return waiting
            mark_approved(transaction, withdrawal, house.clock())
        return withdrawal


async def reject_withdrawal(house: House, withdrawal_id: str, reason: str) -> Withdrawal:
    async with _locked(house, withdrawal_id) as (transaction, withdrawal):
        if (withdrawal.state, withdrawal.reason) != (WithdrawalState.REJECTED, reason):
            _require(withdrawal.is_unclaimed, withdrawal, "rejected")
            await release(transaction, withdrawal, WithdrawalState.REJECTED, reason, house.clock())
        return withdrawal


async def claim_withdrawal(house: House, withdrawal_id: str, payer: str) -> Withdrawal:
    async with _locked(house, withdrawal_id) as (transaction, withdrawal):
        if withdrawal.payer is None:
            _require(withdrawal.state is WithdrawalState.APPROVED, withdrawal, "claimed")
            await _require_payable(transaction, withdrawal)
            mark_claimed(transaction, withdrawal, payer, house.clock())
        _require_payer(withdrawal, payer)
        if withdrawal.is_open:
            # Even a repeat: the reply `claimed` tells a payer to pay, and it may have paid since the backup.
            await require_unfrozen(transaction)
    # Before the payer pays, so that no copy of the store without this claim can serve.
    if retired := await house.high_water.advance():
        raise UnavailableError(retired)
    return withdrawal


async def report_sent(house: House, withdrawal_id: str, payer: str, transaction_id: str) -> Withdrawal:
    async with _locked(house, withdrawal_id) as (transaction, withdrawal):
        _require_payer(withdrawal, payer)
        earlier = withdrawal.transaction_id
        if earlier is None or reference_key(earlier) != reference_key(transaction_id):
            _require(withdrawal.state is WithdrawalState.CLAIMED, withdrawal, "sent")
            await mark_sent(transaction, withdrawal, transaction_id, house.clock())
        return withdrawal


async def report_failed(house: House, withdrawal_id: str, payer: str, reason: str) -> Withdrawal:
    async with _locked(house, withdrawal_id) as (transaction, withdrawal):
        _require_payer(withdrawal, payer)
        if (withdrawal.state, withdrawal.reason) != (WithdrawalState.FAILED, reason):
            _require(withdrawal.state is WithdrawalState.CLAIMED, withdrawal, "failed")
            await release(transaction, withdrawal, WithdrawalState.FAILED, reason, house.clock())
        return withdrawal


@asynccontextmanager
async def _locked(
    house: House, withdrawal_id: str, owner: str | None = None
) -> AsyncIterator[tuple[Transaction, Withdrawal]]:
    player = (await find_withdrawal(house.store, withdrawal_id, owner)).player
    async with house.transaction(player) as transaction:
        await require_in_service(transaction)
        yield transaction, await find_withdrawal(transaction, withdrawal_id)


async def _by_reference(reader: Reader, player: str, reference: str) -> Withdrawal | None:
    row = await reader.row("SELECT * FROM withdrawals WHERE player = ? AND reference = ?", player, reference)
    return Withdrawal.from_row(row) if row else None


def _require_same(earlier: Withdrawal, new: Withdrawal) -> None:
    """The fee may differ: a client that tries again after a change of terms still means the same one."""
    is_same_sum = (earlier.currency, earlier.amount) == (new.currency, new.amount)
    if not (is_same_sum and is_same_address(earlier.address, new.address)):
        detail = "reference: it already names a withdrawal with another currency, amount or address."
        raise RefusedError(Code.CONFLICT, detail, "reference")


async def _require_payable(reader: Reader, withdrawal: Withdrawal) -> None:
    state = await read_state(reader)
    state.require_unfrozen()
    # The request may be older than the rule that refuses its address.
    if reason := why_lost(read_address(withdrawal.currency, withdrawal.address, state.nets)):
        raise RefusedError(Code.CONFLICT, f"Reject this withdrawal. Look at its address: {reason}.")
    if (await find_player(reader, withdrawal.player)).state == "suspended":
        detail = "This account is suspended. Its withdrawals wait until it is reinstated or closed."
        raise RefusedError(Code.ACCOUNT_RESTRICTED, detail)
    await require_steady_keys(reader, withdrawal.player)


async def _require_room(reader: Reader, player: str) -> None:
    count = await reader.value(f"SELECT COUNT(*) FROM withdrawals WHERE player = ? AND {IS_OPEN}", player)
    if count >= MOST_OPEN_WITHDRAWALS:
        detail = f"A player has at most {MOST_OPEN_WITHDRAWALS} withdrawals under way. Cancel one, or wait."
        raise RefusedError(Code.CONFLICT, detail)


def _require_payer(withdrawal: Withdrawal, payer: str) -> None:
    if withdrawal.payer != payer:
        claimant = "another payer" if withdrawal.payer else "nobody"
        detail = f"payer: this withdrawal is {withdrawal.state.value}, and {claimant} has claimed it."
        raise RefusedError(Code.CONFLICT, detail, "payer")


def _require(is_allowed: bool, withdrawal: Withdrawal, wanted: str) -> None:
    if is_allowed:
        return
    if withdrawal.state == wanted:
        raise RefusedError(Code.CONFLICT, f"This withdrawal is already {wanted}, with other details.")
    detail = f"This withdrawal is {withdrawal.state.value}, so it cannot be marked {wanted}."
    raise RefusedError(Code.CONFLICT, detail)
