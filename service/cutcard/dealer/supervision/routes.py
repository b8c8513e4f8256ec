"""Closing tables, and correcting rounds."""

from pydantic import Field

from cutcard.base.errors import Code
from cutcard.base.fields import Body, Currency, Reason
from cutcard.dealer import corrections
from cutcard.dealer.closing import Opening, set_closed
from cutcard.dealer.history import filtered_rounds
from cutcard.dealer.shapes import ReversedRound, Round, Rounds, RoundState
from cutcard.http.call import Call
from cutcard.http.paths import player_exists, round_exists
from cutcard.http.queries import Dates, Filter, Paging
from cutcard.http.routing import Routes
from cutcard.players.api_keys.keys import READS_PLAYERS, OperatorScope

routes = Routes("Supervision")


class CorrectionRequest(Body):
    reason: Reason = Field(description="The player sees it.", examples=["The table's display failed."])


@routes.add("GET /v1/players/{player_id}/rounds", READS_PLAYERS)
async def list_player_rounds(
    call: Call,
    player_id: str,
    page: Paging,
    dates: Dates,
    table: Filter = None,
    currency: Currency | None = None,
    state: RoundState | None = None,
) -> Rounds:
    """A player's rounds, newest first, with no card that the player has not seen."""
    await player_exists(call)
    table_id = call.house.table(table).id if table else None
    return await filtered_rounds(call.house.store, player_id, page, dates, table_id, currency, state)


@routes.add(
    "POST /v1/rounds/{round_id}/void", OperatorScope.ADMIN, exists=round_exists, refusals=[Code.CONFLICT]
)
async def void_round(call: Call, round_id: str, body: CorrectionRequest) -> Round:
    """Ends an unfinished round that is not signed, returns every stake, and reveals the deck."""
    return await corrections.void_round(call.house, round_id, body.reason)


@routes.add(
    "POST /v1/rounds/{round_id}/reverse", OperatorScope.ADMIN, exists=round_exists, refusals=[Code.CONFLICT]
)
async def reverse_round(call: Call, round_id: str, body: CorrectionRequest) -> ReversedRound:
    """Undoes a settled round's stakes and returns. What the player no longer has is booked as a shortfall."""
    return await corrections.reverse_round(call.house, round_id, body.reason)


@routes.add("POST /v1/tables/{table}/close", OperatorScope.ADMIN)
async def close_table(call: Call, table: str) -> Opening:
    """Stops new bets at a table. Sealed and dealt rounds still finish."""
    return await set_closed(call.house, table, is_closed=True)


@routes.add("POST /v1/tables/{table}/open", OperatorScope.ADMIN)
async def open_table(call: Call, table: str) -> Opening:
    """Lets a table take bets again, while the house is open."""
    return await set_closed(call.house, table, is_closed=False)


@routes.add("POST /v1/house/close", OperatorScope.ADMIN)
async def close_house(call: Call) -> Opening:
    """Stops new bets at every table. Sealed and dealt rounds still finish, and the cashier stays open."""
    return await set_closed(call.house, None, is_closed=True)


@routes.add("POST /v1/house/open", OperatorScope.ADMIN)
async def open_house(call: Call) -> Opening:
    """Lets the house take bets again, at the tables that are open."""
    return await set_closed(call.house, None, is_closed=False)
