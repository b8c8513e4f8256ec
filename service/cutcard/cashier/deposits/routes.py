"""Deposits."""

from typing import Literal

from pydantic import BaseModel, Field

from cutcard.base.errors import Code
from cutcard.base.fields import AmountText, Body, Currency, PositiveAmount, Reason, Reference, TimeText
from cutcard.cashier.deposits import deposits
from cutcard.cashier.listings import cashier_page
from cutcard.http.call import Call, Reply
from cutcard.http.queries import Filter, Paging
from cutcard.http.routing import Routes
from cutcard.players.api_keys.keys import OperatorScope, PlayerScope

routes = Routes("Cashier")


class DepositRequest(Body):
    currency: Currency
    amount: PositiveAmount
    reference: Reference = Field(description="Names one deposit in the whole store.", examples=["0x9c1f…:0"])


class DepositReversalRequest(Body):
    reason: Reason = Field(description="The player sees it.", examples=["The block was orphaned."])


class Deposit(BaseModel):
    id: str
    player: str
    currency: Currency
    amount: AmountText
    reference: str
    state: Literal["credited", "reversed"]
    time: TimeText
    withdraw_only: bool = Field(description="It passed a deposit limit, or came while play was barred.")
    reason: str | None = Field(description="Why it was reversed.")
    shortfall: AmountText | None = Field(description="What its reversal could not take back.")


class Deposits(BaseModel):
    deposits: list[Deposit]
    next: str | None


async def _deposit_exists(call: Call) -> None:
    await deposits.find_deposit(call.house.store, call.path_params["deposit_id"])


@routes.add("POST /v1/players/{player_id}/deposits", OperatorScope.CASHIER, Deposit, refusals=[Code.CONFLICT])
async def credit_deposit(call: Call, player_id: str, body: DepositRequest) -> Reply:
    """Credits money that has arrived. The same `reference` again credits nothing."""
    deposit = await deposits.credit_deposit(call.house, player_id, body.currency, body.amount, body.reference)
    return Reply(deposit.view())


@routes.add(
    "POST /v1/deposits/{deposit_id}/reverse",
    OperatorScope.CASHIER,
    Deposit,
    exists=_deposit_exists,
    refusals=[Code.CONFLICT, Code.HOUSE_FROZEN],
)
async def reverse_deposit(call: Call, deposit_id: str, body: DepositReversalRequest) -> Reply:
    """Cancels unclaimed withdrawals in its currency, takes back what is not held, and books the shortfall."""
    return Reply((await deposits.reverse_deposit(call.house, deposit_id, body.reason)).view())


@routes.add("GET /v1/deposits", PlayerScope.READ, Deposits)
async def list_own_deposits(call: Call, page: Paging) -> Reply:
    """Your deposits, newest first."""
    return Reply(await cashier_page(call.house.store, "deposits", page, player=call.player))


@routes.add("GET /v1/cashier/deposits", OperatorScope.CASHIER, Deposits)
async def list_deposits(call: Call, page: Paging, player: Filter = None, reference: Filter = None) -> Reply:
    """Every player's deposits, newest first."""
    store = call.house.store
    return Reply(await cashier_page(store, "deposits", page, player=player, reference=reference))
