"""The events of giveaways and their draws, and the parts that replies share with them."""

from typing import Annotated

from cutcard.base.fields import HashText, TimeText, TypedDict, about
from cutcard.events.declaring import EventType
from cutcard.promotions.events import PrizeTable
from cutcard.promotions.periods import Pseudonym
from cutcard.promotions.unrounded import UsdText

TicketsText = Annotated[UsdText, about("One for each counted US dollar, with up to 36 decimals.")]


class GiveawayTerms(PrizeTable):
    beacon: Annotated[bool, about("Whether its draws mix in a drand round.")]


class DrawTerms(TypedDict):
    start: TimeText
    end: Annotated[TimeText, about("A round that settles at this very time belongs to the next day.")]
    seed_hash: HashText


class DrawPlace(TypedDict):
    place: int
    pseudonym: Pseudonym
    withheld: Annotated[bool, about("The winner was excluded after the freeze, so nobody gets this prize.")]


class NamedDrawPlace(DrawPlace):
    player: str


class OfGiveaway(TypedDict):
    giveaway: str


class OfDraw(OfGiveaway):
    draw: str


class CreatedData(OfGiveaway, GiveawayTerms):
    """A giveaway was announced."""


class OpenedData(OfDraw, DrawTerms):
    """The house signed the opening of a day that is yet to begin."""


class ListTotals(TypedDict):
    entrants: int
    tickets: TicketsText
    beacon_round: int | None


class FrozenData(OfDraw, ListTotals):
    """The house signed a day's ticket list, which is now in the draw's file."""


class DrawnData(OfDraw):
    """The house revealed a draw's seed and signed its winners. Their prizes are paid next."""

    winners: list[NamedDrawPlace]


class CancelledData(OfDraw):
    """A draw was called off before it had a list, and nobody wins it."""

    void: Annotated[bool, about("A restore from a backup ended it, and nothing was signed.")]


GIVEAWAY_CREATED = EventType("giveaway.created", CreatedData)
GIVEAWAY_STOPPED = EventType(
    "giveaway.stopped", OfGiveaway, "A giveaway opens no more days. Those that have begun are still drawn."
)
GIVEAWAY_CANCELLED = EventType(
    "giveaway.cancelled", OfGiveaway, "A giveaway was called off, with each of its draws that was not frozen."
)
DRAW_OPENED = EventType("draw.opened", OpenedData)
DRAW_FROZEN = EventType("draw.frozen", FrozenData)
DRAW_DRAWN = EventType("draw.drawn", DrawnData)
DRAW_CANCELLED = EventType("draw.cancelled", CancelledData)
