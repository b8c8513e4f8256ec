from itertools import permutations

import pytest

from cutcard_verify.games.game import IllegalPlay
from cutcard_verify.protocol.encoding import COIN, format_amount, format_amounts, parse_amounts
from tests.games.vectors import game_at, read_lines


def play(game, cards, decision, **opening):
    bets = game.place(opening, decision) if decision else opening
    return game.settle(cards.split(), bets, decision, "USDT")


def test_every_settlement_vector():
    vectors = read_lines("settlements.jsonl")
    assert vectors
    for vector in vectors:
        cards, bets = vector["cards"].split(), parse_amounts(vector["bets"])
        settlement = game_at(vector["table"]).settle(cards, bets, vector["decision"], vector["currency"])
        assert format_amounts(settlement.returns) == vector["returns"], vector
        assert (format_amount(settlement.counted), settlement.forfeited) == (vector["counted"], 0), vector


@pytest.mark.parametrize("hand", [" ".join(hand) for hand in permutations(["Ks", "Qs", "Jd"])])
def test_a_straight_wins_in_any_order(hand):
    settlement = play(game_at("three-card"), f"{hand} Ah 9c 4d", "play", ante=1)
    assert settlement.returns == {"ante": 2, "play": 2, "ante_bonus": 1}


def test_a_play_bet_that_comes_back_is_not_counted():
    settlement = play(game_at("three-card"), "Kh 9d 4c Js 8d 3c", "play", ante=100)
    assert (sum(settlement.returns.values()), settlement.counted) == (300, 100)


def test_pair_plus_pays_when_the_dealer_does_not_qualify():
    settlement = play(game_at("three-card"), "2c 3d 4h Js 8d 3c", "play", ante=1, pair_plus=400)
    assert settlement.returns["pair_plus"] == 2800


@pytest.mark.parametrize("ante", [9007199254740993, 10**22 + 1])
def test_large_stakes_are_exact(ante):
    settlement = play(game_at("three-card"), "As Ks Qs Ah 9c 4d", "play", ante=ante)
    assert sum(settlement.returns.values()) == 13 * ante


@pytest.mark.parametrize(("stake", "returned"), [(50, 50_050), (100, 50_100), (1, 1001)])
def test_the_six_card_cap_limits_winnings_and_not_the_stake(stake, returned):
    game = game_at("three-card-six-bonus")
    settlement = play(game, "As Ks Qs Js Ts 2d", None, pair_plus=COIN, six_card=stake * COIN)
    assert settlement.returns["six_card"] == returned * COIN


def test_a_missing_row_pays_nothing_even_where_a_lower_one_would():
    game = game_at("three-card", pair_plus={"flush": 4}, ante_bonus=None)
    assert play(game, "As Ks Qs Ah 9c 4d", "fold", ante=1, pair_plus=1).returns == {"ante": 0, "pair_plus": 0}


@pytest.mark.parametrize(("tie", "bonus"), [("push", None), ("player", 1)])
def test_a_bonus_paid_on_a_win_follows_the_tie_rule(tie, bonus):
    game = game_at("three-card-six-bonus", tie=tie)
    assert play(game, "2c 3d 4h 2d 3h 4s", "play", ante=1).returns.get("ante_bonus") == bonus


@pytest.mark.parametrize(
    ("table", "bets", "dealt", "returns", "forfeited"),
    [
        ("three-card", {"ante": 10, "pair_plus": 5}, 6, {"ante": 0, "pair_plus": 205, "ante_bonus": 90}, 10),
        ("three-card-classic", {"ante": 10, "pair_plus": 5}, 6, {"ante": 0, "pair_plus": 0}, 15),
        ("red-dog", {"ante": 10}, 2, {"ante": 0}, 10),
    ],
)
def test_expiry_returns_what_a_fold_would_and_forfeits_the_rest(table, bets, dealt, returns, forfeited):
    cards = ["5s", "7s", "6s", "2c", "9d", "Kh", "Ah"]
    expiry = game_at(table).expire(cards, bets, "USDT")
    assert (expiry.dealt, expiry.returns) == (cards[:dealt], returns)
    assert (expiry.counted, expiry.forfeited) == (0, forfeited)


@pytest.mark.parametrize(
    ("table", "bets", "currency", "member"),
    [
        ("three-card", {"pair_plus": 1}, "USDT", "ante"),
        ("three-card", {"ante": 0}, "USDT", "ante"),
        ("three-card", {"ante": 1, "play": 1}, "USDT", "play"),
        ("three-card", {"ante": 1, "six_card": 1}, "USDT", "six_card"),
        ("three-card-six-bonus", {"six_card": 1}, "USDT", "ante"),
        ("three-card-six-bonus", {"ante": 1, "six_card": 1}, "XMR", "six_card"),
        ("red-dog", {}, "USDT", "ante"),
        ("red-dog", {"ante": 1, "pair_plus": 1}, "USDT", "pair_plus"),
    ],
)
def test_illegal_opening_bets_name_the_bet_at_fault(table, bets, currency, member):
    with pytest.raises(IllegalPlay) as refusal:
        game_at(table).check_bets(bets, currency)
    assert refusal.value.member == member


@pytest.mark.parametrize(
    ("table", "decision", "amount", "member"),
    [
        ("red-dog", "raise", 0, "amount"),
        ("red-dog", "raise", 11, "amount"),
        ("red-dog", "call", 1, "amount"),
        ("red-dog", "fold", None, "decision"),
        ("three-card", "play", 10, "amount"),
        ("three-card", "raise", None, "decision"),
    ],
)
def test_illegal_decisions_are_refused(table, decision, amount, member):
    with pytest.raises(IllegalPlay) as refusal:
        game_at(table).place({"ante": 10}, decision, amount)
    assert refusal.value.member == member


def test_a_round_that_ends_at_the_deal_cannot_expire():
    with pytest.raises(IllegalPlay):
        game_at("red-dog").expire(["5c", "6d"], {"ante": 1}, "USDT")


def test_only_three_card_holds_the_bet_to_come():
    poker, red_dog = game_at("three-card-ties-win"), game_at("red-dog")
    assert [poker.hold({"ante": 3, "pair_plus": 5}), poker.hold({"pair_plus": 5})] == [3, 0]
    assert red_dog.hold({"ante": 3}) == 0


def test_layout_and_spread_take_any_number_of_cards():
    poker, red_dog, cards = game_at("three-card"), game_at("red-dog"), ["2c", "Ad", "5h"]
    assert poker.layout([]) == {"player": [], "dealer": []}
    assert poker.layout(cards) == {"player": cards, "dealer": []}
    assert red_dog.layout(cards) == {"board": cards}
    assert [red_dog.spread(each) for each in ([], cards, ["2c", "3c"], ["2c", "2d"])] == [
        None,
        11,
        None,
        None,
    ]
