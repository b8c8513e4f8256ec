"""Three Card Poker's odds, from the settlement code itself and exact counts of the deals."""

from collections import Counter
from collections.abc import Sequence
from functools import cached_property

from cutcard_verify.games import counting
from cutcard_verify.games.analysis import Tally, describe_runs
from cutcard_verify.games.counting import Hand
from cutcard_verify.games.game import Bets
from cutcard_verify.games.hands import Strength, name_ranks, name_row, paytable_row, strength
from cutcard_verify.games.three_card import Showdown, ThreeCardPoker

_AS_COUNTED = (Showdown.UNQUALIFIED, Showdown.WIN, Showdown.TIE, Showdown.LOSS)


class ThreeCardAnalysis:
    def __init__(self, game: ThreeCardPoker) -> None:
        self._game = game
        self._rules = game.document
        self._results: dict[str, dict[Showdown, tuple[str, int]]] = {}

    def tallies(self) -> dict[str, Tally]:
        tally = {"ante": self._ante, "pair_plus": self._pair_plus, "six_card": self._six_card}
        return {bet: tally[bet]() for bet in self._game.opening_bets}

    def best_decision(self, shown: Sequence[str], bets: Bets) -> str:
        hand = tuple(sorted(shown[:3]))
        gain = bets.get("ante", 1) * self._gain_by_playing(hand)
        if self._rules["fold_loses_side_bets"]:
            gain += self._side_returns(hand, bets)
        return "play" if gain > 0 else "fold"

    def describe_best_play(self) -> str:
        plays: dict[Strength, bool] = {}
        for hand in counting.hand_classes():
            plays[strength(hand)] = plays.get(strength(hand), False) or hand not in self._folded
        scale = sorted(plays)
        advice = "play " + describe_runs(
            [name_ranks(hand) for hand in scale], [plays[hand] for hand in scale]
        )
        if self._rules["fold_loses_side_bets"] and self._rules["six_card"]:
            advice += (
                "; a fold loses the 6 Card Bonus too, so with that bet weaker hands may be worth playing"
            )
        return advice

    @cached_property
    def _folded(self) -> frozenset[Hand]:
        return frozenset(hand for hand in counting.hand_classes() if self._gain_by_playing(hand) <= 0)

    def _gain_by_playing(self, hand: Hand) -> int:
        """In Antes, summed over the dealer's hands."""
        results = self._ante_results(strength(hand))
        counts = zip(_AS_COUNTED, counting.dealer_counts(hand), strict=True)
        played = sum(count * results[showdown][1] for showdown, count in counts)
        return played - counting.DEALER_HANDS * results[Showdown.FOLD][1]

    def _side_returns(self, hand: Hand, bets: Bets) -> int:
        """What the side bets bring back if they stand, summed over the dealer's hands."""
        total = counting.DEALER_HANDS * self._game.pair_plus_return(strength(hand), bets.get("pair_plus", 0))
        if "six_card" in bets:
            counts = counting.six_card_counts_with(hand)
            total += bets["six_card"] * sum(
                counts[row] * (odds + 1) for row, odds in self._rules["six_card"].items()
            )
        return total

    def _ante_results(self, player: Strength) -> dict[Showdown, tuple[str, int]]:
        """The label and net win of each showdown. Hands of one bonus row share them."""
        row = paytable_row(player, self._rules["ante_bonus"] or ())
        if row not in self._results:
            self._results[row] = {showdown: self._ante_result(player, row, showdown) for showdown in Showdown}
        return self._results[row]

    def _ante_result(self, player: Strength, row: str, showdown: Showdown) -> tuple[str, int]:
        returns = self._game.ante_returns(player, showdown, 1)
        label = f"{showdown.value}, {name_row(row)} bonus" if "ante_bonus" in returns else showdown.value
        return label, sum(returns.values()) - (1 if showdown is Showdown.FOLD else 2)

    def _ante(self) -> Tally:
        tally: Tally = Counter()
        for hand, weight in counting.hand_classes().items():
            results = self._ante_results(strength(hand))
            if hand in self._folded:
                tally[results[Showdown.FOLD]] += weight * counting.DEALER_HANDS
                continue
            for showdown, count in zip(_AS_COUNTED, counting.dealer_counts(hand), strict=True):
                tally[results[showdown]] += weight * count
        return tally

    def _pair_plus(self) -> Tally:
        # Best play never folds a pair or better, so fold_loses_side_bets costs this bet nothing.
        tally: Tally = Counter()
        for hand, weight in counting.hand_classes().items():
            player = strength(hand)
            row = paytable_row(player, self._rules["pair_plus"])
            tally[name_row(row), self._game.pair_plus_return(player, 1) - 1] += weight
        return tally

    def _six_card(self) -> Tally:
        # Six cards can be shared between player and dealer in 20 ways.
        counts = Counter({row: 20 * count for row, count in counting.six_card_counts().items()})
        tally: Tally = Counter()
        if self._rules["fold_loses_side_bets"]:
            # These are the folds of best play for the Ante alone. A player with much on this bet does better
            # to play more hands.
            for hand in self._folded:
                weight = counting.hand_classes()[hand]
                counts.subtract(
                    {row: weight * count for row, count in counting.six_card_counts_with(hand).items()}
                )
                tally["lost by a fold", -1] += weight * counting.DEALER_HANDS
        for row, count in counts.items():
            tally[name_row(row or "below three of a kind"), self._rules["six_card"].get(row, -1)] += count
        return tally
