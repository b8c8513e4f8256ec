"""Real `cutcard serve` processes."""

import asyncio
import json

from redis import Redis

from cutcard.events.redis_stream import stream_key
from tests.hooks.helpers import Receiver, eventually, hang
from tests.support.api import Api


async def test_a_killed_nodes_deliveries_are_finished_by_another(new_node, postgres, receiver, redis):
    settings = {
        "database_url": postgres.new_database(),
        "redis_url": redis.url,
        "webhook_private_networks": "127.0.0.1",
    }
    first = new_node(webhook_timeout_s=30, **settings).start()
    async with Api(first.url) as api, Receiver() as healthy:
        receiver.answer = hang
        webhook = await api.post("/v1/webhooks", {"url": receiver.url})
        await api.post("/v1/webhooks", {"url": healthy.url})
        player = await api.new_player()
        await eventually(lambda: receiver.requests)
        await player.play({"ante": "1"})
        await eventually(lambda: len(healthy.accepted) == 5)
        assert (await api.get(f"/v1/webhooks/{webhook['id']}"))["failures"] == 0, "it is still hanging"
    second = await asyncio.to_thread(new_node(**settings).start)
    first.kill()
    receiver.answer = 204
    async with Api(second.url) as api:
        await api.new_player()
        expected = [event["id"] for event in await api.events()]
        key = stream_key((await api.get("/v1/house"))["house"])
    await eventually(lambda: set(receiver.ids()) == set(expected))
    assert len(receiver.events(webhook["secret"])) >= 7
    with Redis.from_url(redis.url) as client:
        assert [json.loads(fields[b"event"])["id"] for _, fields in client.xrange(key)] == expected
    assert "whsec_" not in first.log_path.read_text() + second.log_path.read_text()
