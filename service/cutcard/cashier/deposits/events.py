"""The events of deposits."""

from typing import Annotated, NotRequired

from cutcard.base.fields import AmountText, Currency, TypedDict, about
from cutcard.events.declaring import EventType


class DepositFacts(TypedDict):
    player: str
    currency: Currency
    amount: AmountText
    reference: Annotated[str, about("The operator's own name for the payment.")]
    withdraw_only: Annotated[bool, about("It passed a deposit limit, or came while play was barred.")]
    repaid: NotRequired[
        Annotated[
            AmountText, about("The part that repaid the debt from an earlier reversal. Absent where zero.")
        ]
    ]


class CreditData(DepositFacts):
    deposit: Annotated[str, about("The deposit's id.")]


class ReversalData(CreditData):
    reason: str
    shortfall: Annotated[AmountText, about("The part that the player no longer had.")]


CREDITED = EventType("deposit.credited", CreditData, "Money that had arrived was credited to a player.")
REVERSED = EventType("deposit.reversed", ReversalData, "A deposit was taken back.")
