"""Declares event types.

    class TableClosedData(EventData, event_type="table.closed"):
        "What happened, for whoever consumes the feed."

        table: str

A class without `event_type` only shares members. A released type may gain members, and never loses or
changes one.
"""

from collections.abc import Mapping
from functools import cache
from typing import Any

from pydantic import BaseModel

from cutcard.subjects import edge_modules

_declared: dict[str, type["EventData"]] = {}


class EventData(BaseModel):
    def __init_subclass__(cls, event_type: str | None = None, **options: Any) -> None:
        super().__init_subclass__(**options)
        if event_type and _declared.setdefault(event_type, cls) is not cls:
            raise TypeError(f"The event type {event_type} is declared twice.")


@cache
def declared_types() -> Mapping[str, type[EventData]]:
    edge_modules("events")
    return dict(sorted(_declared.items()))
