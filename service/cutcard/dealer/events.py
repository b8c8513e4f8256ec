"""The events of a round. None of them shows a card."""

from typing import Annotated

from pydantic import Field

from cutcard.base.fields import AmountText, Currency, SignedAmountText, TimeText, TypedDict, about
from cutcard.events.declaring import EventType


class RoundData(TypedDict):
    round: Annotated[str, about("The round's id.")]
    player: str
    table: Annotated[str, Field(examples=["three-card"])]
    currency: Currency
    staked: Annotated[AmountText, about("The sum of the round's bets so far.")]


class UnfinishedRoundData(RoundData):
    held: Annotated[AmountText, about("Set aside for the Play or a reserved Raise, besides `staked`.")]


class EndedRoundData(RoundData):
    referrer: Annotated[str | None, about("The id of the player who referred this one.")]
    returned: Annotated[AmountText, about("All that came back to the player, stakes included.")]
    counted: Annotated[AmountText, about("The turnover that counts toward promotions.")]
    theoretical_win: Annotated[
        SignedAmountText,
        about(
            "What the house expects to win from the opening bets. It may be finer than the currency, "
            "and is negative where the table's rules favour the player."
        ),
    ]
    bets: Annotated[dict[str, AmountText], Field(examples=[{"ante": "10", "play": "10"}])]
    returns: Annotated[dict[str, AmountText], Field(examples=[{"ante": "20", "play": "10"}])]


class VoidedData(EndedRoundData):
    reason: str


class ExpiredData(EndedRoundData):
    charity: Annotated[AmountText, about("What was forfeited. It goes to charity, not to the house.")]


class ReversedData(EndedRoundData):
    reason: str
    shortfall: Annotated[AmountText, about("Winnings that the player no longer had to give back.")]
    settled: Annotated[TimeText, about("When the round had settled, which names the period to correct.")]


SEALED = EventType(
    "round.sealed",
    UnfinishedRoundData,
    "A bet was taken with the hash of a client seed, and waits for the seed.",
)
DEALT = EventType(
    "round.dealt",
    UnfinishedRoundData,
    "The cards were dealt, and the round waits for a decision. A round that needs none skips this.",
)
SETTLED = EventType("round.settled", EndedRoundData, "A round was played to its end and paid.")
VOIDED = EventType(
    "round.voided", VoidedData, "An unfinished round was called off, and every stake came back."
)
EXPIRED = EventType("round.expired", ExpiredData, "A dealt round passed its deadline with no decision.")
REVERSED = EventType(
    "round.reversed",
    ReversedData,
    "A settled round was undone. Its figures are repeated here, to be subtracted.",
)
