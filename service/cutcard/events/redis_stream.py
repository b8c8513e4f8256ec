"""Mirrors the feed in a Redis Stream.

An entry's id is its feed cursor, `epoch-position`, and the stream's own end says where to go on from.
So SQL keeps nothing about Redis, and whatever Redis forgets is simply written again. A batch is added only
if the stream still ends where it did. So two nodes add no event twice, and a flush leaves no gap.
"""

from dataclasses import dataclass
from typing import Any

import orjson
from redis.asyncio import Redis

from cutcard.base.errors import SetupError
from cutcard.events.feed import events_after, feed_cursor, last_position, place_committed_events
from cutcard.house.house import House
from cutcard.house.state import read_state

_BATCH = 500
_NO_ENTRY = b"0-0"
# The last id that was ever added, which outlives its entry.
_FIND_END = """
local last = '0-0'
if redis.call('EXISTS', KEYS[1]) == 1 then
    local facts = redis.call('XINFO', 'STREAM', KEYS[1])
    for index = 1, #facts, 2 do
        if facts[index] == 'last-generated-id' then last = facts[index + 1] end
    end
end
"""
_READ_END = _FIND_END + "return {last, redis.call('XREVRANGE', KEYS[1], last, last)}"
_APPEND = (
    _FIND_END
    + """
if last ~= ARGV[1] then return 0 end
for index = 3, #ARGV, 3 do
    redis.call('XADD', KEYS[1], ARGV[index], 'type', ARGV[index + 1], 'event', ARGV[index + 2])
end
redis.call('XTRIM', KEYS[1], 'MAXLEN', ARGV[2])
return 1
"""
)


def stream_key(house_id: str) -> str:
    return f"cutcard:{house_id}:events"


@dataclass
class StreamMirror:
    house: House
    redis: Redis
    length: int

    @property
    def key(self) -> str:
        return stream_key(self.house.id)

    async def publish(self) -> bool:
        """One batch. True where more may wait."""
        epoch = (await read_state(self.house.store)).epoch
        end, last_entries = await self._run(_READ_END)
        position = await self._resume_position(epoch, end, last_entries)
        events = await events_after(self.house.store, position, _BATCH)
        arguments = [
            argument
            for event in events
            for argument in (feed_cursor(epoch, event.position), event.type, orjson.dumps(event.view()))
        ]
        is_added = bool(events and await self._run(_APPEND, end, self.length, *arguments))
        return is_added and len(events) == _BATCH

    async def _run(self, script: str, *arguments: bytes | str | int) -> Any:
        return await self.redis.register_script(script)([self.key], arguments)

    async def _resume_position(self, epoch: int, end: bytes, last_entries: list[Any]) -> int:
        end_epoch, position = _place_of(end)
        if end_epoch < epoch:
            kept = None if end == _NO_ENTRY else await self._drop_lost_entries()
            return await self._refill_position() if kept is None else kept
        event_id = await self.house.store.value("SELECT id FROM events WHERE position = ?", position)
        mirrored = [orjson.loads(fields[-1])["id"] for _, fields in last_entries]
        if end_epoch > epoch or event_id is None or mirrored not in ([], [event_id]):
            raise SetupError(
                f"The stream {self.key} holds a history that this store does not. "
                "If it has gone back in time, run `cutcard restore --in-place`. If not, delete the stream."
            )
        return position

    async def _refill_position(self) -> int:
        await place_committed_events(self.house.store)
        return max(0, await last_position(self.house.store) - self.length)

    async def _drop_lost_entries(self) -> int | None:
        """Deletes what a restore undid. Returns the last position that is left, if any is."""
        epochs = await self.house.store.rows("SELECT epoch, feed_end FROM epochs")
        feed_ends = {row["epoch"]: row["feed_end"] for row in epochs}
        while places := await self._last_places_before(max(feed_ends)):
            lost = [place for place in places if place[1] > (feed_ends.get(place[0]) or 0)]
            if not lost:
                return places[0][1]
            await self.redis.xdel(self.key, *(feed_cursor(*place) for place in lost))
        return None

    async def _last_places_before(self, epoch: int) -> list[tuple[int, int]]:
        entries: Any = await self.redis.xrevrange(self.key, f"({epoch}-0", count=_BATCH)
        return [_place_of(entry_id) for entry_id, _ in entries]


def _place_of(entry_id: bytes) -> tuple[int, int]:
    epoch, position = entry_id.split(b"-")
    return int(epoch), int(position)
