"""Red Dog's odds, from settling every three ranks that can be dealt."""

from collections import Counter
from collections.abc import Sequence
from itertools import product

from cutcard_verify.games.analysis import Tally, describe_runs
from cutcard_verify.games.cards import RANKS
from cutcard_verify.games.game import Bets, IllegalPlay
from cutcard_verify.games.red_dog import RedDog

_SPREADS = range(1, 12)


class RedDogAnalysis:
    def __init__(self, game: RedDog) -> None:
        self._game = game
        self._of_each_rank = len(game.deck) // len(RANKS)

    def tallies(self) -> dict[str, Tally]:
        tally: Tally = Counter()
        each = self._of_each_rank
        for first, second, third in product([rank + "c" for rank in RANKS], repeat=3):
            ways = each * (each - (second == first)) * (each - (third == first) - (third == second))
            tally[self._result([first, second, third])] += ways
        return {"ante": tally}

    def best_decision(self, shown: Sequence[str], bets: Bets) -> str:
        spread = self._game.spread(shown)
        if spread is None:
            raise IllegalPlay("decision", "these cards leave nothing to decide")
        return "raise" if self._is_worth_raising(spread) else "call"

    def describe_best_play(self) -> str:
        chosen = [self._is_worth_raising(spread) for spread in _SPREADS]
        runs = describe_runs([f"a spread of {spread}" for spread in _SPREADS], chosen)
        return f"raise {runs}".replace(" to a spread of", " to")

    def _is_worth_raising(self, spread: int) -> bool:
        winners = spread * self._of_each_rank
        return winners * (self._game.spread_odds(spread) + 1) > len(self._game.deck) - 2

    def _result(self, cards: list[str]) -> tuple[str, int]:
        spread = self._game.spread(cards)
        decision = self.best_decision(cards, {}) if spread else None
        bets = self._game.place({"ante": 1}, decision) if decision else {"ante": 1}
        net = sum(self._game.settle(cards, bets, decision, "").returns.values()) - sum(bets.values())
        if spread:
            return f"spread {spread}, {decision}, {'won' if net > 0 else 'lost'}", net
        if cards[0] != cards[1]:
            return "neighbours, push", net
        return "three of a kind" if net else "pair, push", net
