"""Does again what lost events say of deposits, the payments behind them, and deposit addresses."""

import re
from typing import get_args

from cutcard.base.errors import Code, RefusedError
from cutcard.cashier.deposit_addresses.addresses import StockedAddress, assign, find_or_add, set_aside
from cutcard.cashier.deposits import deposits
from cutcard.cashier.deposits.deposits import Deposit
from cutcard.cashier.payments.crediting import Credits
from cutcard.cashier.payments.events import PaymentStatus
from cutcard.cashier.payments.payment import (
    KEY_PATTERN,
    Output,
    read_payment,
    record_change,
    save_output,
    stored_payment,
)
from cutcard.cashier.withdrawals.addresses import NETWORKS_BY_NAME, require_network, usual_spelling
from cutcard.ledger.entries import Legs, Origin
from cutcard.recovery.lost_event import LostEvent
from cutcard.recovery.reconciler import Reconciler
from cutcard_verify.protocol.encoding import format_amount


async def deposit_credited(reconciler: Reconciler, event: LostEvent) -> None:
    lost, stored = await _deposits(reconciler, event)
    deposit = stored or lost
    origin = Origin("deposit", deposit.id, reconciler.now, reference=deposit.reference)
    stated: Legs = {"cashier": -lost.amount, "shortfall": lost.repaid}
    if await reconciler.book(event, origin, stated, lost.accounts[0]) is None:
        return
    if stored:
        reconciler.transaction.update(
            "deposits", stored.id, withdraw_only=int(lost.withdraw_only), repaid=format_amount(lost.repaid)
        )
    else:
        deposits.record_credit(reconciler.transaction, lost)


async def deposit_reversed(reconciler: Reconciler, event: LostEvent) -> None:
    lost, stored = await _deposits(reconciler, event)
    if stored is None:
        await deposits.credit(reconciler.transaction, stored := lost, reconciler.now)
    reason, shortfall = event.text("reason"), event.amount("shortfall")
    origin = Origin("deposit-reversal", stored.id, reconciler.now, reason, reference=stored.reference)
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
    lost.repaid = event.amount("repaid") if "repaid" in event.data else 0
    if lost.repaid > lost.amount:
        raise RefusedError(Code.INVALID_REQUEST, "data.repaid is more than the deposit's amount.")
    query = "SELECT * FROM deposits WHERE reference = ? OR id = ?"
    if not (row := await reconciler.transaction.row(query, lost.reference, lost.id)):
        return lost, None
    stored = Deposit.from_row(row)
    if (stored.player, stored.currency, stored.amount) != (lost.player, lost.currency, lost.amount):
        raise RefusedError(Code.CONFLICT, f"{stored.id} has this reference, with another player or amount.")
    return lost, stored


async def address_assigned(reconciler: Reconciler, event: LostEvent) -> None:
    await _address(reconciler, event, event.text("player"))


async def payment_changed(reconciler: Reconciler, event: LostEvent) -> None:
    """Moves no money: the events of its deposits do that."""
    transaction = reconciler.transaction
    address = await _address(reconciler, event, event.optional_text("player"))
    require_network(event.currency, address["network"], "data.network")
    lost = Output(
        key=event.read("key", _read_key),
        network=address["network"],
        address=address["address"],
        currency=event.currency,
        amount=event.positive_amount("amount"),
        transaction_id=event.text("transaction_id"),
        status=event.choice("status", get_args(PaymentStatus)),
        confirmations=event.read("confirmations", _read_count),
    )
    before = await stored_payment(transaction, lost)
    # The events may come in any order, and a report since the restore is later than all of them.
    is_latest = before is None or (before.frozen_epoch != reconciler.epoch and event.time >= before.updated)
    if is_latest:
        save_output(transaction, lost, before is None, event.time)
    if event.optional_text("deposit"):
        credits = await Credits.read(transaction, await read_payment(transaction, lost.id))
        credits.link(transaction)
    if is_latest:
        await record_change(transaction, lost.id, None, event.time)


async def _address(reconciler: Reconciler, event: LostEvent, player: str | None) -> StockedAddress:
    network = event.choice("network", NETWORKS_BY_NAME)
    address = usual_spelling(network, event.text("address"), reconciler.house.nets, "data.address")
    stocked = await find_or_add(reconciler.transaction, network, address)
    if player:
        assign(reconciler.transaction, stocked, player, reconciler.now, "data.player")
    else:
        set_aside(reconciler.transaction, stocked)
    return stocked


def _read_key(key: str) -> str:
    if not re.fullmatch(KEY_PATTERN, key):
        raise ValueError
    return key


def _read_count(count: object) -> int:
    if type(count) is not int or not 0 <= count < 2**53:
        raise ValueError
    return count


HANDLERS = {
    "deposit_address.assigned": address_assigned,
    "payment.changed": payment_changed,
    "deposit.credited": deposit_credited,
    "deposit.reversed": deposit_reversed,
}
