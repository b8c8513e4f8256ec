"""The events of backups, restores and reconciliation."""

from typing import Literal

from pydantic import Field

from cutcard.base.fields import Currency, SignedAmountText, TimeText
from cutcard.events.declaring import EventData


class HouseBackedUpData(EventData, event_type="house.backed_up"):
    """A backup was written."""

    bytes: int


class HouseRestoredData(EventData, event_type="house.restored"):
    """The store went back in time. Events that you have read, and that it no longer holds, were undone."""

    epoch: TimeText
    previous_epoch: TimeText
    lost_since: TimeText = Field(description="The time of the last event that the store still held.")


class HouseUnfrozenData(EventData, event_type="house.unfrozen"):
    """The operator has reconciled a restore. Bets and payouts go on."""

    epoch: TimeText


class BalanceReconciledData(EventData, event_type="balance.reconciled"):
    """After a restore, a lost result or prize was booked, or a shortfall was made up or recovered."""

    reconciliation: str = Field(description="The subject of the ledger entry.")
    player: str
    currency: Currency
    change: SignedAmountText = Field(description="To the player's balance.")
    account: Literal["house", "charity", "promotions", "shortfall"] = Field(
        description="The other side of the entry."
    )
    origin: str = Field(description="The id of the round, period, withdrawal or other thing behind it.")


class EntryCorrectedData(EventData, event_type="entry.corrected"):
    """A step that the operator repeated by hand after a restore was brought into line with the kept feed."""

    player: str
    currency: Currency
    subject: str = Field(description="The id of the deposit, withdrawal or adjustment.")
