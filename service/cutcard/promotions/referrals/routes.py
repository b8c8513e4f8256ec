"""The Referral Bonus."""

from typing import Annotated

from fastapi import Query
from pydantic import Field, field_validator

from cutcard.base.errors import Code
from cutcard.base.fields import Amount, Body, Currency, Reference
from cutcard.http.access import Open
from cutcard.http.call import Call
from cutcard.http.queries import Paging
from cutcard.http.routing import Routes
from cutcard.players.api_keys.keys import OperatorScope, PlayerScope
from cutcard.promotions.referrals import commissions, own_terms, terms
from cutcard.promotions.referrals.commissions import CommissionClaim, CommissionClaims, Commissions, Referral
from cutcard.promotions.referrals.events import CommissionBasis, ReferralTerms, ReferrerTerms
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


class CommissionClaimRequest(Body):
    currency: Currency
    reference: Reference = Field(
        description="Names one claim among this player's, which makes a repeat safe."
    )


@routes.add("GET /v1/referral", PlayerScope.READ)
async def get_referral(call: Call) -> Referral:
    """The player's referral code, the terms, and their commission in each currency."""
    return await commissions.referral_view(call.house.store, call.player)


@routes.add(
    "POST /v1/referral/claims",
    PlayerScope.PLAY,
    refusals=[Code.CONFLICT, Code.INSUFFICIENT_FUNDS, Code.HOUSE_FROZEN],
)
async def claim_commission(call: Call, body: CommissionClaimRequest) -> CommissionClaim:
    """Moves what is claimable in one currency to the balance, as far as that has room. The rest is kept."""
    return await commissions.claim_commission(call.house, call.player, body.currency, body.reference)


@routes.add("GET /v1/referral/claims", PlayerScope.READ)
async def list_commission_claims(call: Call, page: Paging) -> CommissionClaims:
    """The player's claims, newest first."""
    return await commissions.claims_page(call.house.store, call.player, page)


@routes.add("POST /v1/referral/terms", OperatorScope.PROMOTIONS)
async def set_referral_terms(call: Call, body: ReferralTermsRequest) -> ReferralTerms:
    """For rounds that settle from now on. No round earns more than its theoretical win."""
    return (await terms.set_terms(call.house, body.basis, body.share)).view()


@routes.add("GET /v1/referral/terms", Open.ANYONE)
async def list_referral_terms(call: Call, page: Paging) -> terms.ReferralTermsHistory:
    """All the terms that there have been, newest first."""
    return await terms.terms_history(call.house.store, page)


@routes.add("POST /v1/players/{player_id}/referral-terms", OperatorScope.PROMOTIONS)
async def set_referrer_terms(call: Call, player_id: str, body: ReferralTermsRequest) -> ReferrerTerms:
    """This referrer's terms in place of the house's, for rounds that settle from now on."""
    return await own_terms.set_own_terms(call.house, player_id, body.basis, body.share)


@routes.add("POST /v1/players/{player_id}/referral-terms/clear", OperatorScope.PROMOTIONS)
async def clear_referrer_terms(call: Call, player_id: str) -> ReferrerTerms:
    """Puts this referrer back on the house's terms."""
    return await own_terms.set_own_terms(call.house, player_id, None, None)


@routes.add("GET /v1/referral/referrers", OperatorScope.PROMOTIONS)
async def list_referrer_terms(
    call: Call, page: Paging, player: Annotated[str | None, Query(max_length=64)] = None
) -> own_terms.Referrers:
    """The referrers who have terms of their own, the most recently set first."""
    return await own_terms.referrers_page(call.house.store, player, page)


@routes.add("GET /v1/referral/commissions", OperatorScope.PROMOTIONS)
async def list_commissions(
    call: Call, page: Paging, player: Annotated[str | None, Query(max_length=64)] = None
) -> Commissions:
    """What every referrer, or one, has accrued and claimed."""
    return await commissions.commissions_page(call.house.store, player, page)
