"""What chance should do to each opening bet, under best play."""

from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import cache, cached_property

from cutcard.house.tables.table import Rules
from cutcard_verify.games.odds import Outcome, outcomes
from cutcard_verify.protocol.encoding import parse_amounts


@dataclass(frozen=True)
class Distribution:
    """Figures are the player's net win for each unit of the bet."""

    outcomes: list[Outcome]
    caps: Mapping[str, int]
    """The most that the bet wins, in each currency that has a cap."""
    depends_on_play: bool
    reach: int
    """The factor by which poor play can enlarge a win. At Red Dog, raising on a narrow spread doubles it."""

    @cached_property
    def mean(self) -> Fraction:
        return sum((outcome.probability * outcome.net for outcome in self.outcomes), Fraction(0))

    @cached_property
    def variance(self) -> Fraction:
        return sum((end.probability * (end.net - self.mean) ** 2 for end in self.outcomes), Fraction(0))

    @cached_property
    def deviations(self) -> list[tuple[float, float]]:
        """Each outcome's probability, and its distance above the mean."""
        return [(float(end.probability), float(end.net - self.mean)) for end in self.outcomes]

    def expected_win(self, stake: int, currency: str) -> int:
        """Rounded down, by less than 10^-18 coin."""
        mean, cap = self.mean, self.caps.get(currency)
        expected = stake * mean.numerator // mean.denominator
        if cap is not None:
            for _, probability, net in self.outcomes:
                if stake * net <= cap:
                    break
                expected -= (stake * net - cap) * probability.numerator // probability.denominator
        return expected


@cache
def distributions_of(rules: Rules) -> Mapping[str, Distribution]:
    document = rules.game.document
    caps = {"six_card": parse_amounts(document.get("six_card_max_win") or {})}
    reach = 2 if document["game"] == "red-dog" else 1
    return {
        bet: Distribution(ends, caps.get(bet, {}), bet == "ante" or document["fold_loses_side_bets"], reach)
        for bet, ends in outcomes(rules.game).items()
    }
