"""The events of races."""

from pydantic import Field

from cutcard.events.declaring import EventData
from cutcard.promotions.races.shapes import RaceFacts


class RaceCreatedData(EventData, RaceFacts, event_type="race.created"):
    """A race was announced."""

    race: str
    reference: str | None = None


class RaceCancelledData(EventData, event_type="race.cancelled"):
    """A race was called off, and nobody wins it."""

    race: str


class RaceClosedData(EventData, event_type="race.closed"):
    """All of a race's rounds are counted, and its standings are final. Its prizes are paid next."""

    race: str
    winners: list[str] = Field(description="Players' ids, first place first.")
