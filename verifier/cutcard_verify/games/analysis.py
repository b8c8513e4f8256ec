"""What the odds of every game are made of."""

from collections import Counter
from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple, Protocol

from cutcard_verify.games.game import Bets

Tally = Counter[tuple[str, int]]
"""Equally likely deals, counted by label and net win."""


class Outcome(NamedTuple):
    label: str
    probability: Fraction
    net: int
    """Won (or, below zero, lost) for each unit of the opening bet."""


class Analysis(Protocol):
    def tallies(self) -> dict[str, Tally]: ...

    def best_decision(self, shown: Sequence[str], bets: Bets) -> str: ...

    def describe_best_play(self) -> str: ...


def describe_runs(names: Sequence[str], chosen: Sequence[bool]) -> str:
    """The chosen stretches of an ascending scale, such as "at 1 and from 7 up"."""
    starts = [index for index, is_in in enumerate(chosen) if is_in and (index == 0 or not chosen[index - 1])]
    runs = []
    for start in starts:
        end = [*chosen, False].index(False, start) - 1
        if end == len(names) - 1:
            runs.append(f"from {names[start]} up")
        else:
            runs.append(f"at {names[start]}" if start == end else f"from {names[start]} to {names[end]}")
    return " and ".join(runs)
