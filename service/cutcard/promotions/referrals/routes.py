"""The Referral Bonus."""

from typing import Annotated

from fastapi import Query
from pydantic import BaseModel, Field, field_validator

from cutcard.base.errors import Code
from cutcard.base.fields import (
    Amount,
    AmountText,
    Body,
    Currency,
    Reference,
    SignedAmountText,
    TimeText,
)
from cutcard.http.access import Open
from cutcard.http.call import Call, Reply
from cutcard.http.queries import Paging
from cutcard.http.routing import Routes
from cutcard.players.api_keys.keys import OperatorScope, PlayerScope
from cutcard.promotions.referrals import commissions, terms
from cutcard.promotions.referrals.shapes import ReferralTerms
from cutcard.promotions.referrals.terms import CommissionBasis
from cutcard_verify.protocol.encoding import COIN

routes = Routes("Promotions")


class ReferralTermsRequest(Body):
    basis: CommissionBasis = CommissionBasis.THEORETICAL_WIN
    share: Amount = Field(description="From 0, which stops commission, to 1.", examples=["0.25"])

    @field_validator("share")
    @classmethod
    def _at_most_the_whole(cls, share: int) -> int:
        if share > COIN:
            raise ValueError('a share is from 0 to 1: write 25% as "0.25"')
        return share


class ReferralTermsHistory(BaseModel):
    terms: list[ReferralTerms]
    next: str | None


class Commission(BaseModel):
    player: str = Field(description="The referrer.")
    currency: Currency
    accrued: AmountText = Field(description="In all, less reversals. Exact, with up to 36 decimals.")
    claimed: AmountText
    balance: SignedAmountText = Field(description="Accrued less claimed. Below zero it is a debt.")
    claimable: AmountText = Field(description="The balance, in whole units of the currency.")


class Commissions(BaseModel):
    commissions: list[Commission]
    next: str | None


class Referral(BaseModel):
    code: str = Field(description="Others give it as `referrer` when they sign up.")
    referred: int = Field(description="How many players did.")
    terms: ReferralTerms | None
    commissions: list[Commission]


class CommissionClaimRequest(Body):
    currency: Currency
    reference: Reference = Field(
        description="Names one claim among this player's, which makes a repeat safe."
    )


class CommissionClaim(BaseModel):
    id: str
    player: str
    currency: Currency
    amount: AmountText
    reference: str
    time: TimeText


class CommissionClaims(BaseModel):
    claims: list[CommissionClaim]
    next: str | None


@routes.add("GET /v1/referral", PlayerScope.READ, Referral)
async def get_referral(call: Call) -> Reply:
    """The player's referral code, the terms, and their commission in each currency."""
    return Reply(await commissions.referral_view(call.house.store, call.player))


@routes.add(
    "POST /v1/referral/claims",
    PlayerScope.PLAY,
    CommissionClaim,
    refusals=[Code.CONFLICT, Code.INSUFFICIENT_FUNDS, Code.HOUSE_FROZEN],
)
async def claim_commission(call: Call, body: CommissionClaimRequest) -> Reply:
    """Moves what is claimable in one currency to the balance, as far as that has room. The rest is kept."""
    return Reply(await commissions.claim_commission(call.house, call.player, body.currency, body.reference))


@routes.add("GET /v1/referral/claims", PlayerScope.READ, CommissionClaims)
async def list_commission_claims(call: Call, page: Paging) -> Reply:
    """The player's claims, newest first."""
    return Reply(await commissions.claims_page(call.house.store, call.player, page))


@routes.add("POST /v1/referral/terms", OperatorScope.PROMOTIONS, ReferralTerms)
async def set_referral_terms(call: Call, body: ReferralTermsRequest) -> Reply:
    """For rounds that settle from now on. No round earns more than its theoretical win."""
    return Reply((await terms.set_terms(call.house, body.basis, body.share)).view())


@routes.add("GET /v1/referral/terms", Open.ANYONE, ReferralTermsHistory)
async def list_referral_terms(call: Call, page: Paging) -> Reply:
    """All the terms that there have been, newest first."""
    return Reply(await terms.terms_history(call.house.store, page))


@routes.add("GET /v1/referral/commissions", OperatorScope.PROMOTIONS, Commissions)
async def list_commissions(
    call: Call, page: Paging, player: Annotated[str | None, Query(max_length=64)] = None
) -> Reply:
    """What every referrer, or one, has accrued and claimed."""
    return Reply(await commissions.commissions_page(call.house.store, player, page))
