"""The events of deposits."""

from pydantic import Field

from cutcard.base.fields import AmountText, Currency
from cutcard.events.declaring import EventData


class _DepositData(EventData):
    deposit: str = Field(description="The deposit's id.")
    player: str
    currency: Currency
    amount: AmountText
    reference: str = Field(description="The operator's own name for the payment.")
    withdraw_only: bool = Field(description="Whether it was credited for withdrawal only.")


class DepositCreditedData(_DepositData, event_type="deposit.credited"):
    """Money that had arrived was credited to a player."""


class DepositReversedData(_DepositData, event_type="deposit.reversed"):
    """A deposit was taken back."""

    reason: str
    shortfall: AmountText = Field(description="The part that the player no longer had.")
