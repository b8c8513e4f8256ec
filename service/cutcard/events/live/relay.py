"""Carries players' events between nodes, in numbered batches over one Redis channel.

Redis may drop any batch. So each node numbers its batches and sends at least one a second: a gap in the
numbers, or a node that falls silent, tells the others that their streams may have missed something.
"""

import asyncio
import secrets
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress

import orjson

from cutcard.base.jobs import repeat
from cutcard.base.shared_redis import OUTAGES, SharedRedis
from cutcard.base.tasks import running
from cutcard.events.live.hub import Hub
from cutcard.events.record import Event

_BATCH_S = 0.05
_HEARTBEAT_S = 1.0
_SILENCE_S = 5.0
_MOST_UNSENT = 5000


class Relay:
    def __init__(self, hub: Hub, redis: SharedRedis, house_id: str) -> None:
        self._hub = hub
        self._redis = redis
        self._channel = f"cutcard:{house_id}:live:1"
        self._name = secrets.token_hex(8)
        self._number = 0
        self._unsent: list[Event] = []
        self._sent_at = 0.0
        self._heard: dict[str, tuple[int, float]] = {}
        """For each other node, the number of its last batch and when that came."""

    @asynccontextmanager
    async def relaying(self) -> AsyncIterator[None]:
        self._hub.forward = self._queue
        publishing = repeat("live.publish", self._publish, _BATCH_S)
        async with running(publishing, repeat("live.subscribe", self._subscribe, _HEARTBEAT_S)):
            yield
        await self._publish()

    def _queue(self, event: Event) -> None:
        if len(self._unsent) >= _MOST_UNSENT:
            self._unsent.clear()
            self._number += 1
        self._unsent.append(event)

    async def _publish(self) -> None:
        if not self._unsent and time.monotonic() - self._sent_at < _HEARTBEAT_S:
            return
        events, self._unsent, self._sent_at = self._unsent, [], time.monotonic()
        self._number += 1
        fields = [(event.id, event.type, event.time, event.data) for event in events]
        batch = b"%s %d %s" % (self._name.encode(), self._number, orjson.dumps(fields))
        await self._redis.attempt(lambda: self._redis.client.publish(self._channel, batch))

    async def _subscribe(self) -> None:
        if not self._redis.is_up:
            return
        with suppress(*OUTAGES):
            async with self._redis.client.pubsub() as subscription, asyncio.timeout(_SILENCE_S) as silence:
                await subscription.subscribe(self._channel)
                # This node's own heartbeats come back too, so silence means a dead connection.
                async for message in subscription.listen():
                    silence.reschedule(asyncio.get_running_loop().time() + _SILENCE_S)
                    if message["type"] == "message":
                        self._receive(message["data"])
                    else:
                        self._hub.miss_all()
        self._hub.miss_all()

    def _receive(self, batch: bytes) -> None:
        name, number, events = batch.decode().split(" ", 2)
        if name == self._name:
            self._forget_silent_nodes()
            return
        last_number, _ = self._heard.get(name, (0, 0.0))
        self._heard[name] = int(number), time.monotonic()
        if int(number) != last_number + 1:
            self._hub.miss_all()
        for fields in orjson.loads(events):
            self._hub.deliver(Event(*fields))

    def _forget_silent_nodes(self) -> None:
        """One that was killed may have committed events that it never sent."""
        for name, (_, heard_at) in list(self._heard.items()):
            if time.monotonic() - heard_at > _SILENCE_S:
                del self._heard[name]
                self._hub.miss_all()
