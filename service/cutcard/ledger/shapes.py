"""What a player is shown of the ledger."""

from typing import Annotated, NotRequired

from pydantic import Field

from cutcard.base.fields import AmountText, Currency, SignedAmountText, TimeText, TypedDict, about


class Balance(TypedDict):
    available: AmountText
    held: Annotated[AmountText, about("Play bets still to come, and withdrawals not yet sent.")]
    withdraw_only: NotRequired[
        Annotated[AmountText | None, about("Deposits past a limit. Absent where zero.")]
    ]


class Balances(TypedDict):
    balances: Annotated[dict[str, Balance], Field(examples=[{"USDT": {"available": "80", "held": "10"}}])]
    ledger_cursor: Annotated[str, about("As `after` in GET /v1/ledger, gives every later change.")]
    debts: Annotated[dict[str, AmountText], about("What the player owes the house, by currency.")]


class Change(TypedDict):
    available: SignedAmountText
    held: SignedAmountText
    withdraw_only: NotRequired[SignedAmountText | None]


class LedgerEntry(TypedDict):
    id: str
    number: Annotated[int, about("Its place among the player's entries, from 1 with no gaps.")]
    time: TimeText
    currency: Currency
    cause: Annotated[str, Field(examples=["bet", "settlement", "deposit"])]
    subject: Annotated[str, about("The id of the round, deposit or other thing that moved the money.")]
    reason: Annotated[str | None, about("The operator's, for a correction.")]
    change: Change
    balance: Annotated[Balance, about("After this entry.")]


class Ledger(TypedDict):
    entries: list[LedgerEntry]
    next: str


class LatestEntries(TypedDict):
    entries: list[LedgerEntry]
    next: str | None
