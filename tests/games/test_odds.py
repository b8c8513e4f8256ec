from fractions import Fraction
from itertools import combinations, permutations

import pytest

from cutcard_verify.games.cards import DECK
from cutcard_verify.games.odds import best_decision, describe_best_play, house_edges, outcomes
from cutcard_verify.games.rules import read_rules
from tests.games.vectors import TABLES, game_at


def net(game, cards, opening, decision):
    bets = game.place(opening, decision) if decision else opening
    return sum(game.settle(cards, bets, decision, "USDT").returns.values()) - sum(bets.values())


@pytest.mark.parametrize("table", TABLES, ids=lambda table: table["id"])
def test_edges_are_the_published_fractions(table):
    game = read_rules(table["rules"])
    assert {bet: str(edge) for bet, edge in house_edges(game).items()} == table["house_edge"]
    for ends in outcomes(game).values():
        assert sum(outcome.probability for outcome in ends) == 1
        assert len({outcome.label for outcome in ends}) == len(ends)


@pytest.mark.parametrize(
    ("table", "changes", "advice"),
    [
        ("three-card", {}, "play from Q-6-4 up"),
        ("three-card-classic", {}, "play from Q-6-4 up"),
        ("three-card-ties-win", {}, "play from Q-6-3 up"),
        ("red-dog", {}, "raise from a spread of 7 up"),
        ("red-dog", {"spread": [20]}, "raise from a spread of 1 up"),
        (
            "red-dog",
            {"spread": [20, 1, 4, 3, 1]},
            "raise at a spread of 1 and from a spread of 3 to 4 and from a spread of 7 up",
        ),
    ],
)
def test_best_play_is_described(table, changes, advice):
    assert describe_best_play(game_at(table, **changes)) == advice


@pytest.mark.parametrize(
    ("table", "cards", "decision"),
    [
        ("three-card", "4h Qc 6d", "play"),
        ("three-card", "Qc 6d 3h", "fold"),
        ("three-card-ties-win", "Qc 6d 3h", "play"),
        ("three-card-ties-win", "Qc 6d 2h", "fold"),
        ("red-dog", "2c Td", "raise"),
        ("red-dog", "9d 2c", "call"),
    ],
)
def test_best_decision_turns_at_the_threshold(table, cards, decision):
    assert best_decision(game_at(table), cards.split()) == decision


def test_an_added_red_dog_table_has_the_edge_that_dealing_it_out_gives():
    game = game_at("red-dog", decks=2, spread=[20, 1, 4, 3, 1], three_of_a_kind=25)
    total = deals = 0
    # Suits never matter, so the first card may be a club.
    for first in DECK[::4]:
        rest = list(game.deck)
        rest.remove(first)
        for cards in ((first, *others) for others in permutations(rest, 2)):
            decision = best_decision(game, cards) if game.choices(cards, {}) else None
            total, deals = total + net(game, cards, {"ante": 1}, decision), deals + 1
    assert house_edges(game) == {"ante": Fraction(-total, deals)}


def test_a_fold_that_loses_the_six_card_bonus_raises_only_that_edge():
    standing = house_edges(game_at("three-card-six-bonus"))
    game = game_at("three-card-six-bonus", fold_loses_side_bets=True)
    losing = house_edges(game)
    assert losing.pop("six_card") > standing.pop("six_card")
    assert losing == standing
    assert sum(outcome.probability for outcome in outcomes(game)["six_card"]) == 1
    assert "6 Card Bonus" in describe_best_play(game)


@pytest.mark.parametrize(("six_card", "decision"), [(1, "fold"), (100, "play")])
def test_a_large_side_bet_that_a_fold_would_lose_changes_best_play(six_card, decision):
    game, hand = game_at("three-card-six-bonus", fold_loses_side_bets=True), ("9c", "7c", "6d")
    bets = {"ante": 100, "six_card": six_card}
    deals = [hand + dealer for dealer in combinations([card for card in DECK if card not in hand], 3)]
    dealt_out = max(
        ("play", "fold"), key=lambda choice: sum(net(game, cards, bets, choice) for cards in deals)
    )
    assert best_decision(game, hand, bets) == dealt_out == decision
