"""The events of accounts."""

from typing import Annotated

from cutcard.base.fields import AmountText, Currency, TypedDict, about
from cutcard.events.declaring import EventType


class PlayerCreatedData(TypedDict):
    player: str
    referrer: Annotated[str | None, about("The id of the player who referred this one. It never changes.")]
    reference: Annotated[str | None, about("The operator's own name for this player.")]


class BalanceGrantedData(TypedDict):
    player: str
    currency: Currency
    amount: AmountText


class StateData(TypedDict):
    player: str
    reason: str


PLAYER_CREATED = EventType("player.created", PlayerCreatedData, "A player signed up.")
BALANCE_GRANTED = EventType("balance.granted", BalanceGrantedData, "A demo house gave a player play money.")
SUSPENDED = EventType("player.suspended", StateData, "An account's bets and withdrawals were stopped.")
REINSTATED = EventType("player.reinstated", StateData, "A suspended account is active again.")
CLOSED = EventType("player.closed", StateData, "An account will never bet again. It can still withdraw.")
