"""Holds the events in a store to their declared schemas."""

from functools import cache

import orjson
from pydantic import TypeAdapter, ValidationError

from cutcard.events.declaring import declared_types
from cutcard.events.feed import EVENT_COLUMNS, FeedEvent

validator = cache(TypeAdapter)


async def undeclared_events(house) -> list[str]:
    """Each distinct way in which an event has no declared type, or does not fit its type exactly."""
    async with house.store.snapshot() as snapshot:
        events = (
            FeedEvent.from_row(row) async for row in snapshot.stream(f"SELECT {EVENT_COLUMNS} FROM events")
        )
        return sorted(
            {fault async for event in events for fault in _faults(event.type, orjson.dumps(event.data))}
        )


def _faults(event_type, data):
    if event_type not in declared_types():
        return [f"{event_type}: no events.py that subjects.py lists declares it"]
    try:
        validator(declared_types()[event_type]).validate_json(data, strict=True, extra="forbid")
    except ValidationError as error:
        return [
            f"{event_type}: {'.'.join(map(str, fault['loc']))}: {fault['msg']}" for fault in error.errors()
        ]
    return []
