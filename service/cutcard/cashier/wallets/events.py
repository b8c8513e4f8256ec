"""The event of a wallet's alert."""

from typing import Annotated

from pydantic import Field

from cutcard.base.fields import TypedDict
from cutcard.events.declaring import EventType


class WalletAlert(TypedDict):
    code: Annotated[str, Field(examples=["node-behind"])]
    message: str


class AlertData(WalletAlert):
    network: str


ALERT_RAISED = EventType("wallet.alert_raised", AlertData, "A network's wallets need the operator.")
