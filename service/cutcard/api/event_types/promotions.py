"""The events of rates, races, prizes and referral commission."""

from pydantic import Field

from cutcard.api.event_types.base import EventData
from cutcard.api.fields import AmountText, Currency, TimeText
from cutcard.api.promotion_shapes import RaceFacts, ReferralTerms


class RateSetData(EventData, event_type="rate.set"):
    """A currency has a new USD rate."""

    currency: Currency
    rate: AmountText = Field(description="US dollars for one coin.")
    start: TimeText = Field(alias="from", description="It values rounds that settle from then.")


class RateCorrectedData(RateSetData, event_type="rate.corrected"):
    """A wrong rate was replaced, for all the time that it held. Closed periods stand."""

    wrong: AmountText
    reason: str


class PeriodWaitingData(EventData, event_type="period.waiting_for_rate"):
    """A race or a giveaway's day is over, and cannot close until its rounds have a USD rate."""

    kind: str = Field(examples=["race", "giveaway"])
    period: str = Field(description="The id of the race or draw.")
    waiting_rounds: int
    currencies: list[Currency] = Field(description="Those in which rounds have waited since before its end.")


class ReferralTermsSetData(EventData, ReferralTerms, event_type="referral_terms.set"):
    """There are new referral terms."""


class RaceCreatedData(EventData, RaceFacts, event_type="race.created"):
    """A race was announced."""

    race: str


class RaceCancelledData(EventData, event_type="race.cancelled"):
    """A race was called off, and nobody wins it."""

    race: str


class RaceClosedData(EventData, event_type="race.closed"):
    """All of a race's rounds are counted, and its standings are final. Its prizes are paid next."""

    race: str
    winners: list[str] = Field(description="Players' ids, first place first.")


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


class CommissionClaimedData(EventData, event_type="commission.claimed"):
    """A referrer moved commission to their balance."""

    claim: str = Field(description="The claim's id, which is the subject of its ledger entry.")
    player: str
    currency: Currency
    amount: AmountText
    reference: str
