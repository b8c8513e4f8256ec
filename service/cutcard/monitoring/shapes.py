"""A bet's return, which a reply and an event share."""

from typing import Literal

from pydantic import BaseModel, Field

from cutcard.base.fields import AmountText, Currency, SignedAmountText


class BetReturn(BaseModel):
    table: str = Field(examples=["three-card"])
    bet: str = Field(description="The Ante's figures include the Play, Raise and bonus.", examples=["ante"])
    currency: Currency
    rounds: int
    staked: AmountText = Field(description="On this opening bet.")
    house_win: SignedAmountText
    theoretical_win: SignedAmountText = Field(description="The house's, against best play, with any cap.")
    actual_return: float = Field(description="1 - house_win / staked.", examples=[0.9712])
    theoretical_return: float = Field(examples=[0.9663])
    standard_deviations: float = Field(description="How far the players' win lies above theory.")
    alarm: Literal["high", "low"] | None = Field(description="It stays until the figures are reset.")
