"""Declares event types, and finds them all.

    class TableClosedData(EventData, event_type="table.closed"):
        "What happened, for whoever consumes the feed."

        table: str

A class without `event_type` only shares members. A released type may gain members, and never loses or
changes one.
"""

import pkgutil
from collections.abc import Mapping
from functools import cache
from importlib import import_module
from typing import Any

from pydantic import BaseModel

from cutcard.api import event_types

_declared: dict[str, type["EventData"]] = {}


class EventData(BaseModel):
    def __init_subclass__(cls, event_type: str | None = None, **options: Any) -> None:
        super().__init_subclass__(**options)
        if event_type and _declared.setdefault(event_type, cls) is not cls:
            raise TypeError(f"The event type {event_type} is declared twice.")


@cache
def declared_types() -> Mapping[str, type[EventData]]:
    for module in pkgutil.iter_modules(event_types.__path__, f"{event_types.__name__}."):
        import_module(module.name)
    return dict(sorted(_declared.items()))
