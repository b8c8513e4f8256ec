"""A demo house's giveaway, and the operator's commands on a real node."""

import asyncio
import json

from cutcard.promotions.giveaways.worker import keep_demo_giveaway
from tests.promotions.support import eventually, fold
from tests.support.api import Api
from tests.support.verifying import verify


async def test_nodes_at_once_keep_exactly_one_demo_giveaway(api, house):
    for states in (["active"], ["active", "cancelled"]):
        await asyncio.gather(*(keep_demo_giveaway(house, has_beacon=False) for _ in range(3)))
        giveaways = (await api.get("/v1/giveaways"))["giveaways"]
        assert [giveaway["state"] for giveaway in giveaways] == states
        await api.post(f"/v1/giveaways/{giveaways[0]['id']}/cancel")


async def test_a_demo_gives_tickets_with_no_setting_up_and_no_beacon(new_node):
    async with Api(new_node("--demo").start().url) as api:
        player = await api.new_player({})

        async def draws():
            return (await player.get("/v1/tickets", state="open"))["draws"]

        async def entered():
            return [draw for draw in await draws() if draw["you"]["tickets"] != "0"]

        await eventually(draws)
        await fold(player, "0.01", "ETH")
        (draw,) = await eventually(entered)
        assert (draw["you"]["tickets"], draw["beacon"]) == ("25", None)


async def test_an_operator_runs_a_giveaway_by_command(new_node, tmp_path):
    node = new_node().start()

    def run(command):
        result = node.run("giveaways", *command.split())
        assert result.returncode == 0, result.stderr
        return result.stdout if "export" in command else json.loads(result.stdout)

    refused = node.run("giveaways", "create", "Daily", "USDT", "5", "--reference", "d", "--beacon")
    assert "CUTCARD_BEACON_URL" in refused.stderr
    giveaway = run("create Daily usdt 5 3 --reference d")["id"]
    draw = run("draws --state open")["draws"][0]["id"]
    assert run(f"cancel-draw {draw}")["state"] == "cancelled"
    async with Api(node.url) as api:
        report = verify(tmp_path, await api.first_public_key(), run(f"export {draw}"))
    assert (report["ok"], report["draws"][0]["state"]) == (True, "cancelled")
    assert run(f"stop {giveaway}")["state"] == "stopped"
    assert [run(f"cancel {giveaway}")] == run("list")["giveaways"]
