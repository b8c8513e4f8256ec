"""Writes an event in the transaction of the change that it reports."""

from dataclasses import dataclass

import orjson

from cutcard.base.identifiers import new_id
from cutcard.store.base import Transaction
from cutcard_verify.protocol.encoding import Json, format_time

EVENT_VERSION = 1
"""Of every type so far. A type that needs a second must store it, since old events are never rewritten."""


@dataclass(slots=True)
class Event:
    id: str
    type: str
    time: int
    data: Json

    def view(self) -> Json:
        time = format_time(self.time)
        return {"id": self.id, "type": self.type, "version": EVENT_VERSION, "time": time, "data": self.data}


def record_event(transaction: Transaction, event_type: str, now: int, data: Json) -> None:
    """Where `data` has a `player`, that player is told of the event too."""
    event = Event(new_id("evt"), event_type, now, data)
    transaction.write(
        "INSERT INTO events (id, type, time, data) VALUES (?, ?, ?, ?)",
        *(event.id, event_type, now, orjson.dumps(data).decode()),
    )
    transaction.announcements.append(event)
