"""The search, a player's summary, and what needs a person."""

from typing import Annotated

from fastapi import Query

from cutcard.base.errors import Code, RefusedError
from cutcard.base.fields import TypedDict
from cutcard.http.call import Call
from cutcard.http.paths import player_exists
from cutcard.http.routing import Routes
from cutcard.players.api_keys.keys import ANY_OPERATOR, READS_CASHIER, OperatorScope
from cutcard.players.api_keys.routes import caller_of
from cutcard.support.search import Match, search
from cutcard.support.status import HouseStatus, house_status
from cutcard.support.summary import PlayerSummary, player_summary

routes = Routes("Support")

Sought = Annotated[
    str,
    Query(
        max_length=200, description="An id, reference, address or transaction, or part of a player's name."
    ),
]


class Matches(TypedDict):
    matches: list[Match]


@routes.add("GET /v1/search", OperatorScope.SUPPORT)
async def search_house(call: Call, q: Sought) -> Matches:
    """Up to 50 players, rounds, deposits and withdrawals. Exact matches come first."""
    if not q.strip():
        raise RefusedError(Code.INVALID_REQUEST, "q: give something to look for.", "q")
    return {"matches": await search(call.house, q.strip())}


@routes.add("GET /v1/players/{player_id}/summary", READS_CASHIER)
async def get_player_summary(call: Call, player_id: str) -> PlayerSummary:
    """What a player has deposited, withdrawn, staked and got back, and what they owe."""
    await player_exists(call)
    async with call.house.store.snapshot() as snapshot:
        return await player_summary(snapshot, player_id)


@routes.add("GET /v1/status", ANY_OPERATOR)
async def get_status(call: Call) -> HouseStatus:
    """What needs a person. A part that this key may not read is absent."""
    async with call.house.store.snapshot() as snapshot:
        return await house_status(snapshot, caller_of(call).scopes, call.house.clock())
