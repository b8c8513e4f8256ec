"""Counted rounds, races that repeat and a referrer's own terms come back with the feed."""

import random

import pytest

from cutcard.base.clock import DAY_MS, HOUR_MS
from cutcard.promotions.events import VALUATION_TYPES
from cutcard.promotions.races.series import open_coming_races
from cutcard_verify.protocol.encoding import format_time
from tests.promotions.support import count, fold, race_request, set_rates
from tests.promotions.test_race_series import pass_time, races_of, times_of
from tests.promotions.test_referrer_terms import REFERRERS, accrued, path_of, set_terms
from tests.promotions.test_valuations import FUNDS, added_up, reported, take_random_steps
from tests.recovery.steps import unfreeze
from tests.recovery.test_reconciliation import REPLAY
from tests.support.seeds import FIRST_SEED


async def replay(api, feed):
    outcome = await api.post(REPLAY, {"events": feed})
    assert (outcome["failed"], set(outcome["unhandled"]) - {"api_key.created"}) == ([], set())


def by_id(events):
    return {event["id"]: event["data"] for event in events if event["type"] in VALUATION_TYPES}


@pytest.mark.parametrize("seed", range(FIRST_SEED, FIRST_SEED + 4))
async def test_replayed_rounds_get_the_same_events_whenever_they_are_counted(
    house, api, clock, backup, restored, seed
):
    players, chance = [await api.new_player(FUNDS) for _ in range(2)], random.Random(seed)
    await take_random_steps(house, api, clock, players, chance, 10)
    await fold(players[0], "1")
    file, kept = await backup(), len(await api.events())
    await take_random_steps(house, api, clock, players, chance, 35)
    feed = await api.events()

    after = await restored(file)
    for first in range(kept, len(feed), 4):
        await replay(after, feed[first : first + 4])
        if chance.random() < 0.4:
            await count(after.house)
    await count(after.house)
    again = await after.events()
    assert by_id(again) == by_id(feed)
    assert added_up(feed + again) == await reported(after) == await reported(api)


@pytest.mark.parametrize("is_in_backup", [True, False])
@pytest.mark.parametrize("has_start", [True, False])
async def test_a_series_comes_back_and_goes_on(
    house, api, player, clock, backup, restored, is_in_backup, has_start
):
    await set_rates(api, clock, USDT="1")
    origin, file = clock.now, None if is_in_backup else await backup()
    request = race_request(clock, repeat="daily", start=format_time(origin + 1) if has_start else None)
    first = await api.post("/v1/races", request)
    stopped = await api.post("/v1/races", race_request(clock, repeat="weekly"))
    file = file or await backup()
    await pass_time(house, clock, 1)
    await fold(player, "10")
    await api.post(f"/v1/races/{first['id']}/visibility", {"public": True})
    await api.post(f"/v1/races/{stopped['id']}/stop")
    await pass_time(house, clock, DAY_MS)
    feed, lost = await api.events(), await races_of(api)

    after = await restored(file, player)
    await open_coming_races(after.house)
    for _ in range(2):
        await replay(after, feed)
    assert await races_of(after) == lost
    assert (await after.post("/v1/races", request))["id"] == first["id"]
    await unfreeze(after)
    await pass_time(house, clock, DAY_MS)
    await pass_time(after.house, clock, 0)
    assert len(await races_of(after)) == len(lost) + 1
    assert await races_of(after) == await races_of(api)
    assert (await player.balance("BTC"))["available"] == "1"  # The first race of each series.


async def test_without_the_feed_a_series_goes_on_from_the_unfreezing(house, api, clock, backup, restored):
    origin = clock.now
    await api.post("/v1/races", race_request(clock, repeat="daily"))
    file = await backup()
    await pass_time(house, clock, 2 * HOUR_MS)

    after = await restored(file)
    await pass_time(after.house, clock, HOUR_MS)
    await unfreeze(after)
    await open_coming_races(after.house)
    assert await times_of(after, origin) == [(0, 1), (3, 25)]
    assert [race["id"] for race in await races_of(after)] == [race["id"] for race in await races_of(api)]


async def test_a_race_whose_series_is_missing_or_malformed_fails_alone(house, api, clock, backup, restored):
    file = await backup()
    await api.post("/v1/races", race_request(clock, repeat="daily"))
    await open_coming_races(house)
    first, second = await api.events("race.created")
    series = first["data"]["series"]
    broken = ["daily", series | {"repeat": "hourly"}, series | {"number": 0}, series | {"id": "x"}]

    after = await restored(file)
    events = [second, *(first | {"data": first["data"] | {"series": each}} for each in broken)]
    assert len((await after.post(REPLAY, {"events": events}))["failed"]) == 5
    await replay(after, [first, second])
    assert await races_of(after) == await races_of(api)


async def test_a_referrers_own_terms_come_back(house, api, player, clock, backup, restored):
    friend, file = await api.new_player(referrer=player.referral_code), await backup()
    for path, share in [
        (path_of(player), "0.015"),
        (f"{path_of(player)}/clear", None),
        (path_of(player), "0.01"),
    ]:
        await set_terms(api, clock, path, share)
        await fold(friend, "100")
    feed = await api.events()
    told_twice = [event | {"id": f"again_{event['id']}"} for event in await api.events("referrer_terms.set")]

    after = await restored(file)
    await replay(after, feed + told_twice)
    assert await accrued(after.house, after) == {player.id: "2.5"}
    assert await after.get(REFERRERS) == await api.get(REFERRERS)
    assert len(await after.events("referrer_terms.set")) == 3


async def test_a_rate_that_went_to_and_fro_and_is_replayed_after_its_round(
    house, api, player, clock, backup, restored
):
    await set_rates(api, clock, USDT="1")
    file = await backup()
    for rate in ("1.01", "1", "1.01"):
        await set_rates(api, clock, USDT=rate)
        clock.advance(1)
    await fold(player, "100")
    await count(house)

    after = await restored(file)
    for event in await api.events("round.settled") + await api.events("rate.set"):
        await replay(after, [event])
        await count(after.house)
    assert added_up(await after.events()) == await reported(after) == await reported(api)


async def test_counting_on_an_old_copy_hides_no_lost_event(house, api, player, clock, backup, restored):
    """A copy that no mark gives away counts its old rounds once it is started, at the time of that start."""
    await set_rates(api, clock, USDT="1")
    await fold(player, "10")
    last_kept = clock.now
    clock.advance(DAY_MS)
    await count(house)
    assert await api.events("round.counted")

    after = await restored(await backup())
    assert (await after.get("/v1/reconciliation"))["lost_since"] == format_time(last_kept)
