"""The return alarm. Its data is a row of `GET /v1/returns`."""

from typing import Annotated, Literal

from pydantic import Field

from cutcard.base.fields import AmountText, Currency, SignedAmountText, TypedDict, about
from cutcard.events.declaring import EventType

Alarm = Literal["high", "low"]


class BetReturn(TypedDict):
    table: Annotated[str, Field(examples=["three-card"])]
    bet: Annotated[str, about("The Ante's figures include the Play, Raise and bonus.", examples=["ante"])]
    currency: Currency
    rounds: int
    staked: Annotated[AmountText, about("On this opening bet.")]
    house_win: SignedAmountText
    theoretical_win: Annotated[SignedAmountText, about("The house's, against best play, with any cap.")]
    actual_return: Annotated[float, about("1 - house_win / staked.", examples=[0.9712])]
    theoretical_return: Annotated[float, Field(examples=[0.9663])]
    standard_deviations: Annotated[float, about("How far the players' win lies above theory.")]
    alarm: Annotated[Alarm | None, about("It stays until the figures are reset.")]


ALARM = EventType(
    "returns.alarm",
    BetReturn,
    "A bet's return has left what chance explains. Sent once, until its figures are reset.",
)
