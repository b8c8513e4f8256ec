"""The events of the second key. None moves money."""

from typing import Annotated, Literal

from cutcard.base.fields import AmountText, Currency, TypedDict, about
from cutcard.events.declaring import EventType

ActKind = Literal["withdrawal", "deposit", "adjustment"]


class SecondKeyAmount(TypedDict):
    currency: Currency
    above: Annotated[AmountText | None, about("Null where one key is enough for any amount.")]


class ApprovalFacts(TypedDict):
    kind: ActKind
    subject: Annotated[str, about("The withdrawal's id, or the credit's `reference`.")]
    player: str
    currency: Currency
    amount: AmountText
    reason: Annotated[str | None, about("An adjustment's.")]
    first_key: Annotated[str, about("The id of the key that asked first.")]


class ApprovalData(ApprovalFacts):
    approval: Annotated[str, about("The id of what waits.")]


AMOUNT_SET = EventType(
    "second_key.set", SecondKeyAmount, "The operator set the amount that one key may pass."
)
REQUESTED = EventType("second_key.requested", ApprovalData, "An approval or a credit waits for a second key.")
DISMISSED = EventType("second_key.dismissed", ApprovalData, "What waited for a second key was dropped.")
