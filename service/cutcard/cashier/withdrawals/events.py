"""The states of a withdrawal, and the event of each step."""

from enum import StrEnum
from typing import Annotated, Literal, NotRequired

from pydantic import Field

from cutcard.base.fields import AmountText, Currency, TypedDict, about
from cutcard.events.declaring import EventType
from cutcard.players.signatures import PlayerSigned

ReviewReason = Literal["debt", "new-keys", "second-key", "amount", "daily-cap"]


class WithdrawalState(StrEnum):
    PENDING = "pending"
    APPROVED = "approved"
    CLAIMED = "claimed"
    SENT = "sent"
    REJECTED = "rejected"
    CANCELLED = "cancelled"
    FAILED = "failed"


class _FirstFacts(TypedDict):
    player: str
    currency: Currency
    amount: AmountText
    address: str
    network: Annotated[str, Field(examples=["ethereum"])]
    reference: Annotated[str, about("The player's own name for it.")]
    state: WithdrawalState
    payer: str | None
    transaction_id: str | None
    reason: Annotated[str | None, about("Why the house rejected or cancelled it, or why it failed.")]
    # The feed still holds events from before there was such a member.
    signed: NotRequired[
        Annotated[PlayerSigned | None, about("The player's `cutcard.withdrawal.v1`, as it came.")]
    ]


_Fee = Annotated[AmountText, about("The part of `amount` that the house keeps, if the withdrawal is sent.")]
_Payout = Annotated[AmountText, about("What to pay, and what arrives: `amount` less `fee`.")]
_Automatic = Annotated[bool, about("Whether the currency's terms approved it, with no person.")]
_Review = Annotated[ReviewReason | None, about("Why they did not, where automatic approval was on.")]


class WithdrawalFacts(_FirstFacts):
    fee: _Fee
    payout: _Payout
    automatic: _Automatic
    review_reason: _Review


class WithdrawalData(_FirstFacts):
    withdrawal: Annotated[str, about("The withdrawal's id.")]
    # An event that lacks these is from before there were fees.
    fee: NotRequired[_Fee]
    payout: NotRequired[_Payout]
    automatic: NotRequired[_Automatic]
    review_reason: NotRequired[_Review]


_STEPS = {
    "requested": "A player asked for a withdrawal, and its amount is held.",
    "approved": "A withdrawal waits for a payer to claim it.",
    "claimed": "One payer took a withdrawal, and only that payer can end it.",
    "sent": "A withdrawal was paid, and its amount left the balance.",
    "rejected": "The operator refused a withdrawal, and its hold was released.",
    "cancelled": "The player or a deposit's reversal called a withdrawal off, and its hold was released.",
    "failed": "The payer gave a withdrawal up unpaid, and its hold was released.",
    "reopened": "After a restore, a withdrawal that had been released by mistake is held again.",
}
STEP_EVENTS = {step: EventType(f"withdrawal.{step}", WithdrawalData, text) for step, text in _STEPS.items()}
