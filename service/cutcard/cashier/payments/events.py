"""The event of a payment."""

from typing import Annotated, Literal

from cutcard.base.fields import AmountText, Currency, TypedDict, about
from cutcard.events.declaring import EventType

PaymentStatus = Literal["seen", "confirmed", "gone"]
PaymentState = Literal["confirming", "too-small", "no-owner", "credited", "gone", "reversed"]


class PaymentFacts(TypedDict):
    key: Annotated[str, about("The reporter's name for the output, and the reference of its deposit.")]
    player: Annotated[str | None, about("Null while its address has no owner.")]
    currency: Currency
    network: str
    address: str
    amount: AmountText
    transaction_id: str
    status: Annotated[PaymentStatus, about("How it stands on the chain, as last reported.")]
    state: Annotated[PaymentState, about("What the house has made of it.")]
    confirmations: int
    needed: Annotated[int | None, about("The confirmations at which it is credited, if they are known.")]
    deposit: Annotated[
        str | None, about("The last deposit that credited it. A second has the reference `KEY #2`.")
    ]


class PaymentData(PaymentFacts):
    payment: Annotated[str, about("The payment's id.")]


CHANGED = EventType(
    "payment.changed",
    PaymentData,
    "A payment to a deposit address was seen, or its state or its confirmations changed. It moves no money.",
)
