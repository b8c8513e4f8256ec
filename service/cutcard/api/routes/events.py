"""The event feed."""

from typing import Any

from pydantic import BaseModel

from cutcard.api.call import Call, Reply
from cutcard.api.fields import DEFAULT_LIMIT, Cursor, Limit, TimeText
from cutcard.api.routing import Routes
from cutcard.errors import Code
from cutcard.events.feed import cursor_position, events_after, feed_cursor
from cutcard.house.state import read_state
from cutcard.players.api_keys import OperatorScope

routes = Routes("Events")


class Event(BaseModel):
    id: str
    type: str
    time: TimeText
    data: dict[str, Any]


class Events(BaseModel):
    events: list[Event]
    next: str


@routes.add("GET /v1/events", OperatorScope.EVENTS, Events, refusals=[Code.CONFLICT])
async def read_events(call: Call, after: Cursor = None, limit: Limit = DEFAULT_LIMIT) -> Reply:
    """Events in one fixed order. An empty page means caught up, and keeps the cursor."""
    store = call.house.store
    epoch = (await read_state(store)).epoch
    events = await events_after(store, await cursor_position(store, after), limit)
    cursor = feed_cursor(epoch, events[-1].position) if events else after or feed_cursor(epoch, 0)
    return Reply({"events": [event.view() for event in events], "next": cursor})
