"""A withdrawal, and each change of its state with its money and its event.

Callers hold the player's lock and have made every check. The amount is held from `hold` until `mark_sent`
or `release`, and exactly one of those two ever follows.
"""

from dataclasses import dataclass, fields
from enum import StrEnum
from typing import Self

from cutcard.base.errors import Code, RefusedError
from cutcard.base.money import load_amount
from cutcard.events.record import record_event
from cutcard.ledger.wallet import open_wallet
from cutcard.store.base import Reader, Row, Transaction
from cutcard_verify.protocol.encoding import Json, format_amount, format_time

IS_OPEN = "state IN ('pending', 'approved', 'claimed')"


class WithdrawalState(StrEnum):
    PENDING = "pending"
    APPROVED = "approved"
    CLAIMED = "claimed"
    SENT = "sent"
    REJECTED = "rejected"
    CANCELLED = "cancelled"
    FAILED = "failed"


@dataclass
class Withdrawal:
    id: str
    player: str
    currency: str
    amount: int
    address: str
    network: str
    reference: str
    time: int
    updated: int
    state: WithdrawalState = WithdrawalState.PENDING
    from_withdraw_only: int = 0
    approved: int | None = None
    payer: str | None = None
    transaction_id: str | None = None
    reason: str | None = None

    @classmethod
    def from_row(cls, row: Row) -> Self:
        values = {field.name: row[field.name] for field in fields(cls)}
        values |= {name: load_amount(row[name]) for name in ("amount", "from_withdraw_only")}
        values["state"] = WithdrawalState(row["state"])
        return cls(**values)

    @property
    def is_unclaimed(self) -> bool:
        return self.state in (WithdrawalState.PENDING, WithdrawalState.APPROVED)

    @property
    def is_open(self) -> bool:
        return self.is_unclaimed or self.state is WithdrawalState.CLAIMED

    def holding_legs(self) -> dict[str, int]:
        return {
            "available": self.from_withdraw_only - self.amount,
            "withdraw_only": -self.from_withdraw_only,
            "held": self.amount,
        }

    def facts(self) -> Json:
        return {
            "player": self.player,
            "currency": self.currency,
            "amount": format_amount(self.amount),
            "address": self.address,
            "network": self.network,
            "reference": self.reference,
            "state": self.state.value,
            "payer": self.payer,
            "transaction_id": self.transaction_id,
            "reason": self.reason,
        }

    def view(self) -> Json:
        times = {"time": format_time(self.time), "updated": format_time(self.updated)}
        return {"id": self.id, **self.facts(), **times}


async def find_withdrawal(reader: Reader, withdrawal_id: str, owner: str | None = None) -> Withdrawal:
    """With an `owner`, another player's withdrawal is not found."""
    row = await reader.row("SELECT * FROM withdrawals WHERE id = ?", withdrawal_id)
    if row is None or owner not in (None, row["player"]):
        raise RefusedError(Code.NOT_FOUND, "There is no such withdrawal.")
    return Withdrawal.from_row(row)


async def open_withdrawals(reader: Reader, player: str) -> list[Withdrawal]:
    rows = await reader.rows(f"SELECT * FROM withdrawals WHERE player = ? AND {IS_OPEN}", player)
    return [Withdrawal.from_row(row) for row in sorted(rows, key=lambda row: row["seq"])]


async def hold(transaction: Transaction, new: Withdrawal) -> None:
    """Takes withdraw-only money first. Refuses where the player has too little."""
    wallet = await open_wallet(transaction, new.player, new.currency)
    wallet.require_withdrawable(new.amount, "This withdrawal", "amount")
    new.from_withdraw_only = min(new.amount, wallet.balance.withdraw_only)
    transaction.write(
        "INSERT INTO withdrawals (id, player, currency, amount, from_withdraw_only, address, network, "
        "reference, time, state, updated) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
        *(new.id, new.player, new.currency, format_amount(new.amount), format_amount(new.from_withdraw_only)),
        *(new.address, new.network, new.reference, new.time, new.state.value, new.updated),
    )
    wallet.post("withdrawal", new.id, new.time, **new.holding_legs())
    record_event(transaction, "withdrawal.requested", new.time, {"withdrawal": new.id, **new.facts()})


def mark_approved(transaction: Transaction, withdrawal: Withdrawal, now: int) -> None:
    withdrawal.approved = now
    _move(transaction, withdrawal, WithdrawalState.APPROVED, now)


def mark_claimed(transaction: Transaction, withdrawal: Withdrawal, payer: str, now: int) -> None:
    withdrawal.payer = payer
    _move(transaction, withdrawal, WithdrawalState.CLAIMED, now)


async def mark_sent(transaction: Transaction, withdrawal: Withdrawal, transaction_id: str, now: int) -> None:
    withdrawal.transaction_id = transaction_id
    _move(transaction, withdrawal, WithdrawalState.SENT, now)
    wallet = await open_wallet(transaction, withdrawal.player, withdrawal.currency)
    wallet.post("withdrawal-sent", withdrawal.id, now, held=-withdrawal.amount, cashier=withdrawal.amount)


async def release(
    transaction: Transaction, withdrawal: Withdrawal, state: WithdrawalState, reason: str | None, now: int
) -> None:
    """Ends it as rejected, cancelled or failed, and puts each part back where it came from."""
    withdrawal.reason = reason
    _move(transaction, withdrawal, state, now)
    wallet = await open_wallet(transaction, withdrawal.player, withdrawal.currency)
    legs = {account: -change for account, change in withdrawal.holding_legs().items()}
    wallet.post("withdrawal-release", withdrawal.id, now, **legs)


def _move(transaction: Transaction, withdrawal: Withdrawal, state: WithdrawalState, now: int) -> None:
    if not withdrawal.is_open:
        raise ValueError("a withdrawal that has ended never changes")
    withdrawal.state, withdrawal.updated = state, now
    transaction.write(
        "UPDATE withdrawals SET state = ?, updated = ?, approved = ?, payer = ?, transaction_id = ?, "
        "reason = ? WHERE id = ?",
        *(state.value, now, withdrawal.approved, withdrawal.payer, withdrawal.transaction_id),
        *(withdrawal.reason, withdrawal.id),
    )
    data = {"withdrawal": withdrawal.id, **withdrawal.facts()}
    record_event(transaction, f"withdrawal.{state.value}", now, data)
