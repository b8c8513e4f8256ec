"""The events of referral terms and commission."""

from pydantic import Field

from cutcard.base.fields import AmountText, Currency
from cutcard.events.declaring import EventData
from cutcard.promotions.referrals.shapes import ReferralTerms


class ReferralTermsSetData(EventData, ReferralTerms, event_type="referral_terms.set"):
    """There are new referral terms."""


class CommissionClaimedData(EventData, event_type="commission.claimed"):
    """A referrer moved commission to their balance."""

    claim: str = Field(description="The claim's id, which is the subject of its ledger entry.")
    player: str
    currency: Currency
    amount: AmountText
    reference: str
