"""A player's live updates."""

from starlette.responses import StreamingResponse

from cutcard.events.live.stream import messages
from cutcard.http.access import presented_caller
from cutcard.http.call import Call
from cutcard.http.routing import Routes
from cutcard.players.api_keys.keys import PlayerScope

routes = Routes("Live updates")
EVENT_STREAM = "text/event-stream"
# The second asks nginx to pass each event on at once.
_HEADERS = {"Cache-Control": "no-store", "X-Accel-Buffering": "no"}


@routes.add("GET /v1/live", PlayerScope.READ, [EVENT_STREAM])
async def follow_updates(call: Call) -> StreamingResponse:
    """
    Server-sent events, without end. An `update` has one of the player's events and their balance in its
    currency. A `resync` comes first, and whenever something may have been missed: read balances and
    rounds again.
    """
    hub = call.node.hub
    hub.follow(call.house.store)
    inbox = hub.open(call.player)
    call.afterwards.callback(hub.close, inbox)

    async def is_allowed() -> bool:
        call.house.store.require_unmoved()
        return await presented_caller(call) == call.caller

    return StreamingResponse(
        messages(call.house.store, inbox, is_allowed), media_type=EVENT_STREAM, headers=_HEADERS
    )
