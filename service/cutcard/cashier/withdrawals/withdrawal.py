"""A withdrawal, and each change of its state with its money and its event.

Callers hold the player's lock and have made every check. The amount is held from `hold` until `mark_sent`
or `release`, and exactly one of those two follows. Only reconciliation ever opens a released one again.
"""

from dataclasses import dataclass
from typing import Self

import orjson

from cutcard.base.errors import Code, RefusedError
from cutcard.base.money import load_amount
from cutcard.cashier.withdrawals.events import STEP_EVENTS, ReviewReason, WithdrawalFacts, WithdrawalState
from cutcard.ledger.entries import Legs, Origin
from cutcard.ledger.wallet import Reservation, open_wallet
from cutcard.players.signatures import PlayerSigned
from cutcard.store.base import Reader, Row, Transaction, from_columns
from cutcard_verify.protocol.encoding import Json, format_amount

IS_OPEN = "state IN ('pending', 'approved', 'claimed')"
RECORDED_BY_HAND = "reconciliation"
"""The payer of one that the operator recorded as paid after a restore."""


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
    times_reopened: int = 0
    signed: PlayerSigned | None = None
    fee: int = 0
    automatic: bool = False
    review_reason: ReviewReason | None = None

    @classmethod
    def from_row(cls, row: Row) -> Self:
        amounts = {name: load_amount(row[name]) for name in ("amount", "fee", "from_withdraw_only")}
        signed = orjson.loads(row["signed"]) if row["signed"] else None
        state, automatic = WithdrawalState(row["state"]), bool(row["automatic"])
        return from_columns(cls, row, **amounts, state=state, signed=signed, automatic=automatic)

    @property
    def payout(self) -> int:
        return self.amount - self.fee

    @property
    def shares(self) -> Legs:
        """Where the amount goes once it is sent."""
        return {"cashier": self.payout, "fees": self.fee}

    @property
    def signing_key(self) -> str | None:
        """The key that its signed request names."""
        return str(self.signed["statement"].get("key")) if self.signed else None

    @property
    def is_unclaimed(self) -> bool:
        return self.state in (WithdrawalState.PENDING, WithdrawalState.APPROVED)

    @property
    def is_open(self) -> bool:
        return self.is_unclaimed or self.state is WithdrawalState.CLAIMED

    @property
    def reservation(self) -> Reservation:
        return Reservation(held=self.amount, from_withdraw_only=self.from_withdraw_only)

    def facts(self) -> WithdrawalFacts:
        return {
            "player": self.player,
            "currency": self.currency,
            "amount": format_amount(self.amount),
            "fee": format_amount(self.fee),
            "payout": format_amount(self.payout),
            "address": self.address,
            "network": self.network,
            "reference": self.reference,
            "state": self.state,
            "automatic": self.automatic,
            "review_reason": self.review_reason,
            "payer": self.payer,
            "transaction_id": self.transaction_id,
            "reason": self.reason,
            "signed": self.signed,
        }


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
    wallet.reserve(Origin("withdrawal", new.id, new.updated), new.reservation)
    record_request(transaction, new)


def record_request(transaction: Transaction, new: Withdrawal) -> None:
    row: Json = {
        "id": new.id,
        **new.facts(),
        "state": new.state.value,
        "signed": orjson.dumps(new.signed).decode() if new.signed else None,
        "automatic": int(new.automatic),
        "time": new.time,
        "updated": new.updated,
    }
    del row["payout"]
    transaction.insert("withdrawals", **row, from_withdraw_only=format_amount(new.from_withdraw_only))
    STEP_EVENTS["requested"].record(transaction, new.time, {"withdrawal": new.id, **new.facts()})


def mark_approved(transaction: Transaction, withdrawal: Withdrawal, now: int) -> None:
    withdrawal.approved = now
    _move(transaction, withdrawal, WithdrawalState.APPROVED, now)


def mark_claimed(transaction: Transaction, withdrawal: Withdrawal, payer: str, now: int) -> None:
    withdrawal.payer = payer
    _move(transaction, withdrawal, WithdrawalState.CLAIMED, now)


async def mark_sent(transaction: Transaction, withdrawal: Withdrawal, transaction_id: str, now: int) -> None:
    withdrawal.transaction_id = transaction_id
    wallet = await open_wallet(transaction, withdrawal.player, withdrawal.currency)
    origin = Origin("withdrawal-sent", withdrawal.id, now)
    wallet.capture(origin, withdrawal.reservation, withdrawal.shares)
    _move(transaction, withdrawal, WithdrawalState.SENT, now)


async def release(
    transaction: Transaction, withdrawal: Withdrawal, state: WithdrawalState, reason: str | None, now: int
) -> None:
    """Ends it as rejected, cancelled or failed, and puts each part back where it came from."""
    withdrawal.reason = reason
    wallet = await open_wallet(transaction, withdrawal.player, withdrawal.currency)
    origin = Origin("withdrawal-release", withdrawal.id, now, reason, withdrawal.times_reopened)
    wallet.release(origin, withdrawal.reservation)
    _move(transaction, withdrawal, state, now)


async def reopen(transaction: Transaction, released: Withdrawal, now: int) -> None:
    wallet = await open_wallet(transaction, released.player, released.currency)
    origin = Origin("withdrawal-reopened", released.id, now, attempt=released.times_reopened)
    wallet.reserve(origin, released.reservation)
    released.times_reopened += 1
    released.state = WithdrawalState.PENDING if released.approved is None else WithdrawalState.APPROVED
    released.reason = None
    _save(transaction, released, "reopened", now)


def _move(transaction: Transaction, withdrawal: Withdrawal, state: WithdrawalState, now: int) -> None:
    if not withdrawal.is_open:
        raise ValueError("a withdrawal that has ended takes no further step")
    withdrawal.state = state
    _save(transaction, withdrawal, state, now)


def _save(transaction: Transaction, withdrawal: Withdrawal, step: str, now: int) -> None:
    withdrawal.updated = now
    transaction.update(
        "withdrawals",
        withdrawal.id,
        state=withdrawal.state.value,
        updated=now,
        approved=withdrawal.approved,
        automatic=int(withdrawal.automatic),
        payer=withdrawal.payer,
        transaction_id=withdrawal.transaction_id,
        reason=withdrawal.reason,
        from_withdraw_only=format_amount(withdrawal.from_withdraw_only),
        times_reopened=withdrawal.times_reopened,
    )
    STEP_EVENTS[step].record(transaction, now, {"withdrawal": withdrawal.id, **withdrawal.facts()})
