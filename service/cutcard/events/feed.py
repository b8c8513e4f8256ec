"""Reads events in one order that never changes.

Transactions may commit out of the order of their `seq`, so a reader that followed `seq` could pass an
event that commits later. Instead, readers give committed events a `position`, one reader at a time.
"""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Self

import orjson

from cutcard.base.errors import Code, RefusedError
from cutcard.events.declaring import derivations
from cutcard.events.record import Event
from cutcard.store.base import Argument, Reader, Row, Store
from cutcard.store.paging import read_pair_cursor
from cutcard_verify.protocol.encoding import Json, format_time

FEED_LOCK = "feed"
EVENT_COLUMNS = (
    "events.id, events.type, events.time, events.data, events.position, (SELECT id FROM house), "
    "(SELECT MAX(epoch) FROM epochs WHERE after_event < events.seq), events.entries, "
    "(SELECT data FROM events AS origin WHERE origin.position = events.source), "
    "(SELECT time FROM events AS origin WHERE origin.position = events.source)"
)
_PLACED_AT_ONCE = 1000
# Spelled as a range so that PostgreSQL cannot choose to walk the whole feed in search of a rare type.
_NEXT_OF_ONE_TYPE = (
    "SELECT position FROM (SELECT position FROM events "
    "WHERE position IS NOT NULL AND (type, position) > (?, ?) AND type <= ? "
    "ORDER BY type, position LIMIT ?) AS of_one_type"
)


@dataclass(slots=True)
class FeedEvent(Event):
    position: int
    house: str
    epoch: int
    entries: list[Json] | None

    @classmethod
    def from_row(cls, row: Row) -> Self:
        """Of a query that begins with `EVENT_COLUMNS`."""
        data, entries = orjson.loads(row[3]), row[7] and orjson.loads(row[7])
        if row[8]:
            data = derivations()[row[1]](orjson.loads(row[8]), row[9], data)
        return cls(row[0], row[1], row[2], data, row[4], row[5], row[6], entries)

    def view(self) -> Json:
        return Event.view(self) | {
            "house": self.house,
            "epoch": format_time(self.epoch),
            "entries": self.entries,
        }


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


async def place_committed_events(store: Store) -> None:
    """Gives a position to every event that had committed before the call, however many wait."""
    newest = await _newest_waiting(store)
    while await _place_up_to(store, newest):
        pass


async def _newest_waiting(reader: Reader) -> int | None:
    newest: int | None = await reader.value("SELECT MAX(seq) FROM events WHERE position IS NULL")
    return newest


async def _place_up_to(store: Store, seq: int | None) -> bool:
    """False where nothing that old waited. Newer events are not chased, or a busy house would never end."""
    if seq is None:
        return False
    oldest = await store.value("SELECT MIN(seq) FROM events WHERE position IS NULL")
    return oldest is not None and oldest <= seq and await place_events(store)


async def events_after(
    store: Store, position: int, limit: int, types: Collection[str] = ()
) -> list[FeedEvent]:
    """The next events of `types`, or of any type.

    An empty list means that all that had committed before the call was read before.
    """
    newest = await _newest_waiting(store)
    while True:
        has_placed = await _place_up_to(store, newest)
        events = await placed_events_after(store, position, limit, types)
        if events or not has_placed:
            return events


async def placed_events_after(
    reader: Reader, position: int, limit: int, types: Collection[str] = ()
) -> list[FeedEvent]:
    select = f"SELECT {EVENT_COLUMNS} FROM events WHERE position IS NOT NULL AND position"
    if types:
        # One short walk of the index for each type, so the cost does not grow with the feed.
        candidates = " UNION ALL ".join([_NEXT_OF_ONE_TYPE] * len(set(types)))
        arguments: list[Argument] = [
            argument for name in set(types) for argument in (name, position, name, limit)
        ]
        sql = f"{select} IN ({candidates} ORDER BY position LIMIT ?) ORDER BY position"
        rows = await reader.rows(sql, *arguments, limit)
    else:
        rows = await reader.rows(f"{select} > ? ORDER BY position LIMIT ?", position, limit)
    return [FeedEvent.from_row(row) for row in rows]


def feed_cursor(epoch: int, position: int) -> str:
    return f"{epoch}-{position}"


async def cursor_position(reader: Reader, cursor: str | None) -> int:
    """A cursor from before a restore may lie past the restored feed's end, and then resumes from that end."""
    if not cursor:
        return 0
    cursor_epoch, position = read_pair_cursor(cursor, "after")
    epoch = await reader.row("SELECT feed_end FROM epochs WHERE epoch = ?", cursor_epoch)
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
