"""A demo house's promotions, and the operator's commands on a real node."""

import asyncio
import json

from cutcard.base.clock import DAY_MS, HOUR_MS, system_clock
from cutcard.promotions.demo import keep_race_running, set_sample_terms
from cutcard_verify.protocol.encoding import format_time
from tests.promotions.support import count, eventually, fold, set_rates
from tests.support.api import Api


async def test_nodes_at_once_keep_one_unbroken_run_of_races(api, house, clock, player):
    await fold(player, "1")
    await count(house)
    for wait in (0, 10 * HOUR_MS, HOUR_MS + 1, 0):
        clock.advance(wait)
        await asyncio.gather(*(keep_race_running(house) for _ in range(3)))
    assert [(race["start"], race["end"]) for race in (await api.get("/v1/races"))["races"]] == [
        ("2026-03-05T00:00:00.000Z", "2026-03-06T00:00:00.000Z"),
        ("2026-03-04T12:00:00.001Z", "2026-03-05T00:00:00.000Z"),
    ]


async def test_samples_leave_the_operators_rates_alone(api, house, clock):
    await set_rates(api, clock, BTC="1")
    await asyncio.gather(set_sample_terms(house), set_sample_terms(house))
    history = (await api.get("/v1/rates/history"))["rates"]
    assert (len(history), [each["rate"] for each in history if each["currency"] == "BTC"]) == (9, ["1"])
    assert len((await api.get("/v1/referral/terms"))["terms"]) == 1


async def test_a_demo_counts_a_new_players_round_with_no_setting_up(new_node):
    async with Api(new_node("--demo").start().url) as api:

        async def running_races():
            return [race for race in (await api.get("/v1/races"))["races"] if race["state"] == "running"]

        (race,) = await eventually(running_races)
        referrer = await api.new_player({})
        player = await api.new_player({}, referrer=referrer.referral_code)
        await fold(player, "0.01", "ETH")

        async def own_entry():
            return (await player.get(f"/v1/races/{race['id']}/leaderboard"))["you"]

        assert (await eventually(own_entry))["counted_usd"] == "25"
        assert (await referrer.get("/v1/referral"))["commissions"][0]["claimable"] != "0"


async def test_an_operator_runs_promotions_by_command(new_node):
    node = new_node().start()

    def run(command):
        result = node.run(*command.split())
        assert result.returncode == 0, result.stderr
        return result.stdout if "--csv" in command else json.loads(result.stdout)

    assert "BTC=60000" in node.run("rates", "set", "BTC", "60000").stderr
    assert run("rates set usdt=2 BTC=60000") == run("rates list")
    assert len(run("rates history --currency btc")["rates"]) == 1
    assert [run("referral set 0.01 --basis counted")] == run("referral terms")["terms"]
    race = run(f"races create Week USDT 5 3 --end {format_time(system_clock() + DAY_MS)} --reference w1")
    async with Api(node.url) as api:
        player = await api.new_player(referrer=(await api.new_player()).id)
        await fold(player, "10")

        async def report():
            return (await api.get("/v1/reports/turnover"))["rows"]

        rows = await eventually(report)
    assert run("turnover")["rows"] == rows
    assert run("turnover --by table --csv").splitlines()[1] == "three-card,1,0,20,0"
    assert run("promotions status")["waiting_for_rate"] == run("promotions prizes")["prizes"] == []
    assert run("referral commissions")["commissions"][0]["accrued"] == "0.1"
    assert run(f"races standings {race['id']}")["standings"][0]["player"] == player.id
    assert [run(f"races cancel {race['id']}")] == run("races list --state cancelled")["races"]

    end = format_time(system_clock() + DAY_MS)
    weekly = run(f"races create Week USDT 5 --end {end} --reference w2 --repeat weekly --public")
    assert (weekly["repeat"], weekly["public"]) == ("weekly", True)
    async with Api(node.url) as api:

        async def scheduled():
            return [each for each in (await api.get("/v1/races"))["races"] if each["start"] == end]

        assert [each["series"] for each in await eventually(scheduled)] == [weekly["series"]]
    assert run(f"races visibility {weekly['id']} --private")["public"] is False
    assert run(f"races stop {weekly['id']}")["stopped"] is True
    assert [run(f"referral set 0.5 --player {player.id}")] == run("referral referrers")["referrers"]
    assert run(f"referral clear {player.id}")["share"] is None
