"""The events of races, and the part that a reply shares with them."""

from typing import Annotated, NotRequired

from cutcard.base.fields import TimeText, TypedDict, about
from cutcard.events.declaring import EventType
from cutcard.promotions.events import PrizeTable


class RaceFacts(PrizeTable):
    start: TimeText
    end: Annotated[TimeText, about("A round that settles at this very time is outside the race.")]


class OfRace(TypedDict):
    race: str


class CreatedData(OfRace, RaceFacts):
    reference: NotRequired[str | None]


class ClosedData(OfRace):
    """All of a race's rounds are counted, and its standings are final. Its prizes are paid next."""

    winners: Annotated[list[str], about("Players' ids, first place first.")]


RACE_CREATED = EventType("race.created", CreatedData, "A race was announced.")
RACE_CANCELLED = EventType("race.cancelled", OfRace, "A race was called off, and nobody wins it.")
RACE_CLOSED = EventType("race.closed", ClosedData)
