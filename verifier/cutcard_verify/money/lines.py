"""The authentic lines about money, as the checks across lines keep them."""

from bisect import bisect_right
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import accumulate
from sys import intern
from typing import NamedTuple, Self

from cutcard_verify.history.findings import Place
from cutcard_verify.money.entries import Figures
from cutcard_verify.money.members import ACCOUNTS
from cutcard_verify.protocol.encoding import Json, digest, parse_sum, parse_time
from cutcard_verify.protocol.statements import CLOCK_SLACK_MS

RESERVING_CAUSES = ("bet", "raise")
ROUND_CAUSES = (*RESERVING_CAUSES, "settlement", "void", "expiry")
WITHDRAWAL_CAUSES = ("withdrawal", "withdrawal-sent", "withdrawal-release", "withdrawal-reopened")


class Entry(NamedTuple):
    digest: str
    place: Place
    player: str
    number: int
    time: int
    currency: str
    cause: str
    subject: str
    reason: str | None
    change: Figures
    previous: str | None

    @classmethod
    def read(cls, place: Place, line: Json) -> Self:
        """A long ledger repeats most of its values, so entries share them."""
        return cls(
            intern(digest(line)),
            place,
            intern(line["player"]),
            line["number"],
            parse_time(line["time"]),
            intern(line["currency"]),
            intern(line["cause"]),
            intern(line["subject"]),
            line["reason"],
            _shared_figures(*(line["change"][account] for account in ACCOUNTS)),
            line["previous"] and intern(line["previous"]),
        )

    @property
    def moves_money(self) -> bool:
        return bool(self.change.owed or self.change.debt)


@lru_cache(maxsize=4096)
def _shared_figures(*sums: str) -> Figures:
    return Figures._make(map(parse_sum, sums))


class Statement(NamedTuple):
    """A statement that names a position. They sort by position, and then by time."""

    number: int
    time: int
    digest: str
    place: Place
    epoch: str
    head: str | None
    members: Json

    @classmethod
    def read(cls, place: Place, members: Json, statement_digest: str) -> Self:
        time = parse_time(members["time"])
        return cls(
            members["number"], time, statement_digest, place, members["epoch"], members["head"], members
        )

    def deck_at(self, table: str) -> int:
        return int(self.members["decks"].get(table, 1))


class Round(NamedTuple):
    """What a proof says of money."""

    place: Place
    epoch: str
    table: str
    number: int
    commitment: bytes
    id: str
    time: int
    currency: str | None
    net: int


@dataclass(slots=True)
class Account:
    """All that the house signed about the money of one player."""

    house: str
    player: str
    statements: list[Statement] = field(default_factory=list)
    """The balance statements."""
    inclusions: list[Statement] = field(default_factory=list)
    """Those that lead to their root, each with the root's time."""
    counted: dict[str, dict[str, int]] = field(default_factory=dict)
    """By an inclusion's digest, what its leaves add up to in each currency."""
    payouts: list[Statement] = field(default_factory=list)


def is_well_before(one: int, other: int) -> bool:
    return one + CLOCK_SLACK_MS < other


class Timeline:
    """Things that have a number and a time."""

    def __init__(self, things: Iterable[Entry | Statement | Round]) -> None:
        ordered = sorted(things, key=lambda thing: thing.number)
        self._numbers = [thing.number for thing in ordered]
        self._earliest_onwards = list(accumulate((thing.time for thing in reversed(ordered)), min))[::-1]

    def had_passed(self, number: int, time: int) -> bool:
        """Whether one with a higher number is well before that time."""
        index = bisect_right(self._numbers, number)
        return index < len(self._numbers) and is_well_before(self._earliest_onwards[index], time)
