"""The event of an adjustment."""

from typing import Literal

from cutcard.api.event_types.base import EventData
from cutcard.api.fields import AmountText, Currency


class BalanceAdjustedData(EventData, event_type="balance.adjusted"):
    """The operator corrected a balance."""

    adjustment: str
    player: str
    currency: Currency
    direction: Literal["credit", "debit"]
    amount: AmountText
    reason: str
    reference: str
