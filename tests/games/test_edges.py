"""The hands and bets that lie on the very edge of a rule."""

import pytest

from cutcard_verify.games.game import IllegalPlay
from cutcard_verify.games.hands import six_card_row
from cutcard_verify.protocol.encoding import COIN
from tests.games.vectors import game_at


def returns(game, cards, decision, **opening):
    return game.settle(cards.split(), game.place(opening, decision), decision, "USDT").returns


@pytest.mark.parametrize(("dealer", "play"), [("Js Td 8c", 10), ("Qs 3d 2c", 20), ("Qs 4d 2c", 20)])
def test_the_dealer_qualifies_from_the_lowest_queen_up(dealer, play):
    assert returns(game_at("three-card"), f"Kh 9d 4c {dealer}", "play", ante=10) == {"ante": 20, "play": play}


@pytest.mark.parametrize("tie", ["push", "player"])
@pytest.mark.parametrize(
    ("dealer", "decision"), [("5c 6d 7h", "play"), ("Js 8d 3c", "play"), ("Qs 8d 3c", "fold")]
)
def test_a_bonus_paid_on_a_win_needs_a_beaten_dealer_under_either_tie_rule(tie, dealer, decision):
    game = game_at("three-card", ante_bonus_when="win", tie=tie)
    assert "ante_bonus" not in returns(game, f"2c 3d 4h {dealer}", decision, ante=1)


@pytest.mark.parametrize(("loses", "returned"), [(True, 0), (False, 1001 * COIN)])
def test_a_fold_loses_the_six_card_bet_only_where_the_table_says_so(loses, returned):
    game = game_at("three-card-six-bonus", fold_loses_side_bets=loses)
    assert returns(game, "As Ks Qs Js Ts 2d", "fold", ante=COIN, six_card=COIN)["six_card"] == returned


def test_a_six_card_hand_that_the_paytable_lacks_returns_nothing():
    game = game_at("three-card-six-bonus")
    assert returns(game, "As Ad 9s 7h 4c 2d", "play", ante=COIN, six_card=5 * COIN)["six_card"] == 0


def test_six_suited_cards_in_a_row_count_from_the_top():
    assert six_card_row(["9s", "Ts", "Js", "Qs", "Ks", "As"]) == "royal_flush"


@pytest.mark.parametrize(("third", "returned"), [("5h", 0), ("6h", 20), ("9h", 20), ("Th", 0)])
@pytest.mark.parametrize("board", ["5c Td", "Td 5c"])
def test_a_call_wins_only_strictly_between_the_two_cards(board, third, returned):
    assert returns(game_at("red-dog"), f"{board} {third}", "call", ante=10) == {"ante": returned}


def test_a_raise_may_be_a_single_wei():
    assert game_at("red-dog").place({"ante": COIN}, "raise", 1) == {"ante": COIN, "raise": 1}


def test_the_spread_is_known_from_the_second_card_on():
    game = game_at("red-dog")
    assert [game.spread(["5c"]), game.spread(["5c", "Td"])] == [None, 4]


@pytest.mark.parametrize(
    ("table", "layout"),
    [
        ("red-dog", {"board": ["2c", "9d", "5h"]}),
        ("three-card", {"player": ["2c", "9d", "5h"], "dealer": ["Js", "8d", "3c"]}),
    ],
)
def test_a_layout_never_shows_a_card_beyond_the_deal(table, layout):
    assert game_at(table).layout(["2c", "9d", "5h", "Js", "8d", "3c", "Ah"]) == layout


def test_a_table_without_pair_plus_does_not_suggest_it():
    with pytest.raises(IllegalPlay, match=r"^this table needs an ante$"):
        game_at("three-card-six-bonus", pair_plus=None).check_bets({"six_card": 1}, "USDT")


@pytest.mark.parametrize(
    "attempt",
    [
        lambda game: game.place({"ante": 1}, "bet"),
        lambda game: game.settle(["5c", "Td", "6h"], {"ante": 1}, None, "USDT"),
        lambda game: game.settle(["5c", "6d"], {"ante": 1}, "call", "USDT"),
        lambda game: game.expire(["5c", "6d"], {"ante": 1}, "USDT"),
    ],
    ids=["unknown", "missing", "not offered", "never awaited"],
)
def test_a_decision_out_of_place_is_named_as_the_fault(attempt):
    with pytest.raises(IllegalPlay) as refusal:
        attempt(game_at("red-dog"))
    assert refusal.value.member == "decision"


def test_a_settled_spread_shows_its_third_card_and_no_more():
    settlement = game_at("red-dog").settle(["5c", "Td", "6h", "As"], {"ante": 1}, "call", "USDT")
    assert settlement.dealt == ["5c", "Td", "6h"]


def test_a_side_bet_without_a_paytable_is_refused():
    with pytest.raises(IllegalPlay) as refusal:
        game_at("three-card", pair_plus=None).check_bets({"ante": 1, "pair_plus": 1}, "USDT")
    assert refusal.value.member == "pair_plus"
