"""Declares types of event. A released type may gain members, and never loses or changes one."""

import re
from collections.abc import Callable, Mapping
from functools import cache
from types import new_class
from typing import Generic, TypeVar, cast

from cutcard.base.fields import TypedDict
from cutcard.events.record import record_event
from cutcard.store.base import Transaction
from cutcard.subjects import edge_modules
from cutcard_verify.protocol.encoding import Json

DataT = TypeVar("DataT", bound=Mapping[str, object])
Derive = Callable[[Json, int, list[str]], Mapping[str, object]]
"""Builds an event's data from its source's data and time, and its own values."""
_declared: dict[str, type] = {}
_derivations: dict[str, Derive] = {}


class NoData(TypedDict):
    pass


class EventType(Generic[DataT]):
    """`data` is a TypedDict. `description`, or else its docstring, tells a consumer what happened."""

    def __init__(self, name: str, data: type[DataT], description: str = "") -> None:
        self.name = name
        # Types may share a TypedDict, and each still has a schema of its own.
        own = new_class(schema_name(name, "Data"), (data,))
        own.__doc__ = description or data.__doc__
        if _declared.setdefault(name, own) is not own:
            raise TypeError(f"The event type {name} is declared twice.")

    def record(self, transaction: Transaction, now: int, data: DataT) -> None:
        record_event(transaction, self.name, now, cast(Json, data))


def declare_derived(name: str, data: type[DataT], derive: Callable[[Json, int, list[str]], DataT]) -> str:
    """A type that mostly repeats an earlier event, its source, and so is stored as a reference to that.

    `derive` runs at every read. Stored events never change, so what it gives may only gain members.
    """
    _derivations[name] = derive
    return EventType(name, data).name


def schema_name(event_type: str, ending: str) -> str:
    return re.sub(r"[._-]", "", event_type.title()) + ending


@cache
def declared_types() -> Mapping[str, type]:
    """The type of each event's `data`, by the event's name."""
    edge_modules("events")
    return dict(sorted(_declared.items()))


@cache
def derivations() -> Mapping[str, Derive]:
    edge_modules("events")
    return _derivations
