"""The event of an adjustment."""

from typing import Literal, NotRequired

from cutcard.base.fields import AmountText, Currency, TypedDict
from cutcard.events.declaring import EventType


class AdjustmentFacts(TypedDict):
    player: str
    currency: Currency
    direction: Literal["credit", "debit"]
    amount: AmountText
    reason: str
    reference: str
    repays_debt: NotRequired[bool]  # The events of version 1.0.0 lack it.


class AdjustmentData(AdjustmentFacts):
    adjustment: str


ADJUSTED = EventType("balance.adjusted", AdjustmentData, "The operator corrected a balance.")
