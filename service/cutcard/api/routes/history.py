"""A player's balances, ledger, rounds and proofs."""

from typing import Annotated

from fastapi import Query
from pydantic import BaseModel, Field
from starlette.responses import StreamingResponse

from cutcard.api.call import Call, Reply
from cutcard.api.fields import DEFAULT_LIMIT, Currency, Cursor, Limit, SignedAmountText, Time, TimeText
from cutcard.api.routing import Routes
from cutcard.api.shapes import Balance, Round
from cutcard.clock import END_OF_TIME_MS
from cutcard.dealer.history import Export, find_round, rounds_page
from cutcard.errors import Code
from cutcard.ledger.statements import balances_view, ledger_page
from cutcard.players.api_keys import PlayerScope

routes = Routes("History")
JSON_LINES = "application/x-ndjson"


class Balances(BaseModel):
    balances: dict[str, Balance] = Field(examples=[{"USDT": {"available": "80", "held": "10"}}])
    ledger_cursor: str = Field(description="As `after` in GET /v1/ledger, gives every later change.")


class Change(BaseModel):
    available: SignedAmountText
    held: SignedAmountText
    withdraw_only: SignedAmountText | None = None


class LedgerEntry(BaseModel):
    id: str
    time: TimeText
    currency: Currency
    cause: str = Field(examples=["bet", "settlement", "deposit"])
    subject: str = Field(description="The id of the round, deposit or other thing that moved the money.")
    change: Change
    balance: Balance = Field(description="After this entry.")


class Ledger(BaseModel):
    entries: list[LedgerEntry]
    next: str


class Rounds(BaseModel):
    rounds: list[Round]
    next: str | None


@routes.add("GET /v1/balances", PlayerScope.READ, Balances)
async def get_balances(call: Call) -> Reply:
    """The player's balance in every currency."""
    return Reply(await balances_view(call.house.store, call.player))


@routes.add("GET /v1/ledger", PlayerScope.READ, Ledger)
async def get_ledger(call: Call, after: Cursor = None, limit: Limit = DEFAULT_LIMIT) -> Reply:
    """Every change of a balance, oldest first. An empty page means caught up."""
    return Reply(await ledger_page(call.house.store, call.player, after, limit))


@routes.add("GET /v1/rounds/{round_id}", PlayerScope.READ, Round)
async def get_round(call: Call, round_id: str) -> Reply:
    """One of the player's rounds, as it now stands."""
    return Reply(await find_round(call.house.store, call.player, round_id))


@routes.add("GET /v1/rounds", PlayerScope.READ, Rounds)
async def list_rounds(call: Call, cursor: Cursor = None, limit: Limit = DEFAULT_LIMIT) -> Reply:
    """The player's rounds, newest first."""
    return Reply(await rounds_page(call.house.store, call.player, cursor, limit))


@routes.add("GET /v1/proofs", PlayerScope.READ, [JSON_LINES], refusals=[Code.NOT_FOUND])
async def export_proofs(
    call: Call,
    table: str | None = None,
    start: Annotated[
        Time | None, Query(alias="from", description="Decks that ended at or after this.")
    ] = None,
    end: Annotated[Time | None, Query(alias="to", description="Decks that ended before this.")] = None,
) -> StreamingResponse:
    """A file for `cutcard-verify`: key rotations, then the player's proofs, oldest first, then reversals."""
    table_id = call.house.table(table).id if table else None
    export = Export(call.player, table_id, start or 0, END_OF_TIME_MS if end is None else end)
    return StreamingResponse(export.lines(call.house.store), media_type=JSON_LINES)
