"""The models of limits, which replies and events share."""

from typing import Literal

from pydantic import BaseModel, Field

from cutcard.base.fields import AmountText, Currency, TimeText

LimitKind = Literal["wager", "loss", "deposit"]
LimitPeriod = Literal["day", "week", "month"]
Setter = Literal["player", "operator"]


class PendingLimit(BaseModel):
    amount: AmountText | None = Field(description="Null where the limit is being removed.")
    effective: TimeText


class LimitFacts(BaseModel):
    set_by: Setter
    kind: LimitKind
    period: LimitPeriod
    currency: Currency
    amount: AmountText
    pending: PendingLimit | None = Field(description="A loosening that is waiting.")


class PendingPace(BaseModel):
    seconds: int
    effective: TimeText


class PaceFacts(BaseModel):
    set_by: Setter
    seconds: int
    pending: PendingPace | None = Field(description="A loosening that is waiting.")


class Exclusions(BaseModel):
    cool_off_until: TimeText | None
    self_exclusion_until: TimeText | None = Field(description="In the year 9999 where it is permanent.")
