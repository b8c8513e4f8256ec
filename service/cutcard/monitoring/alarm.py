"""Whether a bet's return is further from theory than chance explains.

Counting standard deviations would raise false alarms: after one long shot in a small sample, after one large
stake, and sooner or later just from looking often. So this is a sequential test. With Y a bet's net win
less its mean, s a stake and g(y) = (e^y - 1 - y) / y^2, which only rises, for any fixed rate r

    exp(r * sum(s * Y) - r^2 * sum(s^2) * E[Y^2 * g(r * max(s) * max(Y, 0))])

lies below a martingale that starts at 1. By Ville's inequality it ever reaches 1/p with probability at
most p, however the stakes are chosen and however often it is read. Over many rounds the expectation
tends to half the exact variance. Floats are fine here, since no money follows from them.
"""

import math

from cutcard.monitoring.distributions import Distribution
from cutcard.monitoring.events import Alarm
from cutcard.monitoring.sums import Sums
from cutcard_verify.protocol.encoding import COIN

FALSE_ALARM_CHANCE = 1e-6
# The rates are powers of two, from 4 / max(s) down. Stakes have at most 120 bits.
_RATES_TRIED = 24
_ALL_RATES = 120 + _RATES_TRIED
_TESTS = 4  # High and low, by money and at level stakes.
_THRESHOLD = math.log(_TESTS * _ALL_RATES / FALSE_ALARM_CHANCE)


def judge(distribution: Distribution, sums: Sums) -> Alarm | None:
    """Poor play loses without bound, so a bet that depends on play is never too low."""
    if _is_beyond_chance(distribution, sums, 1):
        return "high"
    return "low" if not distribution.depends_on_play and _is_beyond_chance(distribution, sums, -1) else None


def standard_deviation(distribution: Distribution, sums: Sums) -> float:
    """Of the players' net win, with these very stakes."""
    return math.sqrt(distribution.variance * sums.squared_stakes)


def _is_beyond_chance(distribution: Distribution, sums: Sums, sign: int) -> bool:
    """Tests the money won, and then the same rounds at one coin each, so large stakes cannot hide a fault."""
    deviations = [(probability, sign * deviation) for probability, deviation in distribution.deviations]
    views = (
        (sums.won - sums.expected, sums.squared_stakes, sums.largest_stake),
        (sums.level_excess, sums.rounds * COIN**2, COIN),
    )
    return any(
        _evidence(deviations, sign * excess, squares, largest, distribution.reach) > _THRESHOLD
        for excess, squares, largest in views
        if sign * excess > 0
    )


def _evidence(
    deviations: list[tuple[float, float]], excess: int, squares: int, largest: int, reach: int
) -> float:
    rates = (2.0 ** (2 - largest.bit_length() - step) for step in range(_RATES_TRIED))
    return max(
        rate * excess - rate**2 * squares * _half_variance(deviations, rate * largest * reach)
        for rate in rates
    )


def _half_variance(deviations: list[tuple[float, float]], tilt: float) -> float:
    return sum(chance * deviation**2 * _growth(tilt * deviation) for chance, deviation in deviations)


def _growth(exponent: float) -> float:
    if exponent < 1e-6:
        return 0.5
    return (math.expm1(exponent) - exponent) / exponent**2 if exponent < 500 else math.inf
