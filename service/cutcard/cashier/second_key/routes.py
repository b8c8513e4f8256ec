"""The second key: its amounts, and what waits for it."""

from typing import Annotated

from pydantic import BaseModel, ConfigDict, Field

from cutcard.base.errors import Code
from cutcard.base.fields import Amount, AmountText, Currency, TypedDict, about
from cutcard.cashier.second_key.amounts import read_amounts, set_amount
from cutcard.cashier.second_key.approvals import FirstApproval, WaitingAct, dismiss, waiting_acts
from cutcard.cashier.second_key.events import SecondKeyAmount
from cutcard.http.call import Call, Reply
from cutcard.http.routing import Routes
from cutcard.players.api_keys.keys import READS_CASHIER, OperatorScope, operator_key_names

routes = Routes("Cashier")


class SecondKeyRequest(BaseModel):
    # Not a `Body`, in which null is absent: a forgotten member must not lift the guard.
    model_config = ConfigDict(extra="forbid")

    currency: Currency
    above: Amount | None = Field(description="The most that one key may pass. Null lifts the need.")


class SecondKey(TypedDict):
    amounts: Annotated[dict[str, AmountText], about("The most that one key may pass, by currency.")]
    waiting: Annotated[list[WaitingAct], about("Oldest first.")]


async def waiting_reply(call: Call, approval: FirstApproval) -> Reply:
    """Not a 200, which a program would take for done."""
    return Reply(approval.view(await operator_key_names(call.house.store)), status_code=202)


@routes.add("GET /v1/cashier/second-key", (*READS_CASHIER, OperatorScope.ADMIN))
async def get_second_key(call: Call) -> SecondKey:
    """The amounts above which an approval or a credit by hand needs a second key, and all that waits."""
    async with call.house.store.snapshot() as snapshot:
        return {"amounts": await read_amounts(snapshot), "waiting": await waiting_acts(snapshot)}


@routes.add("POST /v1/cashier/second-key", OperatorScope.ADMIN)
async def set_second_key_amount(call: Call, body: SecondKeyRequest) -> SecondKeyAmount:
    """Sets one currency's amount. A withdrawal that is already approved stays so."""
    return await set_amount(call.house, body.currency, body.above)


@routes.add(
    "POST /v1/cashier/second-key/{approval_id}/dismiss", OperatorScope.CASHIER, refusals=[Code.CONFLICT]
)
async def dismiss_first_approval(call: Call, approval_id: str) -> WaitingAct:
    """Drops the first key's word. A withdrawal stays pending, and a credit's reference is free again."""
    approval = await dismiss(call.house, approval_id)
    return approval.view(await operator_key_names(call.house.store))
