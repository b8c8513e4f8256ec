"""The events of races, and the part that a reply shares with them."""

from typing import Annotated, NotRequired

from cutcard.base.fields import TimeText, TypedDict, about
from cutcard.events.declaring import EventType
from cutcard.promotions.events import PrizeTable
from cutcard.promotions.races.schedule import Repeat


class RaceFacts(PrizeTable):
    start: TimeText
    end: Annotated[TimeText, about("A round that settles at this very time is outside the race.")]


class OfRace(TypedDict):
    race: str


class InSeries(TypedDict):
    id: str
    repeat: Repeat
    back_to_back: Annotated[bool, about("Each race starts as the last ends.")]
    number: Annotated[int, about("This race's place in the series, from 1.")]


class VisibilityData(OfRace):
    """A race's leaderboard, and those of its whole series, became public or private."""

    public: bool


class StoppedData(OfRace):
    """A race stopped repeating. Those of its series that had not begun are cancelled next."""

    series: str


class CreatedData(OfRace, RaceFacts):
    reference: NotRequired[str | None]
    public: NotRequired[bool]
    series: NotRequired[InSeries | None]


class ClosedData(OfRace):
    """All of a race's rounds are counted, and its standings are final. Its prizes are paid next."""

    winners: Annotated[list[str], about("Players' ids, first place first.")]


RACE_CREATED = EventType("race.created", CreatedData, "A race was announced.")
RACE_CANCELLED = EventType("race.cancelled", OfRace, "A race was called off, and nobody wins it.")
RACE_STOPPED = EventType("race.stopped", StoppedData)
VISIBILITY_SET = EventType("race.visibility_set", VisibilityData)
RACE_CLOSED = EventType("race.closed", ClosedData)
