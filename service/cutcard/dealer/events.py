"""The events of a round. None of them shows a card."""

from pydantic import Field

from cutcard.base.fields import AmountText, Currency, SignedAmountText, TimeText
from cutcard.events.declaring import EventData


class _RoundData(EventData):
    round: str = Field(description="The round's id.")
    player: str
    table: str = Field(examples=["three-card"])
    currency: Currency
    staked: AmountText = Field(description="The sum of the round's bets so far.")


class _UnfinishedRoundData(_RoundData):
    held: AmountText = Field(description="Set aside for the Play bet, besides `staked`.")


class _EndedRoundData(_RoundData):
    referrer: str | None = Field(description="The id of the player who referred this one.")
    returned: AmountText = Field(description="All that came back to the player, stakes included.")
    counted: AmountText = Field(description="The turnover that counts toward promotions.")
    theoretical_win: SignedAmountText = Field(
        description="What the house expects to win from the opening bets. It may be finer than the currency, "
        "and is negative where the table's rules favour the player."
    )
    bets: dict[str, AmountText] = Field(examples=[{"ante": "10", "play": "10"}])
    returns: dict[str, AmountText] = Field(examples=[{"ante": "20", "play": "10"}])


class RoundSealedData(_UnfinishedRoundData, event_type="round.sealed"):
    """A bet was taken with the hash of a client seed, and waits for the seed."""


class RoundDealtData(_UnfinishedRoundData, event_type="round.dealt"):
    """The cards were dealt, and the round waits for a decision. A round that needs none skips this."""


class RoundSettledData(_EndedRoundData, event_type="round.settled"):
    """A round was played to its end and paid."""


class RoundVoidedData(_EndedRoundData, event_type="round.voided"):
    """An unfinished round was called off, and every stake came back."""

    reason: str


class RoundExpiredData(_EndedRoundData, event_type="round.expired"):
    """A dealt round passed its deadline with no decision."""

    charity: AmountText = Field(description="What was forfeited. It goes to charity, not to the house.")


class RoundReversedData(_EndedRoundData, event_type="round.reversed"):
    """A settled round was undone. Its figures are repeated here, to be subtracted."""

    reason: str
    shortfall: AmountText = Field(description="Winnings that the player no longer had to give back.")
    settled: TimeText = Field(description="When the round had settled, which names the period to correct.")
