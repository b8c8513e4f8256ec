import asyncio
import re
from pathlib import Path

import httpx
import psutil
import pytest
from prometheus_client.parser import text_string_to_metric_families

from cutcard.base.clock import DAY_MS
from cutcard.dealer.deadlines import end_overdue_rounds
from cutcard.monitoring.returns import count_events
from cutcard.players.api_keys.keys import issue_key
from tests.cashier.paying import report_wallets
from tests.cluster.roaming import eventually, logged
from tests.support.api import Api, refusal

WINNING = "Kh Kd 4c Qs 8d 3c"


async def deal(player, stack, cards, bets, action="play"):
    await stack(player, cards)
    current = await player.bet(bets)
    return await player.act(current, action) if action else current


async def figures(api, *names):
    return {
        row["bet"]: tuple(row[name] for name in names) for row in (await api.get("/v1/returns"))["returns"]
    }


async def samples(caller):
    reply = await caller.send("GET", "/metrics")
    assert reply.headers["content-type"].startswith("text/plain; version=0.0.4")
    families = text_string_to_metric_families(reply.text)
    return {
        (each.name, *dict(sorted(each.labels.items())).values()): each.value
        for family in families
        for each in family.samples
    }


async def test_each_opening_bet_is_counted_once_however_many_nodes_count(house, api, player, stack):
    await deal(player, stack, "2c 3d 4h Js 8d 3c", {"ante": "10", "pair_plus": "5"})
    await deal(player, stack, "2c 7d 9h Js 8d 3c", {"ante": "30"}, "fold")
    await asyncio.gather(*(count_events(house) for _ in range(5)))
    # The Ante wins 10 and a bonus of 10, then loses 30.
    assert await figures(api, "rounds", "staked", "house_win", "actual_return", "alarm") == {
        "ante": (2, "40", "10", 0.75, None),
        "pair_plus": (1, "5", "-30", 7.0, None),
    }


async def test_an_expired_round_counts_as_a_fold_and_a_voided_one_not_at_all(
    house, api, player, stack, clock
):
    voided = await deal(player, stack, WINNING, {"ante": "7"}, None)
    await api.post(f"/v1/rounds/{voided['id']}/void", {"reason": "A fault."})
    await deal(player, stack, WINNING, {"ante": "10"}, None)
    clock.advance(90 * DAY_MS)
    await end_overdue_rounds(house)
    assert await figures(api, "rounds", "house_win") == {"ante": (1, "10")}


async def test_rigged_decks_raise_one_alarm_which_stays_until_it_is_reset(api, player, stack):
    for _ in range(12):
        await deal(player, stack, "2c 3c 4c Js 8d 3d", {"ante": "1", "pair_plus": "1"})
        await api.get("/v1/returns")
    assert (await figures(api, "alarm"))["pair_plus"] == ("high",)
    assert [event["data"]["bet"] for event in await api.events("returns.alarm")].count("pair_plus") == 1
    assert (await samples(api))["cutcard_bet_alarm", "pair_plus", "USDT", "three-card"] == 1
    await api.post("/v1/tables/three-card/returns/reset", {"bet": "pair_plus", "reason": "Mended."})
    assert await figures(api, "rounds") == {"ante": (12,)}


async def test_bad_hands_left_unfinished_do_not_look_like_a_rigged_table(api, player, stack):
    left = []
    for _ in range(60):
        left.append(await deal(await api.new_player(), stack, "2c 7d 9h Js 8d 3c", {"ante": "1"}, None))
        await deal(player, stack, WINNING, {"ante": "1"})
    assert await figures(api, "alarm") == {"ante": (None,)}
    for unfinished in left:
        await api.post(f"/v1/rounds/{unfinished['id']}/void", {"reason": "Now nothing offsets the wins."})
    await deal(player, stack, WINNING, {"ante": "1"})
    assert await figures(api, "alarm") == {"ante": ("high",)}


@pytest.mark.parametrize("path", ["/metrics", "/v1/returns"])
async def test_only_an_operator_with_the_scope_may_watch(house, api, player, path):
    async with house.transaction() as transaction:
        watcher, reader = (
            issue_key(transaction, None, None, [scope], 0)[1] for scope in ("metrics", "events")
        )
    assert (await api.with_key(watcher).send("GET", path)).status_code == 200
    assert refusal(await api.with_key(reader).send("GET", path)) == (403, "forbidden")
    assert refusal(await player.send("GET", path)) == (403, "forbidden")
    assert refusal(await api.with_key(None).send("GET", path)) == (401, "unauthorized")


async def test_metrics_name_routes_by_pattern_and_count_events(api, player):
    await player.play({"ante": "1"})
    await player.send("GET", "/no-such-thing")
    await player.post(
        "/v1/withdrawals", {"currency": "USDT", "amount": "1", "address": "0x" + "ab" * 20, "reference": "w"}
    )
    found = await samples(api)
    assert found["cutcard_events_total", "round.settled"] == 1
    assert found["cutcard_requests_total", "POST", "/v1/tables/{table}/bets", "200"] >= 1
    assert found["cutcard_request_seconds_count", "POST", "/v1/tables/{table}/bets"] >= 1
    assert (found["cutcard_store_up",], found["cutcard_uncounted_events",]) == (1, 0)
    assert found["cutcard_open_withdrawals", "pending"] == 1
    assert "no-such-thing" not in str(found)


async def test_the_series_that_the_documented_alerts_read_exist_in_a_new_house(api):
    found = await samples(api)
    assert found["cutcard_events_total", "house.backed_up"] == 0
    assert found["cutcard_events_total", "returns.alarm"] == 0
    assert found["cutcard_house_frozen",] == 0
    for status in ("500", "503"):
        # Counts of requests belong to the process, which earlier tests have used.
        assert ("cutcard_requests_total", "POST", "/v1/tables/{table}/shuffle", status) in found
    alerts = (Path(__file__).parents[2] / "docs/monitoring.md").read_text().partition("### Alerts")[2]
    named = set(re.findall(r"cutcard_\w+", alerts.partition("\n## ")[0]))
    # A network has its series from its first report on, so that a house with no teller raises no alert.
    of_wallets = {name for name in named if re.match("cutcard_(wallet|spare)_", name)}
    # A bet has its row, and so its alarm, from its first round on.
    assert named - {name for name, *_ in found} == {"cutcard_bet_alarm", *of_wallets}
    await report_wallets(api)
    assert named - {name for name, *_ in await samples(api)} == {"cutcard_bet_alarm"}


async def test_any_worker_reports_the_requests_of_all_even_of_one_that_was_killed(new_node, postgres):
    node = new_node("--workers", 2, database_url=postgres.new_database()).start()
    await eventually(lambda: len(logged(node, "Application startup complete.")) == 2, "both workers")
    first, second = (
        child for child in psutil.Process(node.process.pid).children() if "spawn_main" in str(child.cmdline())
    )
    # This route needs no store, where the paused worker may hold a lock.
    for paused in (second, first):
        paused.suspend()
        assert httpx.get(f"{node.url}/v1/sign-up", timeout=60).status_code == 200
        paused.resume()
    # A request is counted after its reply has gone, and logged after that.
    await eventually(lambda: str(logged(node, "request")).count("/v1/sign-up") == 2, "both counts")
    first.kill()
    async with Api(node.url) as api:
        found = await samples(api)
    assert found["cutcard_requests_total", "GET", "/v1/sign-up", "200"] == 2
    assert found["cutcard_request_seconds_count", "GET", "/v1/sign-up"] == 2
    assert found["cutcard_requests_total", "GET", "/v1/sign-up", "503"] == 0
    assert "cutcard_store_up 1.0" in node.run("metrics").stdout
    assert node.run("returns", "show").returncode == 0
    assert node.stop() == 0
