"""Requests that race, each sent to either of two nodes."""

import asyncio

import pytest

from tests.cluster.roaming import roaming_api
from tests.support.api import refusal
from tests.support.processes import Node
from tests.support.signing import SigningPlayer, signing_player


@pytest.fixture(scope="module")
def nodes(postgres, tmp_path_factory):
    folder, database_url = tmp_path_factory.mktemp("races"), postgres.new_database()
    started = [Node(folder, database_url=database_url).launch() for _ in range(2)]
    try:
        yield [node.wait_until_ready() for node in started]
        audit = started[0].run("audit")
        assert audit.returncode == 0, audit.stdout
    finally:
        for node in started:
            node.kill()


@pytest.fixture
async def api(nodes):
    async with roaming_api(nodes) as operator:
        yield operator


async def test_twenty_identical_bets_make_one_round_and_one_debit(player):
    deck_hash = await player.deck_hash()
    rounds = await asyncio.gather(
        *(player.bet({"ante": "10"}, deck_hash=deck_hash, client_seed="s") for _ in range(20))
    )
    assert all(each == rounds[0] for each in rounds)
    assert await player.balance() == {"available": "980", "held": "10"}


async def test_a_first_seat_asked_for_at_once_has_one_deck(player):
    assert len(set(await asyncio.gather(*(player.deck_hash() for _ in range(10))))) == 1


async def test_of_different_bets_on_one_deck_one_stands(player):
    deck_hash = await player.deck_hash()
    replies = await asyncio.gather(
        *(player.try_bet({"ante": str(ante)}, deck_hash=deck_hash) for ante in range(1, 11))
    )
    assert [refusal(reply) for reply in replies if reply.status_code != 200] == [(409, "conflict")] * 9


async def test_one_balance_cannot_be_staked_at_two_tables(api):
    player = await api.new_player({"USDT": "200"})
    tables = ["three-card", "three-card-classic", "three-card-ties-win", "three-card-mini-royal"]
    replies = await asyncio.gather(*(player.try_bet({"ante": "100"}, table) for table in tables))
    assert sorted(reply.status_code for reply in replies) == [200, 409, 409, 409]


async def test_play_and_fold_at_once_end_the_round_once(api, player):
    dealt = await player.bet({"ante": "10"})
    replies = await asyncio.gather(*(player.try_act(dealt, action) for action in ["play", "fold"] * 5))
    assert sorted(reply.status_code for reply in replies) == [200] * 5 + [409] * 5
    assert [event["data"]["round"] for event in await api.events("round.settled")].count(dealt["id"]) == 1


async def test_a_relayed_fold_and_a_signed_play_at_once_end_the_round_once(api):
    player = await signing_player(api)
    dealt = await player.deal(await player.signed_bet({"ante": "10"}))
    play = player.decision(dealt, "play")
    fold = {"client_seed": player.seed_of(dealt), "signed": player.decision(dealt, "fold")}
    replies = await asyncio.gather(
        *(player.try_act(dealt, "play", signed=play) for _ in range(5)),
        *(api.with_key(None).send("POST", f"/v1/rounds/{dealt['id']}/relay", fold) for _ in range(5)),
    )
    assert sorted(reply.status_code for reply in replies) == [200] * 5 + [409] * 5
    assert [event["data"]["round"] for event in await api.events("round.settled")].count(dealt["id"]) == 1


async def test_keys_taken_up_during_an_unsigned_bet_leave_one_of_the_two_refused(api):
    house = (await api.get("/v1/house"))["house"]
    for _ in range(5):
        player = SigningPlayer(await api.new_player(), house)
        keys = {"play_key": player.secrets.play.key.hex, "withdrawal_key": player.secrets.withdrawal.hex}
        deck_hash = await player.deck_hash()
        bet, registration = await asyncio.gather(
            player.try_bet({"ante": "1"}, deck_hash=deck_hash),
            player.send("POST", "/v1/me/signing-keys", keys),
        )
        assert (bet.status_code, registration.status_code) in [(200, 409), (403, 200)]


async def test_a_round_stands_through_deposits(api, player):
    dealt = await player.bet({"ante": "10"}, "three-card-classic")  # Here a fold never earns the Ante bonus.
    await api.deposit(player, "1")
    settled, *_ = await asyncio.gather(
        player.act(dealt, "fold"), *(api.deposit(player, "1") for _ in range(6))
    )
    assert settled["state"] == "settled"
    assert await player.balance() == {"available": "997", "held": "0"}


async def test_a_repeated_payment_notice_credits_once(api, player):
    deposits = await asyncio.gather(*(api.deposit(player, "5", reference="notice") for _ in range(8)))
    assert all(each == deposits[0] for each in deposits)
    assert (await player.balance())["available"] == "1005"


async def test_one_reference_for_two_players_credits_one_of_them(api):
    players = [await api.new_player({}) for _ in range(6)]
    body = {"currency": "USDT", "amount": "5", "reference": "contested"}
    replies = await asyncio.gather(
        *(api.send("POST", f"/v1/players/{one.id}/deposits", body) for one in players)
    )
    assert sorted(reply.status_code for reply in replies) == [200] + [409] * 5


async def test_a_repeated_sign_up_makes_one_player(api):
    created = await asyncio.gather(*(api.post("/v1/players", {"reference": "user"}) for _ in range(8)))
    assert len({each["id"] for each in created}) == 1
    assert sum(each["api_key"] is not None for each in created) == 1
