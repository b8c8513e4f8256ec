"""Real `cutcard serve` processes, and the examples as their users run them."""

import asyncio
import json
import runpy
import subprocess
import sys
from collections import defaultdict
from fractions import Fraction
from pathlib import Path

import pytest
from redis import Redis

from cutcard.hooks.stream import stream_key
from tests.hooks.helpers import Receiver, eventually, hang
from tests.support.api import Api
from tests.support.processes import OPERATOR_KEY, environment, free_port, kill_tree

EXAMPLES = Path(__file__).parents[2] / "examples"
Totals = runpy.run_path(str(EXAMPLES / "totals.py"))["Totals"]


async def test_a_killed_nodes_deliveries_are_finished_by_another(new_node, postgres, receiver, redis):
    settings = {
        "database_url": postgres.new_database(),
        "redis_url": redis.url,
        "webhook_private_networks": "127.0.0.1",
    }
    first = new_node(webhook_timeout_s=30, **settings).start()
    async with Api(first.url) as api, Receiver() as healthy:
        receiver.answer = hang
        webhook = await api.post("/v1/webhooks", {"url": receiver.url})
        await api.post("/v1/webhooks", {"url": healthy.url})
        player = await api.new_player()
        await eventually(lambda: receiver.requests)
        await player.play({"ante": "1"})
        await eventually(lambda: len(healthy.accepted) == 5)
        assert (await api.get(f"/v1/webhooks/{webhook['id']}"))["failures"] == 0, "it is still hanging"
    second = await asyncio.to_thread(new_node(**settings).start)
    first.kill()
    receiver.answer = 204
    async with Api(second.url) as api:
        await api.new_player()
        expected = [event["id"] for event in await api.events()]
        key = stream_key((await api.get("/v1/house"))["id"])
    await eventually(lambda: set(receiver.ids()) == set(expected))
    assert len(receiver.events(webhook["secret"])) >= 7
    with Redis.from_url(redis.url) as client:
        assert [json.loads(fields[b"event"])["id"] for _, fields in client.xrange(key)] == expected
    assert "whsec_" not in first.log_path.read_text() + second.log_path.read_text()


async def test_each_ability_has_a_command(new_node, receiver):
    node = new_node(webhook_private_networks="127.0.0.1").start()

    def run(*arguments):
        return json.loads(node.run("webhooks", *arguments).stdout)

    webhook = run("add", receiver.url, "--type", "round.settled")["id"]
    assert run("change", webhook, "--all-types")["types"] == []
    assert run("disable", webhook)["disabled_reason"] == "operator"
    assert run("enable", webhook)["enabled"]
    assert run("rotate-secret", webhook, "--overlap-s", "0")["secret"].startswith("whsec_")
    assert run("replay", webhook, "--from", "2020-01-01")["id"] == webhook
    assert run("attempts", webhook, "--failed") == {"attempts": [], "next": None}
    assert run("delete", webhook) == {"id": webhook}
    assert run("list") == {"webhooks": []}


async def consumer_command(kind, api, path, redis):
    """Returns its arguments, its environment, and a way to make events come again."""
    variables = environment(operator_key=OPERATOR_KEY, redis_url=redis.url)

    async def forget_cursor():
        Totals(path).apply([], (await api.get("/v1/events", limit=1))["next"])

    async def lose_redis():
        redis.kill()
        redis.start()

    if kind == "feed":
        return [api.url], variables, forget_cursor
    if kind == "stream":
        return [api.url, stream_key((await api.get("/v1/house"))["id"])], variables, lose_redis
    port = free_port()
    webhook = await api.post("/v1/webhooks", {"url": f"http://127.0.0.1:{port}/"})
    replay = f"/v1/webhooks/{webhook['id']}/replay"
    variables["WEBHOOK_SECRET"] = webhook["secret"]
    return [str(port)], variables, lambda: api.post(replay, {"from": "2020-01-01"})


@pytest.mark.parametrize("kind", ["feed", "webhook", "stream"])
async def test_an_example_counts_each_round_once_through_kills_and_duplicates(
    kind, new_node, redis, tmp_path
):
    node = new_node(redis_url=redis.url, event_stream_length=5, webhook_private_networks="127.0.0.1").start()
    path, expected = str(tmp_path / "totals.sqlite3"), defaultdict(Fraction)
    totals = Totals(path)

    async def play(count):
        for number in range(count):
            settled = await player.play({"ante": "0.010000000000000001"}, currency="ETH")
            if number % 3 == 1:
                await api.post(f"/v1/rounds/{settled['id']}/reverse", {"reason": "a fault"})
            else:
                expected["staked"] += sum(map(Fraction, settled["bets"].values()))
                expected["returned"] += sum(map(Fraction, settled["returns"].values()))

    def kept():
        figures = totals.read().get(player.id, {}).get("ETH", {})
        return {name: Fraction(figures.get(name, 0)) for name in ("staked", "returned")}

    async def catch_up():
        for _ in range(200):
            if kept() == expected:
                return True
            await asyncio.sleep(0.02)
        await repeat_events()  # Also spares the test a webhook's five-minute retry.
        return False

    async with Api(node.url) as api:
        arguments, variables, repeat_events = await consumer_command(kind, api, path, redis)
        player = await api.new_player({"ETH": "10"})
        for _ in range(3):
            command = [sys.executable, EXAMPLES / f"{kind}_consumer.py", path, *arguments]
            consumer = subprocess.Popen(command, env=variables, stderr=subprocess.DEVNULL)
            try:
                await play(4)
                await eventually(catch_up)
                await play(3)
            finally:
                kill_tree(consumer)
            await play(3)
            await repeat_events()
    assert 0 < kept()["staked"] < expected["staked"]


def test_the_totals_are_exact_at_any_size_and_in_any_order(tmp_path):
    def event(name, event_type, amount):
        figures = dict.fromkeys(("staked", "returned", "counted", "theoretical_win"), amount)
        return {
            "id": name,
            "type": event_type,
            "version": 1,
            "data": {"player": "p", "currency": "ETH", **figures},
        }

    large = "1" + "0" * 22 + "." + "0" * 17 + "1"
    totals = Totals(str(tmp_path / "totals.sqlite3"))
    totals.apply([event("a", "round.reversed", "0.1"), event("b", "round.settled", large)] * 2)
    with pytest.raises(ValueError, match="version 2"):
        totals.apply(
            [event("c", "round.settled", "0.1"), event("d", "round.settled", "5") | {"version": 2}], "1-9"
        )
    totals.apply([event("c", "round.settled", "0.1"), event("e", "round.voided", "7")])
    assert (totals.read()["p"]["ETH"]["counted"], totals.cursor()) == (large, "")
