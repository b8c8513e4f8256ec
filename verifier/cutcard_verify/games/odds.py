"""Exact odds and best play for any rules, by enumeration.

Figures are per unit of one opening bet, with the Ante played as best suits the Ante alone. They ignore
`six_card_max_win`, whose effect depends on the stake.
"""

import json
from collections.abc import Sequence
from fractions import Fraction
from functools import lru_cache

from cutcard_verify.games.analysis import Analysis, Outcome, Tally
from cutcard_verify.games.game import Bets, Game
from cutcard_verify.games.red_dog import RedDog
from cutcard_verify.games.red_dog_odds import RedDogAnalysis
from cutcard_verify.games.rules import read_rules
from cutcard_verify.games.three_card import ThreeCardPoker
from cutcard_verify.games.three_card_odds import ThreeCardAnalysis
from cutcard_verify.protocol.encoding import canonical

__all__ = ["Outcome", "best_decision", "describe_best_play", "house_edges", "outcomes"]


def outcomes(game: Game) -> dict[str, list[Outcome]]:
    """Every way each opening bet can end, best first. The Ante's include the Play or Raise and the bonus."""
    return {bet: _outcomes(tally) for bet, tally in _tallies(canonical(game.document)).items()}


def house_edges(game: Game) -> dict[str, Fraction]:
    """The share of each opening bet that the house keeps; below zero where the rules favour the player."""
    return {
        bet: -sum((outcome.probability * outcome.net for outcome in ends), Fraction(0))
        for bet, ends in outcomes(game).items()
    }


def best_decision(game: Game, shown_cards: Sequence[str], bets: Bets | None = None) -> str:
    """The decision that returns most. The opening `bets` matter only where a fold loses side bets."""
    return _analysis(canonical(game.document)).best_decision(shown_cards, bets or {})


def describe_best_play(game: Game) -> str:
    return _analysis(canonical(game.document)).describe_best_play()


@lru_cache(maxsize=256)
def _analysis(rules: bytes) -> Analysis:
    game = read_rules(json.loads(rules))
    if isinstance(game, ThreeCardPoker):
        return ThreeCardAnalysis(game)
    if isinstance(game, RedDog):
        return RedDogAnalysis(game)
    raise NotImplementedError(f"no odds are known for {game.document['game']}")


@lru_cache(maxsize=256)
def _tallies(rules: bytes) -> dict[str, Tally]:
    return _analysis(rules).tallies()


def _outcomes(tally: Tally) -> list[Outcome]:
    deals = tally.total()
    ends = [Outcome(label, Fraction(count, deals), net) for (label, net), count in tally.items() if count]
    return sorted(ends, key=lambda outcome: (-outcome.net, outcome.probability, outcome.label))
