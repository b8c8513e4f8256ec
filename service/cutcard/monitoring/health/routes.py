"""What a load balancer asks."""

from typing import Literal

from cutcard.base.fields import TypedDict
from cutcard.house.state import read_state
from cutcard.http.access import Open
from cutcard.http.call import Call
from cutcard.http.routing import Routes
from cutcard.store.migrate import schema_version

routes = Routes("Health")


class Health(TypedDict):
    status: Literal["ok"]


@routes.add("HEAD /healthz", Open.PROBE)
@routes.add("GET /healthz", Open.PROBE)
async def is_alive() -> Health:
    """200 while the process runs."""
    return {"status": "ok"}


@routes.add("HEAD /readyz", Open.PROBE)
@routes.add("GET /readyz", Open.PROBE)
async def is_ready(call: Call) -> Health:
    """200 while this node has the store and the keys that a bet needs, and knows the store's schema."""
    await schema_version(call.house.store, call.house.store)
    state = await read_state(call.house.store)
    call.house.keys.signing_key(state.signing_key)
    call.house.keys.deck_key(state.deck_key)
    return {"status": "ok"}
