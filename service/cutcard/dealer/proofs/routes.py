"""A player's rounds and proofs."""

from typing import Annotated

from fastapi import Query
from starlette.responses import StreamingResponse

from cutcard.base.clock import END_OF_TIME_MS
from cutcard.base.errors import Code
from cutcard.base.fields import Time
from cutcard.dealer.history import Export, find_round, owner_of, rounds_page
from cutcard.dealer.shapes import Round, Rounds
from cutcard.http.call import JSON_LINES, Call
from cutcard.http.queries import Paging
from cutcard.http.routing import Routes
from cutcard.players.api_keys.keys import OperatorScope, PlayerScope
from cutcard.players.api_keys.routes import caller_of

routes = Routes("History")


@routes.add("GET /v1/rounds/{round_id}", (PlayerScope.READ, OperatorScope.SUPPORT))
async def get_round(call: Call, round_id: str) -> Round:
    """One of the player's rounds, as it now stands. An operator reads anybody's, and sees no more of it."""
    if caller_of(call).player is None:
        player = await owner_of(call.house.store, round_id)
        return {**await find_round(call.house.store, player, round_id), "player": player}
    return await find_round(call.house.store, call.player, round_id)


@routes.add("GET /v1/rounds", PlayerScope.READ)
async def list_rounds(call: Call, page: Paging) -> Rounds:
    """The player's rounds, newest first."""
    return await rounds_page(call.house.store, call.player, page)


@routes.add("GET /v1/proofs", PlayerScope.READ, [JSON_LINES], refusals=[Code.NOT_FOUND])
async def export_proofs(
    call: Call,
    table: str | None = None,
    start: Annotated[
        Time | None, Query(alias="from", description="Decks that ended at or after this.")
    ] = None,
    end: Annotated[Time | None, Query(alias="to", description="Decks that ended before this.")] = None,
) -> StreamingResponse:
    """A file for `cutcard-verify`: key rotations, proofs (oldest first), reversals, account statements."""
    table_id = call.house.table(table).id if table else None
    export = Export(call.player, table_id, start or 0, END_OF_TIME_MS if end is None else end)
    return StreamingResponse(export.lines(call.house.store), media_type=JSON_LINES)
