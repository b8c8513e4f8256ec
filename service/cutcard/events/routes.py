"""The event feed."""

from functools import cache
from typing import Annotated, Any

from fastapi import Query
from pydantic import BaseModel, BeforeValidator, Field

from cutcard.base.errors import Code
from cutcard.base.fields import TypedDict, about
from cutcard.events.feed import cursor_position, feed_cursor
from cutcard.events.record import EVENT_VERSION
from cutcard.events.schemas import EVENT_MODELS, MOST_TYPES, DeclaredEvent, Event, EventTypeName
from cutcard.events.waiting import MOST_WAIT_S, wait_for_events
from cutcard.house.state import read_state
from cutcard.http.access import require_unrevoked
from cutcard.http.call import Call, Reply
from cutcard.http.queries import DEFAULT_LIMIT, Cursor, Limit
from cutcard.http.routing import Routes
from cutcard.players.api_keys.keys import OperatorScope

routes = Routes("Events")

_SCHEMA_DIALECT = "https://json-schema.org/draft/2020-12/schema"


def _split_at_commas(values: list[str]) -> list[str]:
    return [name.strip() for value in values for name in value.split(",")]


Types = Annotated[
    list[EventTypeName],
    Query(alias="type", max_length=MOST_TYPES, description="Only these types. Repeat it, or use commas."),
    BeforeValidator(_split_at_commas),
]
Wait = Annotated[
    float, Query(ge=0, le=MOST_WAIT_S, description="Seconds to wait for an event before an empty page.")
]


class Events(BaseModel):
    events: list[DeclaredEvent | Event]
    next: str


class EventTypeFacts(TypedDict):
    type: Annotated[str, Field(examples=["round.settled"])]
    version: int
    description: str
    json_schema: Annotated[dict[str, Any], about("Of the whole event.")]


class EventTypes(TypedDict):
    event_types: list[EventTypeFacts]


@routes.add("GET /v1/events", OperatorScope.EVENTS, Events, refusals=[Code.CONFLICT])
async def read_events(
    call: Call,
    after: Cursor = None,
    limit: Limit = DEFAULT_LIMIT,
    types: Types = [],  # noqa: B006  FastAPI copies it.
    wait: Wait = 0,
) -> Reply:
    """Events in one fixed order. An empty page means caught up, and keeps the cursor."""
    store = call.house.store
    epoch = (await read_state(store)).epoch
    position = await cursor_position(store, after)
    events = await wait_for_events(store, position, limit, types, wait, call.is_disconnected)
    if wait:
        await require_unrevoked(call)
    cursor = feed_cursor(epoch, events[-1].position) if events else after or feed_cursor(epoch, 0)
    return Reply({"events": [event.view() for event in events], "next": cursor})


@routes.add("GET /v1/event-types", OperatorScope.EVENTS)
async def list_event_types() -> EventTypes:
    """Every type of event, with its JSON Schema. Within a version, members are only ever added."""
    return {"event_types": _event_type_facts()}


@cache
def _event_type_facts() -> list[EventTypeFacts]:
    schemas = {name: model.model_json_schema() for name, model in EVENT_MODELS.items()}
    return [
        {
            "type": name,
            "version": EVENT_VERSION,
            "description": schema.get("description", ""),
            "json_schema": {"$schema": _SCHEMA_DIALECT, **schema},
        }
        for name, schema in schemas.items()
    ]
