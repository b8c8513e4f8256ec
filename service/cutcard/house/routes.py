"""What anyone may ask the house."""

from typing import Annotated

from pydantic import Field

from cutcard.base.fields import TimeText, TypedDict, about
from cutcard.dealer.closing import offered_tables
from cutcard.house.house import Nets
from cutcard.house.public_keys import Keys, published_keys
from cutcard.house.state import read_state
from cutcard.house.tables.shapes import Tables
from cutcard.http.access import Open
from cutcard.http.call import Call
from cutcard.http.routing import Routes
from cutcard_verify.protocol.encoding import format_time

routes = Routes("House")


class House(TypedDict):
    house: Annotated[str, Field(examples=["demo-5f0c1e7a9b3d2c48"])]
    demo: Annotated[bool, about("Whether the money is play money.")]
    nets: Annotated[Nets, about("Whether its coins are those of main nets, or worthless ones of test nets.")]
    epoch: TimeText
    open: bool
    frozen: Annotated[bool, about("Whether bets and payouts wait for the operator, after a restore.")]


@routes.add("GET /v1/house", Open.ANYONE)
async def get_house(call: Call) -> House:
    """Which house this is, and whether it takes bets."""
    state = await read_state(call.house.store)
    return House(
        house=state.id,
        demo=call.house.is_demo,
        nets=state.nets,
        epoch=format_time(state.epoch),
        open=not state.closed,
        frozen=state.frozen,
    )


@routes.add("GET /v1/keys", Open.ANYONE)
async def get_keys(call: Call) -> Keys:
    """The public keys, oldest first. Pin one, and trust the others only through `rotations`."""
    return await published_keys(call.house.store)


@routes.add("GET /v1/tables", Open.ANYONE)
async def list_tables(call: Call) -> Tables:
    """Each table's rules, limits and exact house edges."""
    return await offered_tables(call.house)
