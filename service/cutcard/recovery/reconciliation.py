"""What the operator does between a restore and the first bet. Each step is safe to repeat."""

from collections.abc import AsyncIterator, Collection
from contextlib import asynccontextmanager
from enum import StrEnum
from typing import Annotated

from cutcard.base.errors import Code, RefusedError
from cutcard.base.fields import AmountText, Currency, TimeText, TypedDict, about
from cutcard.base.identifiers import new_id
from cutcard.base.money import require_whole_units
from cutcard.cashier.payments.crediting import settle_after_freeze
from cutcard.cashier.withdrawals import views
from cutcard.cashier.withdrawals.addresses import network_of
from cutcard.cashier.withdrawals.withdrawal import IS_OPEN, RECORDED_BY_HAND, Withdrawal
from cutcard.house.house import House
from cutcard.house.state import read_state
from cutcard.ledger.debts import read_debts
from cutcard.players.player import find_player
from cutcard.recovery.events import UNFROZEN
from cutcard.recovery.reconciler import Reconciler, require_payout
from cutcard.store.base import Reader, Row
from cutcard.store.references import resolve_reference
from cutcard_verify.protocol.encoding import format_amount, format_time

_MOST_LISTED = 1000
_UNREVIEWED = (
    f"FROM withdrawals WHERE {IS_OPEN} AND NOT EXISTS "
    "(SELECT 1 FROM unpaid_withdrawals WHERE epoch = ? AND withdrawal = withdrawals.id)"
)


class Duty(StrEnum):
    """What only the operator's own records can show to be done."""

    WITHDRAWALS = "withdrawals"
    DEPOSITS = "deposits"
    KEYS = "keys"
    EXCLUSIONS = "exclusions"


_DUTIES = {
    Duty.WITHDRAWALS: "Record every withdrawal paid since `lost_since`, also those that the store lacks.",
    Duty.DEPOSITS: "Credit each deposit since then under its own reference, and repeat reversals.",
    Duty.KEYS: "Revoke again each API key that was revoked since then, and stop again each change of keys.",
    Duty.EXCLUSIONS: "Apply again each exclusion, limit, suspension and closure since then.",
}


class RestoreShortfall(TypedDict):
    player: str
    currency: Currency
    amount: AmountText


class RestoreChecklist(TypedDict):
    frozen: bool
    epoch: TimeText
    lost_since: Annotated[TimeText, about("The time of the last event that the store still held.")]
    unreviewed_withdrawals: Annotated[
        list[views.Withdrawal], about("The first 1,000. They may have been paid.")
    ]
    shortfalls: Annotated[list[RestoreShortfall], about("The first 1,000 that the house has made up.")]
    to_confirm: dict[str, str]


async def latest_restore(reader: Reader) -> Row:
    row = await reader.row("SELECT * FROM restores WHERE epoch = ?", (await read_state(reader)).epoch)
    if row is None:
        raise RefusedError(
            Code.CONFLICT, "This house has never been restored, so it has nothing to reconcile."
        )
    return row


@asynccontextmanager
async def reconciling(house: House, *locks: str) -> AsyncIterator[Reconciler]:
    """With no locks it is exclusive, which a frozen house can afford."""
    async with house.transaction(*locks, exclusive=not locks) as transaction:
        yield Reconciler(house, transaction, (await latest_restore(transaction))["epoch"], house.clock())


async def checklist(reader: Reader) -> RestoreChecklist:
    restore = await latest_restore(reader)
    epoch, is_frozen = restore["epoch"], restore["unfrozen"] is None
    unreviewed = await reader.rows(f"SELECT * {_UNREVIEWED} ORDER BY seq LIMIT ?", epoch, _MOST_LISTED)
    waiting = [Withdrawal.from_row(row) for row in unreviewed if is_frozen]
    short = [
        (key, debt.from_restores) for key, debt in (await read_debts(reader)).items() if debt.from_restores
    ]
    return {
        "frozen": is_frozen,
        "epoch": format_time(epoch),
        "lost_since": format_time(restore["lost_since"]),
        "unreviewed_withdrawals": await views.withdrawal_views(reader, waiting),
        "shortfalls": [
            {"player": player, "currency": currency, "amount": format_amount(amount)}
            for (player, currency), amount in short[:_MOST_LISTED]
        ],
        "to_confirm": {duty.value: text for duty, text in _DUTIES.items() if is_frozen},
    }


async def record_paid_withdrawal(
    house: House,
    player: str,
    currency: str,
    amount: int,
    address: str,
    reference: str,
    transaction_id: str,
    fee: int | None = None,
) -> Withdrawal:
    """Also after the freeze, since a payment that turns up late has left the house all the same."""
    require_whole_units(amount, currency, "amount")
    require_whole_units(fee or 0, currency, "fee")
    network = network_of(currency, address, house.nets)
    async with reconciling(house, player) as reconciler:
        await find_player(reconciler.transaction, player)
        reference = await resolve_reference(reconciler.transaction, f"withdrawals:{player}", reference)
        now = reconciler.now
        lost = Withdrawal(new_id("wdr"), player, currency, amount, address, network, reference, now, now)
        lost.fee = fee or 0
        require_payout(lost)
        return await reconciler.record_payment(lost, RECORDED_BY_HAND, transaction_id, fee is not None)


async def record_unpaid(house: House, withdrawal_ids: Collection[str]) -> None:
    async with reconciling(house) as reconciler:
        for index, withdrawal_id in enumerate(withdrawal_ids):
            state = await reconciler.transaction.value(
                "SELECT state FROM withdrawals WHERE id = ?", withdrawal_id
            )
            if state in (None, "sent"):
                member, fault = f"withdrawals.{index}", "is recorded as sent" if state else "does not exist"
                raise RefusedError(Code.CONFLICT, f"{member}: this withdrawal {fault}.", member)
            reconciler.transaction.write(
                "INSERT INTO unpaid_withdrawals (epoch, withdrawal) VALUES (?, ?) "
                "ON CONFLICT (epoch, withdrawal) DO NOTHING",
                reconciler.epoch,
                withdrawal_id,
            )


async def unfreeze(house: House, confirmed: Collection[Duty]) -> None:
    if missing := [duty.value for duty in Duty if duty not in confirmed]:
        detail = f"confirmed: the house stays frozen until you confirm {', '.join(missing)} too."
        raise RefusedError(Code.INVALID_REQUEST, detail, "confirmed")
    async with reconciling(house) as reconciler:
        transaction = reconciler.transaction
        if not (await read_state(transaction)).frozen:
            return
        if count := await transaction.value(f"SELECT COUNT(*) {_UNREVIEWED}", reconciler.epoch):
            detail = f"Open withdrawals that may have been paid: {count}. Record each as paid or unpaid."
            raise RefusedError(Code.CONFLICT, detail)
        await settle_after_freeze(transaction, reconciler.now)
        await reconciler.settle_covers()
        transaction.write("UPDATE house SET frozen = 0")
        transaction.write(
            "UPDATE restores SET unfrozen = ? WHERE epoch = ?", reconciler.now, reconciler.epoch
        )
        UNFROZEN.record(transaction, reconciler.now, {"epoch": format_time(reconciler.epoch)})
