"""Deposits."""

from pydantic import BaseModel, Field

from cutcard.api.call import Call, Reply
from cutcard.api.fields import AmountText, Body, Currency, PositiveAmount, Text, TimeText
from cutcard.api.paths import player_exists
from cutcard.api.routing import Routes
from cutcard.cashier import deposits
from cutcard.errors import Code
from cutcard.players.api_keys import OperatorScope

routes = Routes("Cashier")


class DepositRequest(Body):
    currency: Currency
    amount: PositiveAmount
    reference: Text = Field(description="Names one deposit in the whole store.", examples=["0x9c1f…:0"])


class Deposit(BaseModel):
    id: str
    player: str
    currency: Currency
    amount: AmountText
    reference: str
    state: str = Field(examples=["credited"])
    time: TimeText


@routes.add(
    "POST /v1/players/{player_id}/deposits",
    OperatorScope.CASHIER,
    Deposit,
    exists=player_exists,
    refusals=[Code.CONFLICT],
)
async def credit_deposit(call: Call, player_id: str, body: DepositRequest) -> Reply:
    """Credits money that has arrived. The same `reference` again credits nothing."""
    deposit = await deposits.credit_deposit(call.house, player_id, body.currency, body.amount, body.reference)
    return Reply(deposit.view())
