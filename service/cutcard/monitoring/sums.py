"""The running sums of one bet at one table in one currency. They are all that the alarm needs."""

from collections.abc import Iterator
from dataclasses import asdict, dataclass
from typing import Self

import orjson

from cutcard.base.money import load_amount
from cutcard.monitoring.distributions import Distribution
from cutcard_verify.protocol.encoding import COIN, Json

_SIDE_BETS = ("pair_plus", "six_card")


@dataclass(slots=True)
class Sums:
    rounds: int = 0
    staked: int = 0
    won: int = 0
    """The players' net win, below zero where they lost."""
    expected: int = 0
    squared_stakes: int = 0
    largest_stake: int = 0
    level_excess: int = 0
    """What `won - expected` would be if every stake had been one coin."""

    @classmethod
    def load(cls, stored: str) -> Self:
        return cls(**{name: int(value) for name, value in orjson.loads(stored).items()})

    def dump(self) -> str:
        return orjson.dumps({name: str(value) for name, value in asdict(self).items()}).decode()

    def add(self, distribution: Distribution, currency: str, stake: int, won: int) -> None:
        expected = distribution.expected_win(stake, currency)
        self.rounds += 1
        self.staked += stake
        self.won += won
        self.expected += expected
        self.squared_stakes += stake * stake
        self.level_excess += (won - expected) * COIN // stake
        self.largest_stake = max(self.largest_stake, stake)


def results(ended: Json) -> Iterator[tuple[str, int, int]]:
    """Each opening bet in a round's event, with its stake and net win.

    The Play, the Raise and the ante bonus count towards the Ante, as they do in its house edge.
    """
    bets = ended["bets"]
    rest = load_amount(ended["returned"]) - load_amount(ended["staked"])
    for bet in _SIDE_BETS:
        if bet in bets:
            stake = load_amount(bets[bet])
            won = load_amount(ended["returns"][bet]) - stake
            rest -= won
            yield bet, stake, won
    if "ante" in bets:
        yield "ante", load_amount(bets["ante"]), rest
