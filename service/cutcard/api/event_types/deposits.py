"""The events of deposits."""

from pydantic import Field

from cutcard.api.event_types.base import EventData
from cutcard.api.fields import AmountText, Currency


class DepositCreditedData(EventData, event_type="deposit.credited"):
    """Money that had arrived was credited to a player."""

    deposit: str = Field(description="The deposit's id.")
    player: str
    currency: Currency
    amount: AmountText
    reference: str = Field(description="The operator's own name for the payment.")
