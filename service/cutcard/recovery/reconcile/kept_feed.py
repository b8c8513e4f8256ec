"""Reads an operator's copy of the event feed, in bounded memory, as batches that fit a request."""

import json
from collections.abc import Iterable, Iterator
from pathlib import Path

from cutcard.base.errors import SetupError
from cutcard.recovery.lost_event import read_kept_time
from cutcard_verify.command.reading import Damage, decoded, read_values
from cutcard_verify.protocol.encoding import Json

_BATCH_BYTES = 60_000
_BATCH_EVENTS = 200
_MEMBERS = {"id": str, "type": str, "time": str, "data": dict}


def kept_events(path: Path, oldest: int) -> Iterator[Json]:
    """A file holds events, or pages as `GET /v1/events` gave them."""
    try:
        with path.open("rb") as source, decoded(source) as stream:
            line = 0
            for line, value in read_values(stream):
                try:
                    yield from [event for event in _events(value) if read_kept_time(event["time"]) >= oldest]
                except ValueError as error:
                    raise SetupError(f"{path}, line {line}: {error}. Mend it, and replay again.") from None
            if not line:
                raise SetupError(f"{path} is empty.")
    except OSError as error:
        raise SetupError(f"Cannot read {path}: {error.strerror}.") from None


def batches(events: Iterable[Json]) -> Iterator[list[Json]]:
    batch: list[Json] = []
    size = 0
    for event in events:
        length = len(json.dumps(event)) + 2
        if batch and (size + length > _BATCH_BYTES or len(batch) == _BATCH_EVENTS):
            yield batch
            batch, size = [], 0
        batch.append(event)
        size += length
    if batch:
        yield batch


def _events(value: Json | Damage) -> Iterator[Json]:
    if isinstance(value, Damage):
        raise ValueError("this is not a JSON object, or it is cut short")
    for event in value["events"] if isinstance(value.get("events"), list) else [value]:
        if not isinstance(event, dict) or any(
            type(event.get(name)) is not kind for name, kind in _MEMBERS.items()
        ):
            raise ValueError("an event has an id, a type, a time and data")
        whole = {name: event[name] for name in (*_MEMBERS, "version", "house", "entries") if name in event}
        json.dumps(
            whole, ensure_ascii=False, allow_nan=False
        ).encode()  # Raises for bytes that were not UTF-8.
        yield whole
