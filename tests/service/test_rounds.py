"""Rounds through the API: what is dealt, what is paid, and what is held meanwhile."""

import pytest

from cutcard_verify.protocol.encoding import hash_text
from tests.games.vectors import TABLES
from tests.support.api import refusal


async def test_the_tables_are_those_that_ship(api):
    assert (await api.get("/v1/tables"))["tables"] == TABLES


async def test_a_dealer_who_does_not_qualify_returns_the_play_bet_uncounted(api, player, stack):
    await stack(player, "Kh 9d 4c Js 8d 3c", client_seed="mine")
    dealt = await player.bet({"ante": "100"}, client_seed="mine")
    assert dealt["cards"] == {"player": ["Kh", "9d", "4c"], "dealer": []}
    assert (dealt["state"], dealt["actions"], dealt["proof"]) == ("open", ["play", "fold"], None)
    assert dealt["balance"] == {"available": "800", "held": "100"}

    settled = await player.act(dealt, "play")
    assert settled["returns"] == {"ante": "200", "play": "100"}
    assert settled["balance"] == await player.balance() == {"available": "1100", "held": "0"}
    (event,) = await api.events("round.settled")
    assert event["data"] == {
        "round": dealt["id"],
        "player": player.id,
        "referrer": None,
        "table": "three-card",
        "currency": "USDT",
        "staked": "200",
        "returned": "300",
        "counted": "100",
        "theoretical_win": "1.563026192473716164",
        "bets": {"ante": "100", "play": "100"},
        "returns": {"ante": "200", "play": "100"},
    }


async def test_pair_plus_is_paid_when_the_dealer_does_not_qualify(player, stack):
    await stack(player, "2c 3d 4h Js 8d 3c")
    settled = await player.act(await player.bet({"ante": "1", "pair_plus": "400"}), "play")
    assert settled["returns"] == {"ante": "2", "play": "1", "ante_bonus": "1", "pair_plus": "2800"}
    assert settled["balance"] == {"available": "3402", "held": "0"}


async def test_a_fold_releases_the_hold(player, stack):
    await stack(player, "2c 5d 9h As Ad 3c")
    folded = await player.act(await player.bet({"ante": "10"}), "fold")
    assert (folded["returns"], folded["balance"]) == ({"ante": "0"}, {"available": "990", "held": "0"})


async def test_a_bet_must_cover_the_play_bet_which_no_other_table_can_take(api):
    player = await api.new_player({"USDT": "25"})
    assert refusal(await player.try_bet({"ante": "10", "pair_plus": "5.000001"})) == (
        409,
        "insufficient-funds",
    )
    dealt = await player.bet({"ante": "10", "pair_plus": "5"})
    assert refusal(await player.try_bet({"ante": "0.01"}, "red-dog")) == (409, "insufficient-funds")
    assert (await player.act(dealt, "play"))["state"] == "settled"


async def test_pair_plus_alone_ends_at_the_deal(player, stack):
    await stack(player, "Kh Kd 4c Js 8d 3c", "three-card-ties-win")
    settled = await player.bet({"ante": "0", "pair_plus": "5"}, "three-card-ties-win")
    assert (settled["state"], settled["bets"]) == ("settled", {"pair_plus": "5"})
    assert settled["balance"] == {"available": "1005", "held": "0"}


async def test_six_card_winnings_are_capped(player, stack):
    await stack(player, "As Ks Qs Js Ts 2d", "three-card-six-bonus")
    settled = await player.bet({"pair_plus": "1", "six_card": "100"}, "three-card-six-bonus")
    assert settled["returns"] == {"pair_plus": "101", "six_card": "50100"}


@pytest.mark.parametrize("third_card", ["9h", "2h"])
async def test_an_uncovered_raise_is_refused_whatever_the_next_card(api, stack, third_card):
    player = await api.new_player({"USDT": "12.5"})
    await stack(player, f"3c Ad {third_card}", "red-dog")
    dealt = await player.bet({"ante": "10"}, "red-dog")
    assert (dealt["cards"], dealt["spread"], dealt["actions"]) == (
        {"board": ["3c", "Ad"]},
        10,
        ["raise", "call"],
    )
    assert refusal(await player.try_act(dealt, "raise")) == (409, "insufficient-funds")
    for amount in ("0", "10.000001"):
        assert refusal(await player.try_act(dealt, "raise", amount=amount)) == (422, "bet-limit")
    settled = await player.act(dealt, "raise", amount="2.50")
    assert settled["balance"]["available"] == ("25" if third_card == "9h" else "0")


async def test_a_sealed_bet_deals_nothing_until_its_own_seed_comes(player):
    sealed = await player.bet({"ante": "10"}, client_seed_hash=hash_text("mine"))
    assert (sealed["state"], sealed["actions"]) == ("sealed", ["deal"])
    assert sealed["cards"] == {"player": [], "dealer": []}
    assert sealed["balance"] == {"available": "980", "held": "10"}
    assert refusal(await player.try_act(sealed, "deal", client_seed="other")) == (422, "wrong-seed")
    assert refusal(await player.try_act(sealed, "play")) == (409, "conflict")
    assert (await player.seat())["round"] == sealed
    dealt = await player.act(sealed, "deal", client_seed="mine")
    assert (dealt["state"], dealt["acceptance"]) == ("open", sealed["acceptance"])


@pytest.mark.parametrize("seed", ["a:1", " a ", "é🂡", "line\u2028break", "x" * 128])
async def test_a_seed_is_used_exactly_as_sent(player, stack, seed):
    await stack(player, "Kh 9d 4c Js 8d 3c", client_seed=seed)
    record = (await player.act(await player.bet({"ante": "1"}, client_seed=seed), "fold"))["proof"]["record"]
    assert (record["client_seed"], record["dealt"]) == (seed, "Kh 9d 4c Js 8d 3c")


async def test_a_deposit_leaves_an_open_round_standing(api, player):
    dealt = await player.bet({"ante": "10"})
    await api.deposit(player, "5")
    assert (await player.seat())["round"] == dealt | {"balance": {"available": "985", "held": "10"}}


@pytest.mark.parametrize(
    ("start", "end"),
    [
        ("0.009007199254740993", "0.009107199254740994"),
        ("10000.000000000000000001", "10000.000100000000000002"),
    ],
)
async def test_large_balances_are_exact_to_the_wei(api, stack, start, end):
    player = await api.new_player({"ETH": start})
    await stack(player, "Kh 9d 4c Js 8d 3c")
    await player.act(await player.bet({"ante": "0.000100000000000001"}, currency="eth"), "play")
    assert await player.balance("ETH") == {"available": end, "held": "0"}
    assert (await player.get("/v1/ledger"))["entries"][-1]["balance"]["available"] == end


async def test_a_shuffle_reveals_the_deck_and_commits_to_the_next(player):
    first = (await player.seat())["commitment"]
    proof = (await player.shuffle())["proof"]
    assert (proof["commitment"], proof["record"]["ending"]) == (first, "reshuffled")
    assert (await player.seat())["commitment"] == proof["receipt"]
    assert (await player.get("/v1/rounds"))["rounds"] == []

    dealt = await player.bet({"ante": "1"})
    mid_round = await player.send("POST", "/v1/tables/three-card/shuffle", {"deck_hash": dealt["deck_hash"]})
    assert refusal(mid_round) == (409, "round-open")
