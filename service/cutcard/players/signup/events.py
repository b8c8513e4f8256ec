"""The events of signing up."""

from pydantic import Field

from cutcard.base.fields import AmountText, Currency
from cutcard.events.declaring import EventData


class PlayerCreatedData(EventData, event_type="player.created"):
    """A player signed up."""

    player: str
    referrer: str | None = Field(description="The id of the player who referred this one. It never changes.")
    reference: str | None = Field(description="The operator's own name for this player.")


class BalanceGrantedData(EventData, event_type="balance.granted"):
    """A demo house gave a player play money."""

    player: str
    currency: Currency
    amount: AmountText
