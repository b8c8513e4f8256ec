"""A ledger entry: why money moved, and its legs, which are the change to each account and sum to zero."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Literal, cast, get_args

from cutcard.base.money import load_amounts

PlayerAccount = Literal["available", "held", "withdraw_only"]
HouseAccount = Literal[
    "in_play", "house", "charity", "cashier", "fees", "adjustments", "promotions", "demo", "shortfall"
]
Account = PlayerAccount | HouseAccount
Legs = Mapping[Account, int]
Cause = Literal[
    "bet",
    "raise",
    "settlement",
    "void",
    "expiry",
    "reversal",
    "deposit",
    "deposit-reversal",
    "adjustment",
    "withdrawal",
    "withdrawal-sent",
    "withdrawal-release",
    "withdrawal-reopened",
    "grant",
    "prize",
    "commission",
    "restored-round",
    "restored-prize",
    "restore-shortfall",
]

PLAYER_ACCOUNTS: tuple[PlayerAccount, ...] = get_args(PlayerAccount)
ACCOUNTS: frozenset[Account] = frozenset(PLAYER_ACCOUNTS + get_args(HouseAccount))


@dataclass(slots=True)
class Origin:
    """What an entry is for. The store takes one entry for each cause, subject, attempt and currency."""

    cause: Cause
    subject: str
    """The id of the round, deposit or other thing that moved the money."""
    time: int
    """When it is posted, even in a replay: an earlier time would contradict statements signed meanwhile."""
    reason: str | None = None
    attempt: int = 0
    """Above zero only after a restore, where a step has to be corrected or taken again."""
    reference: str | None = None
    """A deposit's, by which the player can find it on its own chain."""


def load_legs(stored: str) -> Legs:
    return cast(Legs, load_amounts(stored))


def sum_legs(many: Iterable[Legs]) -> Legs:
    total: dict[Account, int] = {}
    for legs in many:
        for account, change in legs.items():
            total[account] = total.get(account, 0) + change
    return {account: change for account, change in total.items() if change}


def negated(legs: Legs) -> Legs:
    return {account: -change for account, change in legs.items()}
