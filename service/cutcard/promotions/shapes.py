"""What several of the promotions' replies share."""

from typing import Annotated

from pydantic import BaseModel, Field

from cutcard.base.fields import Currency, TimeText

UsdText = Annotated[
    str,
    Field(
        pattern=r"^(0|[1-9][0-9]*)(\.[0-9]*[1-9])?$",
        description="US dollars, exact, with up to 36 decimals.",
        examples=["1250.075"],
    ),
]
Pseudonym = Annotated[
    str, Field(description="Stands for one player in one period.", examples=["7c1e0b9a44d2f368"])
]


class RateBacklog(BaseModel):
    currency: Currency
    rounds: int
    since: TimeText = Field(description="When the first round that had to wait settled.")


class CountingProgress(BaseModel):
    counted_through: TimeText | None = Field(
        description="The time of the last event that the totals include."
    )
    events_behind: int = Field(
        description="Events of every type that counting has yet to read, or to read again after a correction."
    )
    waiting_for_rate: list[RateBacklog]
