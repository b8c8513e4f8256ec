"""Every request that moves money is safe to repeat, at once or much later."""

import asyncio

import pytest

from cutcard_verify.protocol.encoding import hash_text
from tests.support.api import ok, refusal


async def test_twenty_identical_bets_at_once_make_one_round_and_one_debit(player):
    deck_hash = await player.deck_hash()
    rounds = await asyncio.gather(
        *(player.bet({"ante": "10"}, deck_hash=deck_hash, client_seed="s") for _ in range(20))
    )
    assert all(each == rounds[0] for each in rounds)
    assert await player.balance() == {"available": "980", "held": "10"}


async def test_of_different_bets_at_once_on_one_deck_one_stands(player):
    deck_hash = await player.deck_hash()
    replies = await asyncio.gather(
        *(player.try_bet({"ante": str(n)}, deck_hash=deck_hash) for n in range(1, 11))
    )
    (taken,) = [reply.json() for reply in replies if reply.status_code == 200]
    assert [refusal(reply) for reply in replies if reply.status_code != 200] == [(409, "conflict")] * 9
    assert await player.balance() == taken["balance"]


async def test_bets_at_once_at_different_tables_cannot_overspend(api):
    player = await api.new_player({"USDT": "200"})
    tables = ["three-card", "three-card-classic", "three-card-ties-win", "three-card-mini-royal"]
    replies = await asyncio.gather(*(player.try_bet({"ante": "100"}, table) for table in tables))
    assert sorted(reply.status_code for reply in replies) == [200, 409, 409, 409]


async def test_play_and_fold_at_once_end_the_round_once(api, player):
    dealt = await player.bet({"ante": "10"})
    replies = await asyncio.gather(*(player.try_act(dealt, action) for action in ["play", "fold"] * 5))
    assert sorted(reply.status_code for reply in replies) == [200] * 5 + [409] * 5
    assert len(await api.events("round.settled")) == 1


async def test_each_step_repeated_much_later_gives_the_round_as_it_stands(player):
    bet = {"deck_hash": await player.deck_hash(), "client_seed_hash": hash_text("s")}
    sealed = await player.bet({"ante": "1.5"}, **bet)
    await player.act(sealed, "deal", client_seed="s")
    await player.act(sealed, "play")
    await player.play({"ante": "1"})
    standing = await player.get(f"/v1/rounds/{sealed['id']}")

    spelt_otherwise = {"ante": "01.500", "pair_plus": "0", "six_card": None}
    assert await player.bet(spelt_otherwise, currency="usdt", client_seed=None, **bet) == standing
    assert await player.act(sealed, "deal", client_seed="s") == standing
    assert await player.act(sealed, "play") == standing
    assert refusal(await player.try_act(sealed, "fold")) == (409, "conflict")
    assert refusal(await player.try_act(sealed, "deal", client_seed="t")) == (409, "conflict")


@pytest.mark.parametrize(
    "change",
    [
        {"bets": {"ante": "2"}},
        {"bets": {"ante": "99999"}},
        {"bets": {"ante": "1", "pair_plus": "1"}},
        {"currency": "TRX"},
        {"client_seed": "t"},
        {"client_seed": None},
        {"client_seed": None, "client_seed_hash": hash_text("s")},
    ],
)
async def test_another_bet_on_a_used_deck_is_a_conflict(player, change):
    bet = {"bets": {"ante": "1"}, "deck_hash": await player.deck_hash(), "client_seed": "s"}
    await player.act(await player.bet(**bet), "fold")
    assert refusal(await player.try_bet(**bet | change)) == (409, "conflict")


async def test_a_raise_with_no_amount_is_a_raise_of_the_ante(player, stack):
    await stack(player, "3c Ad 9h", "red-dog")
    dealt = await player.bet({"ante": "10"}, "red-dog")
    settled = await player.act(dealt, "raise")
    assert await player.act(dealt, "raise", amount="10.0") == settled
    for amount in ("5", "0", "11"):
        assert refusal(await player.try_act(dealt, "raise", amount=amount)) == (409, "conflict")


async def test_a_repeated_shuffle_gives_the_same_proof_and_its_deck_takes_no_bet(player):
    body = {"deck_hash": await player.deck_hash()}
    first = await player.post("/v1/tables/three-card/shuffle", body)
    played = await player.play({"ante": "1"})
    assert await player.post("/v1/tables/three-card/shuffle", body) == first
    assert refusal(await player.try_bet({"ante": "1"}, **body)) == (409, "stale-deck")
    late = await player.send("POST", "/v1/tables/three-card/shuffle", {"deck_hash": played["deck_hash"]})
    assert refusal(late) == (409, "stale-deck")


async def test_a_deck_of_another_seat_is_stale(api, player):
    other = await api.new_player()
    elsewhere = await player.bet({"ante": "1"}, "three-card-classic")
    theirs = await other.bet({"ante": "1"})
    own = await player.deck_hash()
    for deck_hash in (elsewhere["deck_hash"], theirs["deck_hash"], own[:24] + "0" * 40):
        assert refusal(await player.try_bet({"ante": "1"}, deck_hash=deck_hash)) == (409, "stale-deck")


async def test_a_deposit_reference_credits_once_in_the_whole_store(api, player):
    deposits = await asyncio.gather(
        *(api.deposit(player, text, reference="tx") for text in ("5", "5.0", "5"))
    )
    assert deposits[0] == deposits[1] == deposits[2]
    assert (await player.balance())["available"] == "1005"
    other = await api.new_player()
    for who, currency, amount in [(other, "USDT", "5"), (player, "TRX", "5"), (player, "USDT", "6")]:
        body = {"currency": currency, "amount": amount, "reference": "tx"}
        assert refusal(await api.send("POST", f"/v1/players/{who.id}/deposits", body)) == (409, "conflict")


async def test_a_player_reference_makes_one_player_and_shows_the_key_once(api):
    replies = await asyncio.gather(*(api.send("POST", "/v1/players", {"reference": "u1"}) for _ in range(5)))
    assert len({ok(reply)["id"] for reply in replies}) == 1
    assert sum(ok(reply)["api_key"] is not None for reply in replies) == 1
    assert refusal(await api.send("POST", "/v1/players", {"reference": "u1", "name": "x"})) == (
        409,
        "conflict",
    )
