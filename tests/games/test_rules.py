import re

import pytest

from cutcard_verify.games.rules import read_rules
from cutcard_verify.games.shipped import SHIPPED_RULES
from tests.games.vectors import TABLES, game_at


def test_the_shipped_rules_are_the_published_ones_in_order():
    assert list(SHIPPED_RULES.items()) == [(table["id"], table["rules"]) for table in TABLES]


@pytest.mark.parametrize(
    ("table", "changes", "member"),
    [
        ("three-card", {"game": "blackjack"}, "game"),
        ("three-card", {"decks": 1}, "decks"),
        ("three-card", {"ante_required": 1}, "ante_required"),
        ("three-card", {"tie": "dealer"}, "tie"),
        ("three-card", {"pair_plus": {"pair": 0}}, "pair_plus.pair"),
        ("three-card", {"pair_plus": {"pair": 1.5}}, "pair_plus.pair"),
        ("three-card", {"pair_plus": {"full_house": 9}}, "pair_plus.full_house"),
        ("three-card", {"six_card_max_win": {"ETH": 250}}, "six_card_max_win.ETH"),
        ("red-dog", {"decks": 9}, "decks"),
        ("red-dog", {"decks": True}, "decks"),
        ("red-dog", {"spread": []}, "spread"),
        ("red-dog", {"spread": [5, "4"]}, "spread.1"),
        ("red-dog", {"three_of_a_kind": None}, "three_of_a_kind"),
    ],
)
def test_bad_rules_are_refused_by_member(table, changes, member):
    with pytest.raises(ValueError, match=f"^{re.escape(member)}: "):
        game_at(table, **changes)


def test_a_missing_member_is_named():
    with pytest.raises(ValueError, match="decks: is missing"):
        read_rules({"game": "red-dog", "spread": [1], "three_of_a_kind": 1})


def test_a_game_keeps_its_own_copy_of_the_rules():
    spread = [5, 1]
    game = game_at("red-dog", spread=spread)
    spread.clear()
    assert game.document["spread"] == [5, 1]
