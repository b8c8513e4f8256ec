"""Writes an event in the transaction of the change that it reports."""

from dataclasses import dataclass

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
