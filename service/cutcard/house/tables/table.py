"""A table: an id, rules and limits."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import cache, cached_property

from cutcard.base.errors import Code, RefusedError
from cutcard.house.tables import shapes
from cutcard_verify.games.game import Game
from cutcard_verify.games.odds import house_edges
from cutcard_verify.games.rules import read_rules
from cutcard_verify.protocol.encoding import format_amount, hash_text


@dataclass(frozen=True)
class Rules:
    text: str
    """The canonical form of the rules document, as it is stored and hashed."""
    digest: str
    game: Game

    @cached_property
    def edges(self) -> Mapping[str, Fraction]:
        return house_edges(self.game)

    @cached_property
    def best_odds(self) -> int:
        return _largest_number(self.game.document)

    def theoretical_win(self, opening_bets: Mapping[str, int]) -> int:
        """Rounded down once, after the sum."""
        numerator, denominator = 0, 1
        for bet, amount in opening_bets.items():
            edge = self.edges[bet]
            numerator = numerator * edge.denominator + amount * edge.numerator * denominator
            denominator *= edge.denominator
        return numerator // denominator


def _largest_number(rule: object) -> int:
    if isinstance(rule, dict | list):
        return max(map(_largest_number, rule.values() if isinstance(rule, dict) else rule), default=0)
    return rule if isinstance(rule, int) else 0


@cache
def stored_rules(text: str) -> Rules:
    return Rules(text, hash_text(text), read_rules(json.loads(text)))


@dataclass(frozen=True)
class Limit:
    least: int
    most: int


@dataclass(frozen=True)
class Table:
    id: str
    rules: Rules
    limits: Mapping[str, Mapping[str, Limit]]
    """By currency, then by opening bet. Empty for a table that is no longer offered."""

    def require_within_limits(self, currency: str, bets: Mapping[str, int]) -> None:
        for bet, amount in bets.items():
            limit = self.limits[currency][bet]
            if not limit.least <= amount <= limit.most:
                span = f"{format_amount(limit.least)} to {format_amount(limit.most)} {currency}"
                raise RefusedError(Code.BET_LIMIT, f"bets.{bet}: this table takes {span}.", f"bets.{bet}")

    def view(self) -> shapes.Table:
        return {
            "id": self.id,
            "rules": self.rules.game.document,
            "limits": {
                currency: {
                    bet: {"min": format_amount(limit.least), "max": format_amount(limit.most)}
                    for bet, limit in limits.items()
                }
                for currency, limits in self.limits.items()
            },
            "house_edge": {
                bet: f"{edge.numerator}/{edge.denominator}" for bet, edge in self.rules.edges.items()
            },
        }
