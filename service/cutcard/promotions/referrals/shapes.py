"""What the referrals' replies and events share."""

from pydantic import BaseModel, Field

from cutcard.base.fields import AmountText, TimeText
from cutcard.promotions.referrals.terms import CommissionBasis


class ReferralTerms(BaseModel):
    basis: CommissionBasis
    share: AmountText = Field(examples=["0.25"])
    start: TimeText = Field(alias="from", description="They hold for rounds that settle from then.")
