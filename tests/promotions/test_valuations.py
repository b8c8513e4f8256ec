"""A program that adds up the events of counting gets the turnover report's dollars."""

import asyncio
import random
from collections import Counter

import pytest

from cutcard.events.waiting import waiters_of
from cutcard.promotions import counting
from cutcard.promotions.counting import count_batch
from cutcard.promotions.events import VALUATION_TYPES
from cutcard.promotions.unrounded import load_unrounded
from cutcard.promotions.valuations import Valuations
from tests.promotions.support import count, eventually, fold, reverse, set_rates
from tests.promotions.test_rate_corrections import CORRECTIONS, correction
from tests.support.seeds import FIRST_SEED

FUNDS = {"USDT": "1000", "ETH": "10"}
HALF_A_DAY_MS = 12 * 3_600_000


def added_up(events):
    """As a consumer would that counts each id once, by the rows of the report."""
    first_seen, totals = {event["id"]: event for event in reversed(events)}, Counter()
    for data in (event["data"] for event in first_seen.values() if event["type"] in VALUATION_TYPES):
        row = data["settled"][:10], data["player"], data["table"], data["currency"]
        totals[row] += load_unrounded(data["counted_usd"])
    return {row: usd for row, usd in totals.items() if usd}


async def reported(api):
    rows = (await api.get("/v1/reports/turnover"))["rows"]
    return {
        (row["day"], row["player"], row["table"], row["currency"]): load_unrounded(row["counted_usd"])
        for row in rows
        if row["counted_usd"] != "0"
    }


async def take_random_steps(house, api, clock, players, chance, steps):
    """Counting lags by chance. At the end everything is counted, and both currencies have a rate."""
    standing = []
    for _ in range(steps):
        clock.advance(chance.choice([0, 1, 1, HALF_A_DAY_MS]))
        step, currency = chance.randrange(10), chance.choice(list(FUNDS))
        rate = chance.choice(["0.999999999999999999", "2500", "31.25"])
        history = (await api.get("/v1/rates/history", currency=currency))["rates"]
        if step < 4:
            standing.append(
                await fold(chance.choice(players), {"USDT": "1.5", "ETH": "0.001"}[currency], currency)
            )
        elif step == 4 and standing:
            await reverse(api, standing.pop(chance.randrange(len(standing))))
        elif step == 5:
            await set_rates(api, clock, **{currency: rate})
        elif step < 8 and history and (old := chance.choice(history))["rate"] != rate:
            body = correction(old["rate"], rate) | {"currency": currency, "from": old["from"]}
            await api.post(CORRECTIONS, body)
        else:
            await count_batch(house)
    await set_rates(api, clock, USDT="1", ETH="2000")
    await count(house)


async def test_a_round_its_correction_and_its_reversal(house, api, clock):
    player = await api.new_player(FUNDS)
    await set_rates(api, clock, ETH="250000")
    played = await fold(player, "0.04", "ETH")
    await count(house)
    clock.advance(1)
    await api.post(CORRECTIONS, correction("250000", "2500.5"))
    clock.advance(2 * HALF_A_DAY_MS)
    await reverse(api, played)
    await count(house)

    (settled,) = await api.events("round.settled")
    same = {"round": played["id"], "player": player.id, "table": "three-card", "currency": "ETH"}
    same |= {"settled": settled["time"], "counted": "0.04"}
    revalued = {"rate": "2500.5", "wrong": "250000", "counted_usd": "-9899.98", "is_reversal": False}
    assert [(each["type"], each["data"], each["entries"]) for each in await api.events(*VALUATION_TYPES)] == [
        ("round.counted", same | {"rate": "250000", "counted_usd": "10000"}, []),
        ("round.revalued", same | revalued, []),
        ("round.uncounted", same | {"rate": "2500.5", "counted_usd": "-100.02"}, []),
    ]


async def test_a_round_with_no_rate_gets_its_event_once_it_has_one(house, api, player, clock):
    await fold(player, "10")
    await count(house)
    assert await api.events(*VALUATION_TYPES) == []
    await set_rates(api, clock, USDT="0.5")
    await count(house)
    assert [event["data"]["counted_usd"] for event in await api.events(*VALUATION_TYPES)] == ["5"]


async def test_counting_does_not_feed_on_its_own_events(house, api, player, clock):
    await set_rates(api, clock, USDT="1")
    await fold(player, "10")
    assert not await count_batch(house)
    assert (await api.get("/v1/promotions/status"))["events_behind"] == 0
    feed = await api.events()
    assert (await api.get("/v1/promotions/status"))["events_behind"] == 0
    await count(house)
    await count(house)
    assert await api.events() == feed


async def test_the_event_ends_a_wait_and_is_stored_without_its_rounds_figures(house, api, player, clock):
    await set_rates(api, clock, USDT="1")
    await fold(player, "10")
    waiting = asyncio.create_task(api.get("/v1/events", type="round.counted", wait=30))
    await eventually(lambda: asyncio.sleep(0, waiters_of(house.store).wanted), 0.01)
    await count(house)
    assert [event["data"]["counted_usd"] for event in (await waiting)["events"]] == ["10"]
    assert await house.store.value("SELECT data FROM events WHERE type = 'round.counted'") == '["1"]'


@pytest.mark.parametrize("seed", range(FIRST_SEED, FIRST_SEED + 4))
async def test_any_history_adds_up(house, api, clock, monkeypatch, seed):
    monkeypatch.setattr(counting, "BATCH_EVENTS", 7)
    players = [await api.new_player(FUNDS) for _ in range(2)]
    await take_random_steps(house, api, clock, players, random.Random(seed), 50)
    events = await api.events(*VALUATION_TYPES)
    assert len({event["id"] for event in events}) == len(events)
    assert added_up(events) == await reported(api) != {}


@pytest.mark.parametrize("seed", range(FIRST_SEED, FIRST_SEED + 3))
async def test_an_upgraded_store_gets_the_events_of_its_old_rounds(house, api, clock, monkeypatch, seed):
    monkeypatch.setattr(counting, "BATCH_EVENTS", 7)
    players, chance = [await api.new_player(FUNDS) for _ in range(2)], random.Random(seed)
    with monkeypatch.context() as older_version:
        older_version.setattr(Valuations, "write", lambda _: asyncio.sleep(0))
        await take_random_steps(house, api, clock, players, chance, 25)
    assert await api.events(*VALUATION_TYPES) == []
    async with house.transaction(exclusive=True) as transaction:
        transaction.write("UPDATE counting SET backfill_last = position")
    assert (await api.get("/v1/promotions/status"))["events_behind"] > 0

    await take_random_steps(house, api, clock, players, chance, 25)
    events = await api.events(*VALUATION_TYPES)
    assert len({event["id"] for event in events}) == len(events)
    assert added_up(events) == await reported(api) != {}
