"""A payment. Its owner and its state are not stored: they follow from its address and its deposit."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Self

from cutcard.base.errors import Code, RefusedError
from cutcard.base.money import load_amount
from cutcard.cashier.payments.events import CHANGED, PaymentFacts, PaymentState, PaymentStatus
from cutcard.cashier.wallets.reports import confirmations_needed
from cutcard.store.base import Argument, Reader, Row, Transaction, from_columns
from cutcard.store.references import reference_key
from cutcard_verify.protocol.encoding import format_amount

KEY_PATTERN = r"^[!-~]{1,200}$"
PAYMENTS = """(
    SELECT payments.*, addresses.player, CASE
        WHEN deposits.state IS NOT NULL THEN deposits.state
        WHEN status = 'seen' THEN 'confirming'
        WHEN status = 'gone' THEN 'gone'
        WHEN addresses.player IS NULL THEN 'no-owner'
        ELSE 'too-small'
    END AS state
    FROM payments
    JOIN deposit_addresses AS addresses
        ON addresses.network = payments.network AND addresses.address = payments.address
    LEFT JOIN deposits ON deposits.id = payments.deposit
) AS payments"""
"""The table, with each payment's `player` and `state`."""
# Spelt as the partial index is.
IS_UNCREDITED = "status = 'confirmed' AND deposit IS NULL"


@dataclass
class Output:
    """What a report says of a payment."""

    key: str
    network: str
    address: str
    currency: str
    amount: int
    transaction_id: str
    status: PaymentStatus
    confirmations: int

    @property
    def id(self) -> str:
        """Made from the key, so that a payment that is reported again after a restore has its old id."""
        return f"pay_{hashlib.sha256(reference_key(self.key).encode()).hexdigest()[:24]}"


@dataclass
class Payment(Output):
    player: str | None
    state: PaymentState
    deposit: str | None
    time: int
    updated: int
    observed: int
    frozen_epoch: int | None

    @classmethod
    def from_row(cls, row: Row) -> Self:
        reported = from_columns(Output, row, amount=load_amount(row["amount"]))
        return from_columns(cls, row, **vars(reported))

    def facts(self, needed: Mapping[tuple[str, str], int]) -> PaymentFacts:
        return {
            "key": self.key,
            "player": self.player,
            "currency": self.currency,
            "network": self.network,
            "address": self.address,
            "amount": format_amount(self.amount),
            "transaction_id": self.transaction_id,
            "status": self.status,
            "state": self.state,
            "confirmations": self.confirmations,
            "needed": needed.get((self.currency, self.network)),
            "deposit": self.deposit,
        }

    def news(self) -> tuple[object, ...]:
        """A change in any of these is worth an event."""
        counting = self.confirmations if self.status == "seen" else None
        return self.player, self.state, self.status, self.deposit, self.transaction_id, counting


async def payments_where(reader: Reader, condition: str, *arguments: Argument) -> list[Payment]:
    rows = await reader.rows(f"SELECT * FROM {PAYMENTS} WHERE {condition} ORDER BY seq", *arguments)
    return [Payment.from_row(row) for row in rows]


async def read_payment(reader: Reader, payment_id: str) -> Payment:
    (payment,) = await payments_where(reader, "id = ?", payment_id)
    return payment


async def stored_payment(reader: Reader, output: Output) -> Payment | None:
    """Refuses where the key names another output."""
    for stored in await payments_where(reader, "id = ?", output.id):
        if any(
            getattr(stored, name) != getattr(output, name)
            for name in ("network", "address", "currency", "amount")
        ):
            detail = "key: it already names a payment with another address, currency or amount."
            raise RefusedError(Code.CONFLICT, detail, "key")
        return stored
    return None


def save_output(transaction: Transaction, output: Output, is_new: bool, now: int) -> None:
    if is_new:
        columns = vars(output) | {"amount": format_amount(output.amount)}
        transaction.insert("payments", id=output.id, **columns, time=now, updated=now, observed=0)
    else:
        transaction.update(
            "payments",
            output.id,
            transaction_id=output.transaction_id,
            status=output.status,
            confirmations=output.confirmations,
        )


async def record_change(
    transaction: Transaction, payment_id: str, before: Payment | None, now: int
) -> Payment:
    """Returns the payment as it now stands, with an event if that is news."""
    payment = await read_payment(transaction, payment_id)
    if before is None or before.news() != payment.news():
        payment.updated = now
        transaction.update("payments", payment.id, updated=now)
        facts = payment.facts(await confirmations_needed(transaction))
        CHANGED.record(transaction, now, {"payment": payment.id, **facts})
    return payment
