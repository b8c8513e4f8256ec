"""The tables as anyone may see them, and the bets that they take."""

from typing import Annotated, Any

from pydantic import Field

from cutcard.base.fields import Amount, AmountText, Body, TypedDict, about


class Bets(Body):
    ante: Amount | None = None
    pair_plus: Amount | None = None
    six_card: Amount | None = None


class BetLimits(TypedDict):
    min: AmountText
    max: AmountText


class Table(TypedDict):
    id: Annotated[str, Field(examples=["red-dog"])]
    rules: Annotated[
        dict[str, Any],
        Field(examples=[{"game": "red-dog", "decks": 1, "spread": [5, 4, 2, 1], "three_of_a_kind": 11}]),
    ]
    limits: Annotated[
        dict[str, dict[str, BetLimits]], Field(examples=[{"USDT": {"ante": {"min": "0.01", "max": "450"}}}])
    ]
    house_edge: Annotated[dict[str, str], Field(examples=[{"ante": "523/16575"}])]


class Tables(TypedDict):
    tables: list[Table]
    closed: Annotated[list[str], about("The tables that take no new bets just now.")]
