from contextlib import AsyncExitStack

import httpx
import pytest

from cutcard.events.live import hub, stream
from cutcard.events.record import record_event
from tests.cluster.roaming import eventually, live
from tests.support.api import Api, refusal


async def test_a_player_hears_of_their_own_rounds_and_balance_and_nothing_private(api):
    other = await api.new_player()
    player = await api.new_player(referrer=other.id)
    async with live(api.url, player) as updates:
        assert updates.reply.headers["content-type"].startswith("text/event-stream")
        await other.play({"ante": "1"})
        deposit = await api.deposit(player, "5", "TRX", reference="the operator's own")
        credited = await updates.next_update()
        assert credited["event"]["type"] == "deposit.credited"
        assert credited["event"]["data"]["deposit"] == deposit["id"]
        assert "reference" not in credited["event"]["data"]
        assert credited["balance"] == {"available": "5", "held": "0"}

        folded = await player.act(await player.bet({"ante": "10"}), "fold")
        while (settled := await updates.next_update())["event"]["type"] != "round.settled":
            assert settled["event"]["data"]["round"] == folded["id"]
        assert settled["balance"] == folded["balance"]
        assert settled["event"]["id"] == (await api.events("round.settled"))[-1]["id"]
        assert other.id not in str(settled)
        assert "theoretical_win" not in settled["event"]["data"]


async def test_a_stream_ends_with_its_key_and_tells_nothing_more(api, house, player):
    async with live(api.url, player) as updates:
        async with house.transaction(player.id) as transaction:
            transaction.write("UPDATE api_keys SET revoked = 1 WHERE player = ?", player.id)
        await api.deposit(player, "5")
        assert await updates.rest() == []


async def test_a_stream_that_falls_behind_is_told_to_resync(api, house, player):
    deposit = (await api.events())[-1]
    async with live(api.url, player) as updates:
        async with house.transaction(player.id) as transaction:
            for _ in range(hub.MOST_WAITING_EVENTS + 1):
                record_event(transaction, deposit["type"], house.clock(), deposit["data"])
        assert [(await updates.next())[0] for _ in range(2)] == ["update", "resync"]


async def test_a_change_that_no_announcement_told_of_brings_a_resync(api, house, player, monkeypatch):
    monkeypatch.setattr(stream, "CHECK_S", 0.05)
    async with live(api.url, player) as updates:
        house.store.listeners.clear()
        await api.deposit(player, "5")
        assert await updates.next() == ("resync", {})


@pytest.mark.parametrize(
    ("bound", "refused"),
    [("MOST_STREAMS_OF_A_PLAYER", (429, "rate-limited")), ("MOST_STREAMS", (503, "unavailable"))],
)
async def test_streams_are_bounded_and_a_closed_one_frees_its_place(api, player, monkeypatch, bound, refused):
    monkeypatch.setattr(hub, bound, 2)

    async def is_admitted():
        async with api.http.stream(
            "GET", "/v1/live", headers={"Authorization": f"Bearer {player.key}"}
        ) as reply:
            return reply.status_code == httpx.codes.OK

    async with AsyncExitStack() as stack:
        for _ in range(2):
            await stack.enter_async_context(live(api.url, player))
        assert refusal(await player.send("GET", "/v1/live")) == refused
    await eventually(is_admitted, "a free place")


async def test_updates_cross_nodes_and_an_outage_of_redis_brings_a_resync(two_nodes, redis):
    near, far = two_nodes()
    async with Api(far.url) as api:
        player = await api.new_player()

        async def deposit_arrives():
            deposit = await api.deposit(player, "1")
            name, data = await updates.next()
            while name == "update" and data["event"]["data"].get("deposit") != deposit["id"]:
                name, data = await updates.next()
            return name == "update" and data["balance"] == await player.balance()

        async with live(near.url, player) as updates:
            await eventually(deposit_arrives, "an update from the other node")
            redis.kill()
            await api.deposit(player, "1")
            assert await updates.next() == ("resync", {})
            redis.start()
            await eventually(deposit_arrives, "updates to resume")
            far.kill()
            assert await updates.next() == ("resync", {})
