"""The events of backups, restores and reconciliation."""

from typing import Annotated

from cutcard.base.fields import Currency, TimeText, TypedDict, about
from cutcard.events.declaring import EventType


class BackupData(TypedDict):
    bytes: int


class EpochData(TypedDict):
    epoch: TimeText


class RestoreData(EpochData):
    """The store went back in time. Events that you have read, and that it no longer holds, were undone."""

    previous_epoch: TimeText
    lost_since: Annotated[TimeText, about("The time of the last event that the store still held.")]


class CorrectionData(TypedDict):
    """A step that the operator repeated by hand after a restore was brought into line with the kept feed."""

    player: str
    currency: Currency
    subject: Annotated[str, about("The id of the deposit, withdrawal or adjustment.")]


BACKED_UP = EventType("house.backed_up", BackupData, "A backup was written.")
RESTORED = EventType("house.restored", RestoreData)
UNFROZEN = EventType("house.unfrozen", EpochData, "A restore has been reconciled. Bets and payouts go on.")
ENTRY_CORRECTED = EventType("entry.corrected", CorrectionData)
