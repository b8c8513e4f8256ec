"""Writes an event in the transaction of the change that it reports."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import orjson

from cutcard.base.identifiers import new_id
from cutcard.store.base import Transaction
from cutcard_verify.protocol.encoding import Json, format_time

EVENT_VERSION = 1
"""Of every type so far. A type that needs a second must store it, since old events are never rewritten."""
_ENTRIES = "entries for the next event"
_REPLAYED = "replayed event"


@dataclass(slots=True)
class Event:
    id: str
    type: str
    time: int
    data: Json

    def view(self) -> Json:
        time = format_time(self.time)
        return {"id": self.id, "type": self.type, "version": EVENT_VERSION, "time": time, "data": self.data}


class DerivedEvent(NamedTuple):
    id: str
    type: str
    source: int
    """The position of the event that has the rest of its data."""
    values: list[str]


def attach_entry(transaction: Transaction, entry: Json) -> None:
    """The next event carries this ledger entry, and must have its player and currency in its data."""
    transaction.loaded.setdefault(_ENTRIES, []).append(entry)


def keep_identity(transaction: Transaction, lost: Event) -> None:
    """The next event of this type takes the lost one's id and time, so that consumers count it once."""
    transaction.loaded[_REPLAYED, lost.type] = lost


def record_event(transaction: Transaction, event_type: str, now: int, data: Json) -> None:
    """Where `data` has a `player`, that player is told of the event too."""
    lost: Event | None = transaction.loaded.pop((_REPLAYED, event_type), None)
    event = Event(lost.id if lost else new_id("evt"), event_type, lost.time if lost else now, data)
    transaction.write(
        "INSERT INTO events (id, type, time, data, entries) VALUES (?, ?, ?, ?, ?)",
        event.id,
        event_type,
        event.time,
        orjson.dumps(data).decode(),
        orjson.dumps(transaction.loaded.pop(_ENTRIES, ())).decode(),
    )
    transaction.announcements.append(event)


async def record_derived(transaction: Transaction, events: Sequence[DerivedEvent], now: int) -> None:
    """No player is told of these."""
    await transaction.write_many(
        "INSERT INTO events (id, type, time, data, entries, source) VALUES (?, ?, ?, ?, '[]', ?)",
        [(event.id, event.type, now, orjson.dumps(event.values).decode(), event.source) for event in events],
    )
    transaction.announcements.extend(Event(event.id, event.type, now, {}) for event in events)
