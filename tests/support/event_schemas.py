"""Holds the events in a store to their declared schemas."""

from pydantic import ValidationError

from cutcard.events.declaring import declared_types


async def undeclared_events(house) -> list[str]:
    """Each distinct way in which an event has no declared type, or does not fit its type exactly."""
    async with house.store.snapshot() as snapshot:
        rows = snapshot.stream("SELECT type, data FROM events")
        return sorted({fault async for row in rows for fault in _faults(row["type"], row["data"])})


def _faults(event_type, data):
    if event_type not in declared_types():
        return [f"{event_type}: no events.py that subjects.py lists declares it"]
    try:
        declared_types()[event_type].model_validate_json(data, strict=True, extra="forbid")
    except ValidationError as error:
        return [
            f"{event_type}: {'.'.join(map(str, fault['loc']))}: {fault['msg']}" for fault in error.errors()
        ]
    return []
