"""A ledger entry as the protocol spells it, and the sums of entries. An entry's hash is its `digest`."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple, Self

from cutcard_verify.checks.errors import CheckError, require_shape
from cutcard_verify.money.members import ACCOUNTS, MONEY_LINES
from cutcard_verify.protocol.encoding import Json, digest, format_amount, format_time, parse_sum
from cutcard_verify.protocol.statements import ENTRY


class Figures(NamedTuple):
    """A player's five accounts in one currency, or a change to them."""

    available: int = 0
    held: int = 0
    withdraw_only: int = 0
    in_play: int = 0
    debt: int = 0

    @classmethod
    def parse(cls, spelt: Mapping[str, str]) -> Self:
        return cls._make([parse_sum(spelt[account]) for account in ACCOUNTS])

    @property
    def owed(self) -> int:
        return self.available + self.held + self.withdraw_only + self.in_play

    @property
    def worth(self) -> int:
        """Of a balance. A debt below zero counts for nothing, or "repaying" one would hide a debit."""
        return self.owed - max(0, self.debt)

    def plus(self, change: "Figures") -> "Figures":
        return Figures._make(map(int.__add__, self, change))

    def minus(self, change: "Figures") -> "Figures":
        return Figures._make(map(int.__sub__, self, change))

    def spelt(self) -> dict[str, str]:
        return dict(zip(ACCOUNTS, map(format_amount, self), strict=True))


NOTHING = Figures()
Balances = dict[str, Figures]
"""By currency."""


class Position(NamedTuple):
    number: int
    head: str | None
    balances: Balances


def make_entry(
    *,
    player: str,
    number: int,
    time: int,
    currency: str,
    cause: str,
    subject: str,
    reason: str | None,
    reference: str | None,
    change: Figures,
    previous: str | None,
) -> Json:
    return {
        "type": ENTRY,
        "player": player,
        "number": number,
        "time": format_time(time),
        "currency": currency,
        "cause": cause,
        "subject": subject,
        "reason": reason,
        "reference": reference,
        "change": change.spelt(),
        "previous": previous,
    }


def spell_balances(balances: Mapping[str, Figures]) -> dict[str, dict[str, str]]:
    return {currency: figures.spelt() for currency, figures in balances.items() if any(figures)}


def read_balances(statement: Json) -> Balances:
    return {currency: Figures.parse(spelt) for currency, spelt in statement["balances"].items()}


def owed_in(balances: Mapping[str, Figures]) -> dict[str, int]:
    """By currency, leaving out those with nothing owed."""
    return {currency: figures.owed for currency, figures in balances.items() if figures.owed}


def rewind(statement: Json, entries: Sequence[Any]) -> Position:
    """Where the ledger stood before `entries`, which must lead in order up to a checked balance statement."""
    number, head, balances = statement["number"], statement["head"], read_balances(statement)
    for entry in reversed(entries):
        require_shape(MONEY_LINES[ENTRY], entry)
        if digest(entry) != head:
            raise CheckError("unlinked", f"entry {entry['number']} does not lead to the signed head")
        if (entry["player"], entry["number"]) != (statement["player"], number):
            raise CheckError("ledger-fork", f"the ledger's entry {number} has another number or player")
        currency, number, head = entry["currency"], number - 1, entry["previous"]
        balances[currency] = balances.get(currency, NOTHING).minus(Figures.parse(entry["change"]))
    return Position(number, head, balances)
