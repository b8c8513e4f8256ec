"""The events of referral terms and commission, and the parts that replies share with them."""

from enum import StrEnum
from typing import Annotated

from pydantic import Field

from cutcard.base.fields import AmountText, Currency, TimeText, TypedDict, about
from cutcard.events.declaring import EventType


class CommissionBasis(StrEnum):
    THEORETICAL_WIN = "theoretical_win"
    COUNTED = "counted"


_Start = TypedDict("_Start", {"from": Annotated[TimeText, about("They hold for rounds settled from then.")]})


class ReferralTerms(_Start):
    basis: CommissionBasis
    share: Annotated[AmountText, Field(examples=["0.25"])]


class ReferrerTerms(_Start):
    player: Annotated[str, about("The referrer.")]
    basis: CommissionBasis | None
    share: Annotated[AmountText | None, about("Null, with `basis`, where the house's terms hold.")]


class ClaimFacts(TypedDict):
    player: str
    currency: Currency
    amount: AmountText
    reference: str


class ClaimedData(ClaimFacts):
    claim: Annotated[str, about("The claim's id, which is the subject of its ledger entry.")]


TERMS_SET = EventType("referral_terms.set", ReferralTerms, "There are new referral terms.")
OWN_TERMS_SET = EventType(
    "referrer_terms.set", ReferrerTerms, "One referrer has terms of their own, or has the house's again."
)
COMMISSION_CLAIMED = EventType(
    "commission.claimed", ClaimedData, "A referrer moved commission to their balance."
)
