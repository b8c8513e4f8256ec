"""What the giveaways' replies and events are made of."""

from typing import Annotated, Literal

from pydantic import BaseModel, Field

from cutcard.base.fields import AmountText, Currency, HashText, TimeText
from cutcard.promotions.shapes import Pseudonym, UsdText

TicketsText = Annotated[UsdText, Field(description="One for each counted US dollar, with up to 36 decimals.")]


class GiveawayFacts(BaseModel):
    name: str
    currency: Currency
    prizes: list[AmountText] = Field(description="Of each day, first place first.")
    beacon: bool = Field(description="Whether its draws mix in a drand round.")


class DrawTerms(BaseModel):
    start: TimeText
    end: TimeText = Field(description="A round that settles at this very time belongs to the next day.")
    seed_hash: HashText


class DrawPlace(BaseModel):
    place: int
    pseudonym: Pseudonym
    withheld: bool = Field(description="The winner was excluded after the freeze, so nobody gets this prize.")


class DrawWinner(DrawPlace):
    prize: AmountText


class DrawBeacon(BaseModel):
    round: int = Field(description="Of drand's quicknet.")
    time: TimeText = Field(description="When it appears. Save the frozen draw's file before then.")


class Draw(DrawTerms):
    id: str
    giveaway: str
    name: str
    state: Literal["scheduled", "running", "counting", "frozen", "drawn", "cancelled", "void"]
    currency: Currency
    prizes: list[AmountText] = Field(description="First place first.")
    beacon: DrawBeacon | None
    entrants: int
    tickets: TicketsText
    waiting_rounds: int = Field(description="Rounds that have no tickets yet, for want of a USD rate.")
    winners: list[DrawWinner] = Field(description="Empty until it is drawn.")
