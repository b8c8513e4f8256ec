import asyncio
import random

import jsonschema
import pytest

from cutcard.events import waiting
from cutcard.events.feed import events_after, place_committed_events, placed_events_after
from cutcard.events.record import record_event
from cutcard.house.opening import open_house
from tests.hooks.helpers import emit, eventually
from tests.support.api import refusal
from tests.support.event_schemas import undeclared_events

on_postgresql = pytest.mark.parametrize("database_url", ["postgresql"], indirect=True)


def ids(page):
    return [event["id"] for event in page["events"]]


async def test_every_event_fits_the_schema_that_is_served_for_it(api, player):
    settled = await player.play({"ante": "1"})
    await api.post(f"/v1/rounds/{settled['id']}/reverse", {"reason": "a fault"})
    await api.post(f"/v1/rounds/{(await player.bet({'ante': '1'}))['id']}/void", {"reason": "a fault"})
    served = {entry["type"]: entry for entry in (await api.get("/v1/event-types"))["event_types"]}
    events = await api.events()
    assert {"round.settled", "round.reversed", "round.voided"} <= {event["type"] for event in events}
    for event in events:
        jsonschema.validate(event, served[event["type"]]["json_schema"])
        with pytest.raises(jsonschema.ValidationError):
            jsonschema.validate(event | {"data": {}}, served[event["type"]]["json_schema"])
    assert all(entry["description"] and entry["version"] == 1 for entry in served.values())
    listed = (await api.get("/openapi.json"))["components"]["schemas"]["Events"]["properties"]["events"]
    assert listed["items"]["anyOf"][0]["discriminator"]["mapping"].keys() == served.keys()


@pytest.mark.damages_the_store
async def test_an_event_that_is_undeclared_or_misshapen_is_found(house):
    await emit(house)
    assert await undeclared_events(house) == []
    await emit(house, event_type="no.such")
    await emit(house, event_type="house.opened")
    assert [fault.split(":")[0] for fault in await undeclared_events(house)] == ["house.opened", "no.such"]


@pytest.mark.parametrize(
    "types", [["table.closed", "house.closed"], "table.closed, house.closed,house.closed"]
)
async def test_a_filter_pages_through_its_types_in_feed_order(api, types):
    for path in ["tables/red-dog", "house"] * 3:
        await api.post(f"/v1/{path}/close")
        await api.post(f"/v1/{path}/open")
    first = await api.get("/v1/events", type=types, limit=4)
    second = await api.get("/v1/events", type=types, limit=4, after=first["next"])
    assert first["events"] + second["events"] == await api.events("table.closed", "house.closed")
    assert await api.get("/v1/events", type=types, after=second["next"]) == {
        "events": [],
        "next": second["next"],
    }


async def test_a_rare_type_is_found_behind_thousands_that_no_reader_has_placed(api, house):
    await emit(house, 3500)
    rare = await emit(house, event_type="table.closed")
    assert ids(await api.get("/v1/events", type="table.closed")) == rare


@pytest.mark.parametrize("database_url", ["sqlite"], indirect=True)
@pytest.mark.parametrize("types", [["table.closed"], ["table.closed", "table.opened"]])
async def test_a_filter_does_not_walk_the_feed(house, types):
    await emit(house, 5000)
    await place_committed_events(house.store)
    steps = []
    house.store._reader.set_progress_handler(lambda: steps.append(1), 1)
    await placed_events_after(house.store, 0, 5, types)
    assert 0 < len(steps) < 1000


async def test_a_bad_type_or_wait_is_refused(api):
    for query in ({"type": "round.setled"}, {"type": ""}, {"wait": 31}, {"wait": -1}, {"wait": "nan"}):
        assert refusal(await api.send("GET", "/v1/events", **query)) == (422, "invalid-request")


async def test_a_wait_ends_with_an_empty_page_and_the_same_cursor(api, player):
    cursor = (await api.get("/v1/events"))["next"]
    assert await api.get("/v1/events", after=cursor, wait=0.05) == {"events": [], "next": cursor}


async def start_waiting(api, house, count=1):
    requests = [
        asyncio.create_task(api.get("/v1/events", type="table.closed", wait=30)) for _ in range(count)
    ]
    await eventually(lambda: len(waiting.waiters_of(house.store).wanted) == count)
    return requests


async def test_a_commit_on_this_node_wakes_those_who_wait_for_its_type(api, house, monkeypatch):
    monkeypatch.setattr(waiting, "LOOK_AGAIN_S", 600)
    (request,) = await start_waiting(api, house)
    await emit(house)
    wanted = await emit(house, event_type="table.closed")
    assert ids(await asyncio.wait_for(request, 20)) == wanted


async def test_a_commit_on_another_node_ends_a_wait(api, house, settings):
    async with open_house(settings) as other_node:
        (request,) = await start_waiting(api, house)
        wanted = await emit(other_node, event_type="table.closed")
    assert ids(await asyncio.wait_for(request, 20)) == wanted


async def test_a_key_that_is_revoked_during_a_wait_gets_no_event(api, house):
    key = await api.post("/v1/operator/keys", {"name": "reader", "scopes": ["events"]})
    waits = api.with_key(key["api_key"]).send("GET", "/v1/events", type="table.closed", wait=30)
    request = asyncio.create_task(waits)
    await eventually(lambda: len(waiting.waiters_of(house.store).wanted))
    await api.post(f"/v1/operator/keys/{key['id']}/revoke")
    await emit(house, event_type="table.closed")
    assert refusal(await request) == (401, "unauthorized")


async def test_waiters_are_bounded_hold_no_connection_and_leave_when_their_client_does(
    api, house, player, monkeypatch
):
    monkeypatch.setattr(waiting, "MOST_WAITERS", house.settings.database_connections + 2)
    requests = await start_waiting(api, house, waiting.MOST_WAITERS)
    assert refusal(await api.send("GET", "/v1/events", type="table.closed", wait=1)) == (429, "rate-limited")
    assert (await player.play({"ante": "1"}))["state"] == "settled"
    for request in requests:
        request.cancel()
    await eventually(lambda: len(waiting.waiters_of(house.store).wanted) == 0, 20)


async def write_without_committing(transaction, house):
    record_event(transaction, "table.opened", house.clock(), {"table": "three-card"})
    await transaction.value("SELECT 1")  # Sends the insert, which takes its `seq`.
    return transaction.announcements[0].id


@on_postgresql
async def test_a_cursor_does_not_pass_an_event_that_commits_later(api, house):
    async with house.transaction() as slow:
        late = await write_without_committing(slow, house)
        early = await emit(house)
        page = await api.get("/v1/events")
        assert ids(page) == early
    assert [row[0] for row in await house.store.rows("SELECT id FROM events ORDER BY seq")] == [late, *early]
    assert ids(await api.get("/v1/events", after=page["next"])) == [late]


@on_postgresql
async def test_racing_readers_see_racing_writers_events_once_and_in_one_order(house):
    chance, written = random.Random(4), []

    async def write():
        for _ in range(25):
            async with house.transaction() as transaction:
                written.append(await write_without_committing(transaction, house))
                await asyncio.sleep(chance.random() / 50)

    async def read(types):
        seen, position = [], 0
        while True:
            was_finished = writers.done()
            events = await events_after(house.store, position, 7, types)
            if was_finished and not events:
                return seen
            seen += [event.id for event in events]
            position = events[-1].position if events else position

    writers = asyncio.gather(*(write() for _ in range(6)))
    first, second, filtered = await asyncio.gather(read([]), read([]), read(["table.opened"]))
    assert first == second == filtered
    assert sorted(first) == sorted(written) and len(written) == 150
    assert first != [row[0] for row in await house.store.rows("SELECT id FROM events ORDER BY seq")]
