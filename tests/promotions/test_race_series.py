"""Races that repeat, and public leaderboards."""

import asyncio

import pytest

from cutcard.base.clock import DAY_MS, HOUR_MS
from cutcard.promotions.closing import CLOCK_SKEW_MS
from cutcard.promotions.races.schedule import Repeat, Schedule
from cutcard.promotions.races.series import open_coming_races
from cutcard_verify.protocol.encoding import format_time, parse_time
from tests.promotions.support import count, fold, race_request, set_rates, settle_races
from tests.support.api import refusal

BOARDS = "/v1/public/leaderboards"


async def races_of(api):
    """Oldest first."""
    return (await api.get("/v1/races"))["races"][::-1]


async def times_of(api, origin):
    """Each race's start and end, in hours."""
    return [
        tuple((parse_time(race[name]) - origin) / HOUR_MS for name in ("start", "end"))
        for race in await races_of(api)
    ]


async def pass_time(house, clock, milliseconds):
    clock.advance(milliseconds)
    await open_coming_races(house)
    await settle_races(house)


def midnight(day):
    return parse_time(f"{day}T00:00:00.000Z")


@pytest.mark.parametrize(
    ("repeat", "start", "end", "following"),
    [
        ("daily", None, "2027-12-31", ["2027-12-31 2028-01-01", "2028-01-01 2028-01-02"]),
        ("weekly", "2027-01-02", "2027-01-04", ["2027-01-09 2027-01-11", "2027-01-16 2027-01-18"]),
        ("monthly", "2027-11-01", "2027-12-01", ["2027-12-01 2028-01-01", "2028-01-01 2028-02-01"]),
        ("monthly", None, "2028-01-31", ["2028-01-31 2028-02-29", "2028-02-29 2028-03-31"]),
        ("monthly", "2027-01-30", "2027-01-31", ["2027-02-27 2027-02-28", "2027-03-30 2027-03-31"]),
        ("monthly", "2026-12-31", "2027-01-30", ["2027-01-31 2027-02-28", "2027-02-28 2027-03-30"]),
    ],
)
def test_the_calendar(repeat, start, end, following):
    schedule = Schedule(Repeat(repeat), start and midnight(start), midnight(end))
    expected = [tuple(map(midnight, days.split())) for days in following]
    assert [(schedule.start(number), schedule.end(number)) for number in (2, 3)] == expected


async def test_each_race_pays_its_own_winner_and_no_round_falls_between(house, api, clock):
    await set_rates(api, clock, USDT="1")
    early, late, origin = await api.new_player(), await api.new_player(), clock.now
    first = await api.post("/v1/races", race_request(clock, repeat="daily", prizes=["0.5"]))
    await asyncio.gather(open_coming_races(house), open_coming_races(house))
    assert await times_of(api, origin) == [(0, 1), (1, 25)]
    clock.advance(HOUR_MS - 1)
    await fold(early, "20")
    clock.advance(1)
    await fold(late, "10")
    await pass_time(house, clock, CLOCK_SKEW_MS)
    await pass_time(house, clock, DAY_MS)

    races = await races_of(api)
    assert [race["state"] for race in races] == ["closed", "closed", "running", "scheduled"]
    assert {(race["series"], race["repeat"], race["name"]) for race in races} == {
        (first["series"], "daily", "Hour")
    }
    paid = [(event["data"]["period"], event["data"]["player"]) for event in await api.events("prize.paid")]
    assert paid == [(races[0]["id"], early.id), (races[1]["id"], late.id)]


async def test_after_an_outage_races_that_are_over_are_skipped(house, api, clock):
    origin = clock.now
    await api.post("/v1/races", race_request(clock, repeat="daily"))
    await pass_time(house, clock, 3 * DAY_MS)
    await open_coming_races(house)
    assert await times_of(api, origin) == [(0, 1), (72, 73), (73, 97)]


async def test_a_race_with_a_start_keeps_its_hours(house, api, clock):
    origin, start, end = clock.now, format_time(clock.now + HOUR_MS), format_time(clock.now + 3 * HOUR_MS)
    await api.post("/v1/races", race_request(clock, repeat="weekly", start=start, end=end))
    await open_coming_races(house)
    assert await times_of(api, origin) == [(1, 3)]
    await pass_time(house, clock, HOUR_MS)
    assert await times_of(api, origin) == [(1, 3), (169, 171)]


async def test_stopping_lets_the_running_race_finish(house, api, clock):
    first = await api.post("/v1/races", race_request(clock, repeat="daily"))
    await open_coming_races(house)
    for _ in range(2):
        assert await api.post(f"/v1/races/{first['id']}/stop") == first | {"stopped": True}
    await pass_time(house, clock, 2 * DAY_MS)
    assert [race["state"] for race in await races_of(api)] == ["closed", "cancelled"]
    assert len(await api.events("race.stopped")) == 1


async def test_cancelling_skips_one_race(house, api, clock):
    await api.post("/v1/races", race_request(clock, repeat="daily"))
    await open_coming_races(house)
    await api.post(f"/v1/races/{(await races_of(api))[1]['id']}/cancel")
    await pass_time(house, clock, 2 * HOUR_MS)
    assert [race["state"] for race in await races_of(api)] == ["closed", "cancelled", "scheduled"]


async def test_a_repeated_request_makes_no_second_series(api, clock):
    request = race_request(clock, repeat="daily", public=True)
    first = await api.post("/v1/races", request)
    await api.post(f"/v1/races/{first['id']}/visibility", {"public": False})
    assert await api.post("/v1/races", request) == first | {"public": False}
    for change in ({"repeat": "weekly"}, {"repeat": None}, {"public": False}):
        assert refusal(await api.send("POST", "/v1/races", request | change)) == (409, "conflict")


async def test_refusals(api, clock):
    too_long = {"start": format_time(clock.now + 1), "end": format_time(clock.now + DAY_MS + 2)}
    for member, members in {
        "repeat": {"repeat": "hourly"},
        "public": {"public": "no"},
        "end": {"repeat": "daily", **too_long},
    }.items():
        reply = await api.send("POST", "/v1/races", race_request(clock, **members))
        assert (reply.status_code, reply.json()["member"]) == (422, member)
    single = await api.post("/v1/races", race_request(clock))
    assert refusal(await api.send("POST", f"/v1/races/{single['id']}/stop")) == (409, "conflict")
    assert refusal(await api.send("POST", "/v1/races/race_none/stop")) == (404, "not-found")


async def test_a_public_leaderboard_needs_no_key_and_names_nobody(house, api, clock):
    await set_rates(api, clock, USDT="1")
    race = await api.post("/v1/races", race_request(clock, public=True))
    player = await api.new_player(name="Alice Private", reference="crm-77")
    await fold(player, "20")
    await fold(await api.new_player(), "10")
    await count(house)
    own = (await player.get(f"/v1/races/{race['id']}/leaderboard"))["you"]
    reply = await api.with_key(None).send("GET", f"{BOARDS}/{race['id']}", limit=1)
    assert reply.headers["access-control-allow-origin"] == "*"
    leader = {"rank": 1, "pseudonym": own["pseudonym"], "counted_usd": "20", "prize": "0.5"}
    assert reply.json() == {"race": race, "players": 2, "leaders": [leader]}
    assert (
        "access-control-allow-origin"
        not in (await api.send("GET", f"/v1/races/{race['id']}/standings")).headers
    )


async def test_a_series_gives_its_current_race_while_it_is_public(house, api, clock):
    first, anyone = await api.post("/v1/races", race_request(clock, repeat="daily")), api.with_key(None)
    path = f"{BOARDS}/{first['series']}"
    await open_coming_races(house)
    for private in (path, f"{BOARDS}/{first['id']}", f"{BOARDS}/race_none"):
        reply = await anyone.send("GET", private)
        assert (refusal(reply), reply.headers["access-control-allow-origin"]) == ((404, "not-found"), "*")

    await api.post(f"/v1/races/{first['id']}/visibility", {"public": True})
    for number in range(3):
        assert (await anyone.get(path))["race"] == (await races_of(api))[number]
        await pass_time(house, clock, DAY_MS if number else HOUR_MS)
    await api.post(f"/v1/races/{first['id']}/visibility", {"public": False})
    assert refusal(await anyone.send("GET", path)) == (404, "not-found")
