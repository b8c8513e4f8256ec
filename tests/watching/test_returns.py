import asyncio

import pytest
from prometheus_client.parser import text_string_to_metric_families

from cutcard.clock import DAY_MS
from cutcard.dealer.deadlines import end_overdue_rounds
from cutcard.players.api_keys import issue_key
from cutcard.watching.returns import count_events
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


async def test_any_node_reports_the_requests_of_all(new_node, postgres):
    url = postgres.new_database()
    nodes = [new_node(database_url=url).launch() for _ in range(2)]
    async with Api(nodes[0].wait_until_ready().url) as first, Api(nodes[1].wait_until_ready().url) as second:
        for api in (first, first, second):
            await api.get("/v1/currencies")
        await samples(first)
        assert (await samples(second))["cutcard_requests_total", "GET", "/v1/currencies", "200"] == 3
    assert "cutcard_store_up 1.0" in nodes[0].run("metrics").stdout
    assert nodes[0].run("returns", "show").returncode == 0
