"""Seeded simulations. The alarm is read again and again, as a dashboard would read it."""

import random
from fractions import Fraction

import pytest

from cutcard.house.tables.configuration import configured_tables
from cutcard.monitoring.alarm import judge, standard_deviation
from cutcard.monitoring.distributions import distributions_of
from cutcard.monitoring.sums import Sums, results
from cutcard_verify.games.odds import best_decision
from cutcard_verify.protocol.encoding import COIN, format_amount, format_amounts

TABLES = configured_tables(None)
BETS = [(table.id, bet) for table in TABLES.values() for bet in table.rules.game.opening_bets]
STAKES = {
    "level": lambda chance: COIN,
    "mixed": lambda chance: chance.choice((1, 5, 25, 10_000)) * COIN // 100,
    "whale": lambda chance: 100 * COIN if chance.random() < 0.002 else COIN // 100,
}


def distribution_of(table, bet):
    return distributions_of(TABLES[table].rules)[bet]


def first_alarm(distribution, rounds, stake_of, seed, pay=lambda stake, net: stake * net):
    chance, sums = random.Random(seed), Sums()
    nets, weights = zip(*[(end.net, float(end.probability)) for end in distribution.outcomes], strict=True)
    for number, net in enumerate(chance.choices(nets, weights, k=rounds)):
        stake = stake_of(chance)
        won = pay(stake, net)
        sums.add(distribution, "USDT", stake, min(won, distribution.caps.get("USDT", won)))
        if (number < 20 or number % 200 == 0 or net >= 30) and (alarm := judge(distribution, sums)):
            return alarm
    return None


@pytest.mark.parametrize(("table", "bet"), BETS)
@pytest.mark.parametrize("stakes", STAKES)
def test_honest_play_raises_no_alarm(table, bet, stakes):
    assert [first_alarm(distribution_of(table, bet), 5000, STAKES[stakes], seed) for seed in range(2)] == [
        None,
        None,
    ]


@pytest.mark.parametrize("minnows", [0, 10, 1000])
def test_a_royal_flush_in_a_small_sample_raises_no_alarm(minnows):
    distribution, sums = distribution_of("three-card-six-bonus", "six_card"), Sums()
    for number in range(minnows):
        sums.add(distribution, "USDT", COIN, 10 * COIN if number % 13 == 0 else -COIN)
    sums.add(distribution, "USDT", 50 * COIN, 50_000 * COIN)
    assert (sums.won - sums.expected) / standard_deviation(distribution, sums) > 100
    assert judge(distribution, sums) is None


def test_the_cap_lowers_the_theoretical_return_of_large_stakes_only():
    distribution = distribution_of("three-card-six-bonus", "six_card")
    edges = [
        round(-distribution.expected_win(stake * COIN, "USDT") / (stake * COIN), 4) for stake in (1, 50, 100)
    ]
    assert edges == [0.1528, 0.1528, 0.1574]


def test_the_variance_is_exact():
    counts = {40: 48, 30: 52, 6: 720, 4: 1096, 1: 3744, -1: 16440}
    mean = Fraction(sum(net * count for net, count in counts.items()), 22100)
    second_moment = Fraction(sum(net * net * count for net, count in counts.items()), 22100)
    assert distribution_of("three-card", "pair_plus").variance == second_moment - mean**2


STRATEGIES = {
    "best": lambda game, cards, choices: best_decision(game, game.shown(cards)),
    "bold": lambda game, cards, choices: choices[0],
    "timid": lambda game, cards, choices: choices[1],
}


@pytest.mark.parametrize("table", ["three-card", "three-card-classic", "red-dog"])
@pytest.mark.parametrize("strategy", STRATEGIES)
def test_real_rounds_raise_no_alarm_however_badly_they_are_played(table, strategy):
    game, chance = TABLES[table].rules.game, random.Random(7)
    sums = {bet: Sums() for bet in game.opening_bets}
    for number in range(4000):
        cards, bets = chance.sample(game.deck, 6), dict.fromkeys(game.opening_bets, STAKES["mixed"](chance))
        choices = game.choices(cards, bets)
        decision = STRATEGIES[strategy](game, cards, choices) if choices else None
        bets = game.place(bets, decision) if decision else bets
        returns = game.settle(cards, bets, decision, "USDT").returns
        event = {"bets": format_amounts(bets), "returns": format_amounts(returns)}
        event |= {
            "staked": format_amount(sum(bets.values())),
            "returned": format_amount(sum(returns.values())),
        }
        for bet, stake, won in results(event):
            sums[bet].add(distribution_of(table, bet), "USDT", stake, won)
            assert number % 100 or judge(distribution_of(table, bet), sums[bet]) is None


def pays(honest, rigged):
    return lambda stake, net: stake * (rigged if net == honest else net)


@pytest.mark.parametrize("stakes", STAKES)
@pytest.mark.parametrize(
    ("table", "bet", "pay", "rounds", "alarm"),
    [
        ("three-card", "pair_plus", pays(1, 2), 40_000, "high"),
        ("three-card", "pair_plus", pays(1, 0), 40_000, "low"),
        ("three-card", "ante", pays(1, 2), 10_000, "high"),
        ("red-dog", "ante", pays(0, 1), 10_000, "high"),
        ("three-card-six-bonus", "six_card", pays(5, 25), 40_000, "high"),
    ],
)
def test_a_rigged_payout_raises_the_alarm(table, bet, pay, rounds, alarm, stakes):
    assert first_alarm(distribution_of(table, bet), rounds, STAKES[stakes], 1, pay) == alarm


def test_a_whale_who_always_wins_is_not_hidden_by_honest_minnows():
    def pay(stake, net):
        return 2 * stake if stake > COIN else stake * net

    assert first_alarm(distribution_of("three-card", "ante"), 60_000, STAKES["whale"], 1, pay) == "high"
