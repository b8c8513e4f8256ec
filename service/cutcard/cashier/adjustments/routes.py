"""Adjustments."""

from typing import Literal

from pydantic import Field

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
from cutcard.cashier.listings import cashier_page
from cutcard.http.call import Call
from cutcard.http.queries import Filter, Paging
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
    refusals=[Code.CONFLICT, Code.INSUFFICIENT_FUNDS, Code.HOUSE_FROZEN],
)
async def adjust_balance(call: Call, player_id: str, body: AdjustmentRequest) -> Adjustment:
    """Corrects a balance. A debit never takes held money. The same `reference` again changes nothing."""
    change = body.amount if body.direction == "credit" else -body.amount
    made = await adjustments.adjust_balance(
        call.house, player_id, body.currency, change, body.reason, body.reference, body.repays_debt
    )
    return _view(made)


@routes.add("GET /v1/adjustments", PlayerScope.READ)
async def list_own_adjustments(call: Call, page: Paging) -> Adjustments:
    """The corrections to your balances, each with its reason, newest first."""
    return await list_adjustments(call, page, call.player)


@routes.add("GET /v1/cashier/adjustments", READS_CASHIER)
async def list_adjustments(call: Call, page: Paging, player: Filter = None) -> Adjustments:
    """Every player's adjustments, newest first."""
    rows, following = await cashier_page(call.house.store, "adjustments", page, player=player)
    return {"adjustments": [_view(adjustments.Adjustment.from_row(row)) for row in rows], "next": following}
