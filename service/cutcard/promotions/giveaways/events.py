"""The events of giveaways and their draws."""

from pydantic import Field

from cutcard.events.declaring import EventData
from cutcard.promotions.giveaways.shapes import DrawPlace, DrawTerms, GiveawayFacts, TicketsText


class GiveawayCreatedData(EventData, GiveawayFacts, event_type="giveaway.created"):
    """A giveaway was announced."""

    giveaway: str


class GiveawayStoppedData(EventData, event_type="giveaway.stopped"):
    """A giveaway opens no more days. Those that have begun are still drawn."""

    giveaway: str


class GiveawayCancelledData(EventData, event_type="giveaway.cancelled"):
    """A giveaway was called off, with each of its draws that was not frozen."""

    giveaway: str


class _OfDraw(EventData):
    draw: str
    giveaway: str


class DrawOpenedData(_OfDraw, DrawTerms, event_type="draw.opened"):
    """The house signed the opening of a day that is yet to begin."""


class DrawFrozenData(_OfDraw, event_type="draw.frozen"):
    """The house signed a day's ticket list, which is now in the draw's file."""

    entrants: int
    tickets: TicketsText
    beacon_round: int | None


class NamedDrawPlace(DrawPlace):
    player: str


class DrawDrawnData(_OfDraw, event_type="draw.drawn"):
    """The house revealed a draw's seed and signed its winners. Their prizes are paid next."""

    winners: list[NamedDrawPlace]


class DrawCancelledData(_OfDraw, event_type="draw.cancelled"):
    """A draw was called off before it had a list, and nobody wins it."""

    void: bool = Field(description="A restore from a backup ended it, and nothing was signed.")
