"""Adjustments."""

from functools import partial
from typing import Annotated, Literal

from fastapi import Depends
from pydantic import Field
from starlette.responses import StreamingResponse

from cutcard.base.errors import Code
from cutcard.base.fields import (
    Body,
    Currency,
    PositiveAmount,
    Reason,
    Reference,
    TimeText,
    TypedDict,
)
from cutcard.cashier.adjustments import adjustments
from cutcard.cashier.adjustments.events import AdjustmentFacts
from cutcard.cashier.listings import Listing
from cutcard.cashier.second_key.approvals import FirstApproval, WaitingAct
from cutcard.cashier.second_key.routes import waiting_reply
from cutcard.http.call import Call, Reply
from cutcard.http.downloads import CSV, list_download
from cutcard.http.queries import Dates, Filter, Paging
from cutcard.http.routing import Routes
from cutcard.players.api_keys.keys import READS_CASHIER, OperatorScope, PlayerScope
from cutcard_verify.protocol.encoding import format_time

routes = Routes("Cashier")


class AdjustmentRequest(Body):
    direction: Literal["credit", "debit"]
    currency: Currency
    amount: PositiveAmount
    reason: Reason = Field(description="The player sees it.")
    reference: Reference = Field(description="Names one adjustment in the whole store.")
    repays_debt: bool = Field(False, description="This debit lessens what the player owes the house.")


class Adjustment(AdjustmentFacts):
    id: str
    time: TimeText


class Adjustments(TypedDict):
    adjustments: list[Adjustment]
    next: str | None


def _view(adjustment: adjustments.Adjustment) -> Adjustment:
    return {"id": adjustment.id, **adjustment.facts(), "time": format_time(adjustment.time)}


@routes.add(
    "POST /v1/players/{player_id}/adjustments",
    OperatorScope.CASHIER,
    Adjustment,
    refusals=[Code.CONFLICT, Code.INSUFFICIENT_FUNDS, Code.HOUSE_FROZEN],
    waiting=WaitingAct,
)
async def adjust_balance(call: Call, player_id: str, body: AdjustmentRequest) -> Reply:
    """Corrects a balance, once for a `reference`. A debit never takes held money."""
    change = body.amount if body.direction == "credit" else -body.amount
    made = await adjustments.adjust_balance(
        call.house, player_id, body.currency, change, body.reason, body.reference, body.repays_debt
    )
    if isinstance(made, FirstApproval):
        return await waiting_reply(call, made)
    return Reply(_view(made))


@routes.add("GET /v1/adjustments", PlayerScope.READ)
async def list_own_adjustments(call: Call, page: Paging) -> Adjustments:
    """The corrections to your balances, each with its reason, newest first."""
    return await list_adjustments(call, Listing("adjustments", player=call.player), page)


async def _asked(dates: Dates, player: Filter = None, currency: Currency | None = None) -> Listing:
    return Listing("adjustments", dates, player=player, currency=currency)


AskedAdjustments = Annotated[Listing, Depends(_asked)]


@routes.add("GET /v1/cashier/adjustments", READS_CASHIER)
async def list_adjustments(call: Call, listing: AskedAdjustments, page: Paging) -> Adjustments:
    """Every player's adjustments, newest first."""
    rows, following = await listing.page(call.house.store, page)
    return {"adjustments": [_view(adjustments.Adjustment.from_row(row)) for row in rows], "next": following}


@routes.add("GET /v1/cashier/adjustments.csv", READS_CASHIER, [CSV])
async def download_adjustments(call: Call, listing: AskedAdjustments) -> StreamingResponse:
    """The whole of that list. Streamed."""
    columns = "id time player currency direction amount reference reason repays_debt"
    return list_download("adjustments", columns, partial(list_adjustments, call, listing))
