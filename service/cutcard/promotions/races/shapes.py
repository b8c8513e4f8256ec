"""What the races' replies and events share."""

from pydantic import BaseModel, Field

from cutcard.base.fields import AmountText, Currency, TimeText


class RaceFacts(BaseModel):
    name: str
    start: TimeText
    end: TimeText = Field(description="A round that settles at this very time is outside the race.")
    currency: Currency
    prizes: list[AmountText] = Field(description="First place first.")
