"""What a load balancer asks."""

from typing import Literal

from pydantic import BaseModel

from cutcard.house.state import read_state
from cutcard.http.access import Open
from cutcard.http.call import Call, Reply
from cutcard.http.routing import Routes
from cutcard.store.migrate import schema_version

routes = Routes("Health")


class Health(BaseModel):
    status: Literal["ok"]


@routes.add("GET /healthz", Open.PROBE, Health)
async def is_alive() -> Reply:
    """200 while the process runs."""
    return Reply({"status": "ok"})


@routes.add("GET /readyz", Open.PROBE, Health)
async def is_ready(call: Call) -> Reply:
    """200 while this node has the store and the keys that a bet needs, and knows the store's schema."""
    await schema_version(call.house.store, call.house.store)
    state = await read_state(call.house.store)
    call.house.keys.signing_key(state.signing_key)
    call.house.keys.deck_key(state.deck_key)
    return Reply({"status": "ok"})


@routes.add("HEAD /healthz", Open.PROBE, None)
async def head_is_alive() -> Reply:
    return await is_alive()


@routes.add("HEAD /readyz", Open.PROBE, None)
async def head_is_ready(call: Call) -> Reply:
    return await is_ready(call)
