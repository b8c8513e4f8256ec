"""The example consumers, run as their users run them."""

import asyncio
import runpy
import subprocess
import sys
from collections import defaultdict
from dataclasses import replace
from fractions import Fraction
from pathlib import Path

import pytest
from pydantic import SecretStr

from cutcard.base.clock import system_clock
from cutcard.events import worker
from cutcard.events.redis_stream import stream_key
from tests.hooks.helpers import eventually
from tests.support.processes import OPERATOR_KEY, environment, free_port, kill_tree

EXAMPLES = Path(__file__).parents[2] / "examples"
Totals = runpy.run_path(str(EXAMPLES / "totals.py"))["Totals"]


@pytest.fixture
def database_url():
    return None


@pytest.fixture
async def working_house(house, redis, monkeypatch):
    """The stream's cap is so small that a stopped consumer falls behind it."""
    monkeypatch.setenv("CUTCARD_EVENT_STREAM_LENGTH", "5")
    monkeypatch.setenv("CUTCARD_WEBHOOK_PRIVATE_NETWORKS", "127.0.0.1")
    settings = house.settings.model_copy(update={"redis_url": SecretStr(redis.url)})
    work = asyncio.create_task(worker.run(replace(house, settings=settings, clock=system_clock)))
    yield
    work.cancel()
    await asyncio.gather(work, return_exceptions=True)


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
        return [api.url, stream_key((await api.get("/v1/house"))["house"])], variables, lose_redis
    port = free_port()
    webhook = await api.post("/v1/webhooks", {"url": f"http://127.0.0.1:{port}/"})
    replay = f"/v1/webhooks/{webhook['id']}/replay"
    variables["WEBHOOK_SECRET"] = webhook["secret"]
    return [str(port)], variables, lambda: api.post(replay, {"from": "2020-01-01"})


@pytest.mark.parametrize("kind", ["feed", "webhook", "stream"])
async def test_an_example_counts_each_round_once_through_kills_and_duplicates(
    kind, api, working_house, redis, tmp_path
):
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


@pytest.mark.parametrize("kind", ["feed", "stream"])
async def test_an_example_whose_key_is_refused_stops_and_says_why(
    kind, api, player, working_house, redis, tmp_path
):
    path = str(tmp_path / "totals.sqlite3")
    arguments, variables, _ = await consumer_command(kind, api, path, redis)
    command = [sys.executable, EXAMPLES / f"{kind}_consumer.py", path, *arguments]
    variables["CUTCARD_OPERATOR_KEY"] = player.key
    ended = await asyncio.to_thread(
        subprocess.run, command, env=variables, capture_output=True, text=True, timeout=30
    )
    assert ended.returncode == 1
    assert "needs an operator's key" in ended.stderr
