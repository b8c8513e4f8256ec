"""Takes a report of how a payment stands on its chain, and does all that follows in one transaction."""

from dataclasses import replace

from cutcard.base.clock import MINUTE_MS
from cutcard.base.errors import Code, RefusedError
from cutcard.base.money import require_whole_units
from cutcard.cashier.deposit_addresses.addresses import StockedAddress, find_address, set_aside, stock_lock
from cutcard.cashier.deposits.deposits import reference_lock
from cutcard.cashier.payments.crediting import Credits, settle
from cutcard.cashier.payments.payment import (
    Output,
    Payment,
    read_payment,
    record_change,
    save_output,
    stored_payment,
)
from cutcard.cashier.withdrawals.addresses import require_network, usual_spelling
from cutcard.house.house import House
from cutcard.house.state import read_state
from cutcard.store.base import Reader, Transaction

# A reporter's clock that once leapt ahead must not shut out its later reports for longer than this.
_MOST_AHEAD_MS = 10 * MINUTE_MS


async def report_payment(house: House, output: Output, observed: int | None) -> Payment:
    require_network(output.currency, output.network)
    require_whole_units(output.amount, output.currency, "amount")
    output = replace(output, address=usual_spelling(output.network, output.address, house.nets))
    # Twice at most, since an address gets an owner only once.
    while True:
        owner = (await _paid_address(house.store, output))["player"]
        async with house.transaction(
            owner or stock_lock(output.network), reference_lock(output.key)
        ) as transaction:
            address = await _paid_address(transaction, output)
            if address["player"] == owner:
                # Whoever paid a spare has seen it, and their coins must not go to the next player who asks.
                set_aside(transaction, address)
                return await _take_report(transaction, output, observed, house.clock())


async def _paid_address(reader: Reader, output: Output) -> StockedAddress:
    if address := await find_address(reader, output.network, output.address):
        return address
    detail = "address: it is not one of this house's deposit addresses. Stock it first."
    raise RefusedError(Code.CONFLICT, detail, "address")


async def _take_report(transaction: Transaction, output: Output, observed: int | None, now: int) -> Payment:
    state = await read_state(transaction)
    before = await stored_payment(transaction, output)
    if before and observed is not None and observed < before.observed:
        raise RefusedError(
            Code.CONFLICT, "observed: the house has a later report of this payment.", "observed"
        )
    save_output(transaction, output, before is None, now)
    if observed is not None:
        transaction.update("payments", output.id, observed=min(observed, now + _MOST_AHEAD_MS))
    if state.frozen:
        transaction.update("payments", output.id, frozen_epoch=state.epoch)
    payment = await read_payment(transaction, output.id)
    if payment.player and (stranger := (await Credits.read(transaction, payment)).stranger):
        detail = f"key: it is the reference of {stranger.id}, which has another player, currency or amount."
        raise RefusedError(Code.CONFLICT, detail, "key")
    await settle(transaction, payment, state.frozen, now)
    return await record_change(transaction, payment.id, before, now)
