"""Adjustments."""

from typing import Literal

from pydantic import BaseModel, Field

from cutcard.base.errors import Code
from cutcard.base.fields import AmountText, Body, Currency, PositiveAmount, Reason, Reference, TimeText
from cutcard.cashier.adjustments import adjustments
from cutcard.cashier.listings import cashier_page
from cutcard.http.call import Call, Reply
from cutcard.http.queries import Filter, Paging
from cutcard.http.routing import Routes
from cutcard.players.api_keys.keys import OperatorScope, PlayerScope

routes = Routes("Cashier")


class AdjustmentRequest(Body):
    direction: Literal["credit", "debit"]
    currency: Currency
    amount: PositiveAmount
    reason: Reason = Field(description="The player sees it.")
    reference: Reference = Field(description="Names one adjustment in the whole store.")
    repays_debt: bool = Field(False, description="This debit lessens what the player owes the house.")


class Adjustment(BaseModel):
    id: str
    player: str
    direction: Literal["credit", "debit"]
    currency: Currency
    amount: AmountText
    reason: str
    reference: str
    repays_debt: bool
    time: TimeText


class Adjustments(BaseModel):
    adjustments: list[Adjustment]
    next: str | None


@routes.add(
    "POST /v1/players/{player_id}/adjustments",
    OperatorScope.CASHIER,
    Adjustment,
    refusals=[Code.CONFLICT, Code.INSUFFICIENT_FUNDS, Code.HOUSE_FROZEN],
)
async def adjust_balance(call: Call, player_id: str, body: AdjustmentRequest) -> Reply:
    """Corrects a balance. A debit never takes held money. The same `reference` again changes nothing."""
    change = body.amount if body.direction == "credit" else -body.amount
    made = await adjustments.adjust_balance(
        call.house, player_id, body.currency, change, body.reason, body.reference, body.repays_debt
    )
    return Reply(made.view())


@routes.add("GET /v1/adjustments", PlayerScope.READ, Adjustments)
async def list_own_adjustments(call: Call, page: Paging) -> Reply:
    """The corrections to your balances, each with its reason, newest first."""
    return Reply(await cashier_page(call.house.store, "adjustments", page, player=call.player))


@routes.add("GET /v1/cashier/adjustments", OperatorScope.CASHIER, Adjustments)
async def list_adjustments(call: Call, page: Paging, player: Filter = None) -> Reply:
    """Every player's adjustments, newest first."""
    return Reply(await cashier_page(call.house.store, "adjustments", page, player=player))
