"""Closing tables, and correcting rounds."""

from pydantic import BaseModel, Field

from cutcard.base.errors import Code
from cutcard.base.fields import Body, Reason
from cutcard.dealer import corrections
from cutcard.dealer.closing import set_closed
from cutcard.dealer.history import rounds_page
from cutcard.dealer.proofs.routes import Rounds
from cutcard.dealer.shapes import Reversal, Round, Signed
from cutcard.http.call import Call, Reply
from cutcard.http.paths import player_exists, round_exists
from cutcard.http.queries import Paging
from cutcard.http.routing import Routes
from cutcard.players.api_keys.keys import OperatorScope

routes = Routes("Floor")


class CorrectionRequest(Body):
    reason: Reason = Field(description="The player sees it.", examples=["The table's display failed."])


class ReversedRound(BaseModel):
    round: Round
    reversal: Signed[Reversal]


class Opening(BaseModel):
    table: str | None = Field(description="Null for the whole house.")
    open: bool


@routes.add("GET /v1/players/{player_id}/rounds", OperatorScope.PLAYERS, Rounds)
async def list_player_rounds(call: Call, player_id: str, page: Paging) -> Reply:
    """A player's rounds, newest first, with no card that the player has not seen."""
    await player_exists(call)
    return Reply(await rounds_page(call.house.store, player_id, page))


@routes.add(
    "POST /v1/rounds/{round_id}/void",
    OperatorScope.ADMIN,
    Round,
    exists=round_exists,
    refusals=[Code.CONFLICT],
)
async def void_round(call: Call, round_id: str, body: CorrectionRequest) -> Reply:
    """Ends an unfinished round, returns every stake, and reveals the deck."""
    return Reply(await corrections.void_round(call.house, round_id, body.reason))


@routes.add(
    "POST /v1/rounds/{round_id}/reverse",
    OperatorScope.ADMIN,
    ReversedRound,
    exists=round_exists,
    refusals=[Code.CONFLICT],
)
async def reverse_round(call: Call, round_id: str, body: CorrectionRequest) -> Reply:
    """Undoes a settled round's stakes and returns. What the player no longer has is booked as a shortfall."""
    return Reply(await corrections.reverse_round(call.house, round_id, body.reason))


@routes.add("POST /v1/tables/{table}/close", OperatorScope.ADMIN, Opening)
async def close_table(call: Call, table: str) -> Reply:
    """Stops new bets at a table. Sealed and dealt rounds still finish."""
    return Reply(await set_closed(call.house, table, is_closed=True))


@routes.add("POST /v1/tables/{table}/open", OperatorScope.ADMIN, Opening)
async def open_table(call: Call, table: str) -> Reply:
    """Lets a table take bets again, while the house is open."""
    return Reply(await set_closed(call.house, table, is_closed=False))


@routes.add("POST /v1/house/close", OperatorScope.ADMIN, Opening)
async def close_house(call: Call) -> Reply:
    """Stops new bets at every table. Sealed and dealt rounds still finish, and the cashier stays open."""
    return Reply(await set_closed(call.house, None, is_closed=True))


@routes.add("POST /v1/house/open", OperatorScope.ADMIN, Opening)
async def open_house(call: Call) -> Reply:
    """Lets the house take bets again, at the tables that are open."""
    return Reply(await set_closed(call.house, None, is_closed=False))
