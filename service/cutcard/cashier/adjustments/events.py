"""The event of an adjustment."""

from typing import Literal

from cutcard.base.fields import AmountText, Currency
from cutcard.events.declaring import EventData


class BalanceAdjustedData(EventData, event_type="balance.adjusted"):
    """The operator corrected a balance."""

    adjustment: str
    player: str
    currency: Currency
    direction: Literal["credit", "debit"]
    amount: AmountText
    reason: str
    reference: str
    repays_debt: bool = False
