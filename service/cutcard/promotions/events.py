"""The events of periods and their prizes."""

from pydantic import Field

from cutcard.base.fields import AmountText, Currency
from cutcard.events.declaring import EventData


class PeriodWaitingData(EventData, event_type="period.waiting_for_rate"):
    """A race or a giveaway's day is over, and cannot close until its rounds have a USD rate."""

    kind: str = Field(examples=["race", "giveaway"])
    period: str = Field(description="The id of the race or draw.")
    waiting_rounds: int
    currencies: list[Currency] = Field(description="Those in which rounds have waited since before its end.")


class PrizePaidData(EventData, event_type="prize.paid"):
    """A prize reached its winner's balance."""

    prize: str = Field(description="The prize's id, which is the subject of its ledger entry.")
    kind: str = Field(examples=["race", "giveaway"])
    period: str = Field(description="The id of the race or giveaway.")
    place: int
    player: str
    currency: Currency
    amount: AmountText


class PrizeWaitingData(PrizePaidData, event_type="prize.waiting_for_room"):
    """A winner's balance is too full for their prize, which is paid once there is room."""
