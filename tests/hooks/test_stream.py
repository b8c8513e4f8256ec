import asyncio
import json
from dataclasses import replace

import pytest
from pydantic import SecretStr
from redis.asyncio import Redis

from cutcard.base.errors import SetupError
from cutcard.events import redis_stream as stream
from cutcard.events import worker
from cutcard.events.redis_stream import StreamMirror
from tests.hooks.helpers import emit, restore_to


@pytest.fixture
async def mirror(house, redis):
    async with Redis.from_url(redis.url) as client:
        yield StreamMirror(house, client, 5000)


async def published(mirror):
    while await mirror.publish():
        pass
    return [json.loads(fields[b"event"]) for _, fields in await mirror.redis.xrange(mirror.key)]


async def test_the_stream_is_the_feed_and_its_ids_are_cursors(api, player, mirror):
    await player.play({"ante": "1"})
    events = await api.events()
    assert await published(mirror) == events
    ((entry_id, fields),) = await mirror.redis.xrange(mirror.key, count=1)
    assert fields[b"type"] == b"player.created"
    assert (await api.get("/v1/events", after=entry_id.decode()))["events"] == events[1:]


async def test_racing_nodes_add_each_event_once(api, house, mirror):
    await emit(house)
    await mirror.publish()
    await emit(house, 1200)
    await asyncio.gather(*(published(mirror) for _ in range(3)))
    assert await published(mirror) == await api.events()


async def test_the_stream_is_capped_and_a_flush_refills_it_to_the_cap(api, house, mirror):
    mirror.length = 10
    for _ in range(2):
        await emit(house, 25)
        assert await published(mirror) == (await api.events())[-10:]
    await mirror.redis.flushall()
    await mirror.redis.script_flush()
    await mirror.redis.xgroup_create(mirror.key, "early", id="0", mkstream=True)
    assert await published(mirror) == (await api.events())[-10:]


async def test_a_lost_tail_is_written_again_under_the_same_ids(house, mirror):
    await emit(house, 3)
    await mirror.publish()
    older_copy = await mirror.redis.dump(mirror.key)
    await emit(house, 3)
    await mirror.publish()
    whole = await mirror.redis.xrange(mirror.key)
    await mirror.redis.restore(mirror.key, 0, older_copy, replace=True)
    await mirror.publish()
    assert await mirror.redis.xrange(mirror.key) == whole and len(whole) == 6


async def test_a_flush_in_the_middle_of_a_batch_leaves_no_gap(api, house, mirror, monkeypatch):
    async def flush_and_read(*arguments):
        await mirror.redis.flushall()
        return await read(*arguments)

    await emit(house, 3)
    await mirror.publish()
    await emit(house, 3)
    read = stream.events_after
    with monkeypatch.context() as patch:
        patch.setattr(stream, "events_after", flush_and_read)
        await mirror.publish()
    assert await published(mirror) == await api.events()


@pytest.mark.parametrize("kept", [0, 2, 700, 703])
async def test_after_a_restore_the_stream_is_the_restored_feed(api, house, mirror, kept):
    await emit(house, 700)
    await published(mirror)
    await emit(house, 5)
    await api.events()
    await restore_to(house, kept)
    assert await published(mirror) == await api.events()
    await emit(house, 4)
    assert await published(mirror) == await api.events()
    assert await mirror.redis.xlen(mirror.key) == kept + 4


async def test_a_store_that_went_back_without_a_restore_is_reported(house, mirror):
    await emit(house, 3)
    await mirror.publish()
    async with house.transaction() as transaction:
        transaction.write("DELETE FROM events WHERE position > 1")
    await emit(house, 5)
    await stream.place_committed_events(house.store)
    with pytest.raises(SetupError, match="restore --in-place"):
        await mirror.publish()


@pytest.mark.parametrize("database_url", [None])
async def test_one_cancellation_stops_the_worker_whatever_it_is_doing(house, redis):
    house = replace(house, settings=house.settings.model_copy(update={"redis_url": SecretStr(redis.url)}))
    for turns in range(60):
        work = asyncio.create_task(worker.run(house))
        for _ in range(turns):
            await asyncio.sleep(0)
        work.cancel()
        stopped, _ = await asyncio.wait([work], timeout=20)
        assert stopped, f"cancelled after {turns} turns of the loop"
