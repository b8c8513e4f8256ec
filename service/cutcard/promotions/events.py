"""The events of periods and their prizes."""

from typing import Annotated

from cutcard.base.fields import AmountText, Currency, TypedDict, about
from cutcard.events.declaring import EventType


class PrizeTable(TypedDict):
    """What a race, or each day of a giveaway, offers."""

    name: str
    currency: Currency
    prizes: Annotated[list[AmountText], about("First place first. A giveaway offers them each day.")]


class OfPeriod(TypedDict):
    kind: Annotated[str, about("Of the period.", examples=["race", "giveaway"])]
    period: Annotated[str, about("The id of the race or draw.")]


class WaitingData(OfPeriod):
    """A race or a giveaway's day is over, and cannot close until its rounds have a USD rate."""

    waiting_rounds: int
    currencies: Annotated[list[Currency], about("Those in which rounds have waited since before its end.")]


class PrizeFacts(OfPeriod):
    place: int
    player: str
    currency: Currency
    amount: AmountText


class PrizeData(PrizeFacts):
    prize: Annotated[str, about("The prize's id, which is the subject of its ledger entry.")]


PERIOD_WAITING = EventType("period.waiting_for_rate", WaitingData)
PRIZE_PAID = EventType("prize.paid", PrizeData, "A prize reached its winner's balance.")
PRIZE_WAITING = EventType(
    "prize.waiting_for_room", PrizeData, "A prize is paid once its winner's full balance has room for it."
)
