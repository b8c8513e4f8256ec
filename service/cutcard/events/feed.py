"""Reads events in one order that never changes.

Transactions may commit out of the order of their `seq`, so a reader that followed `seq` could pass an
event that commits later. Instead, readers give committed events a `position`, one reader at a time.
"""

import re
from dataclasses import dataclass

import orjson

from cutcard.errors import Code, RefusedError
from cutcard.events.record import Event
from cutcard.store.base import Reader, Store

FEED_LOCK = "feed"
_PLACED_AT_ONCE = 1000


@dataclass(slots=True)
class FeedEvent(Event):
    position: int


async def last_position(reader: Reader) -> int:
    return await reader.value("SELECT MAX(position) FROM events WHERE position IS NOT NULL") or 0


async def place_events(store: Store) -> bool:
    """Gives the oldest waiting events their positions. False where none waited."""
    if await store.row("SELECT seq FROM events WHERE position IS NULL ORDER BY seq LIMIT 1") is None:
        return False
    async with store.transaction(FEED_LOCK) as transaction:
        transaction.write(
            "UPDATE events SET position = placed.position FROM ("
            "  SELECT seq, ? + ROW_NUMBER() OVER (ORDER BY seq) AS position FROM ("
            f"    SELECT seq FROM events WHERE position IS NULL ORDER BY seq LIMIT {_PLACED_AT_ONCE}"
            "  ) AS waiting"
            ") AS placed WHERE events.seq = placed.seq",
            await last_position(transaction),
        )
    return True


async def events_after(store: Store, position: int, limit: int) -> list[FeedEvent]:
    """The next events. An empty list means that all that had committed before the call was read before."""
    await place_events(store)
    return await placed_events_after(store, position, limit)


async def placed_events_after(reader: Reader, position: int, limit: int) -> list[FeedEvent]:
    rows = await reader.rows(
        "SELECT id, type, time, data, position FROM events WHERE position > ? ORDER BY position LIMIT ?",
        *(position, limit),
    )
    return [
        FeedEvent(row["id"], row["type"], row["time"], orjson.loads(row["data"]), row["position"])
        for row in rows
    ]


def feed_cursor(epoch: int, position: int) -> str:
    return f"{epoch}-{position}"


async def cursor_position(reader: Reader, cursor: str | None) -> int:
    """A cursor from before a restore may lie past the restored feed's end, and then resumes from that end."""
    if not cursor:
        return 0
    match = re.fullmatch(r"([0-9]{1,18})-([0-9]{1,18})", cursor)
    if match is None:
        raise RefusedError(Code.INVALID_REQUEST, "after: not a cursor that this route gave.", "after")
    position = int(match[2])
    epoch = await reader.row("SELECT feed_end FROM epochs WHERE epoch = ?", int(match[1]))
    if epoch and epoch["feed_end"] is not None:
        return min(position, int(epoch["feed_end"]))
    if epoch is None or position > await last_position(reader):
        raise RefusedError(
            Code.CONFLICT,
            "after: this cursor is from another store, or from a history that a restore has replaced. "
            "Read the feed from its start, and skip the event ids that you have.",
            "after",
        )
    return position
