"""Reconciling a house after a restore."""

from typing import Annotated, Any, Literal

import orjson
from pydantic import AfterValidator, Field

from cutcard.base.errors import Code
from cutcard.base.fields import Amount, Body, Currency, PositiveAmount, Reference, Text, Time
from cutcard.cashier.withdrawals.routes import view
from cutcard.cashier.withdrawals.views import Withdrawal
from cutcard.http.call import Call
from cutcard.http.routing import Routes
from cutcard.players.api_keys.keys import OperatorScope
from cutcard.recovery import reconciliation
from cutcard.recovery.lost_event import LostEvent
from cutcard.recovery.reconciliation import RestoreChecklist
from cutcard.recovery.replay import ReplayOutcome, replay

routes = Routes("Recovery")


def _fits_the_operator_log(data: object) -> object:
    try:
        orjson.dumps([[[[[data]]]]])  # As deep as it will lie there.
    except orjson.JSONEncodeError:
        raise ValueError("this is not the data of an event") from None
    return data


class PaidWithdrawalRequest(Body):
    currency: Currency
    amount: PositiveAmount = Field(description="What left the player's balance, with the fee.")
    fee: Amount | None = Field(None, description="By default the stored withdrawal's, or else 0.")
    address: Text
    reference: Reference = Field(description="The player's own, which then never pays again.")
    transaction_id: Text


class UnpaidWithdrawalsRequest(Body):
    withdrawals: list[Text] = Field(min_length=1, max_length=1000, description="Their ids.")


class KeptEvent(Body):
    id: Text
    type: Text
    time: Time
    version: Literal[1] = 1
    data: Annotated[dict[str, Any], AfterValidator(_fits_the_operator_log)]
    house: Text | None = None
    epoch: Text | None = None
    timestamp: Text | None = Field(None, description="A webhook's delivery has it. It is not read.")
    entries: Annotated[list[dict[str, Any]], AfterValidator(_fits_the_operator_log)] | None = None


class KeptEventsRequest(Body):
    events: list[KeptEvent] = Field(max_length=1000, description="As the feed gave them, in its order.")
    house: Text | None = Field(
        None, description="Your word that events of version 1.0.0, which name no house, are from this one."
    )


class UnfreezeRequest(Body):
    confirmed: list[reconciliation.Duty] = Field(max_length=16, description="All of `to_confirm`.")


@routes.add("GET /v1/reconciliation", OperatorScope.ADMIN, refusals=[Code.CONFLICT])
async def read_restore_checklist(call: Call) -> RestoreChecklist:
    """What is outstanding after the latest restore."""
    return await reconciliation.checklist(call.house.store)


@routes.add("POST /v1/reconciliation/events", OperatorScope.ADMIN, refusals=[Code.CONFLICT])
async def replay_lost_events(call: Call, body: KeptEventsRequest) -> ReplayOutcome:
    """Does again what the restore lost, from your copy of the feed. Safe to repeat."""
    events = [
        LostEvent(kept.id, kept.type, kept.time, kept.data, kept.house, kept.entries) for kept in body.events
    ]
    return await replay(call.house, events, body.house)


@routes.add("POST /v1/reconciliation/players/{player_id}/paid", OperatorScope.ADMIN, refusals=[Code.CONFLICT])
async def record_paid_withdrawal(call: Call, player_id: str, body: PaidWithdrawalRequest) -> Withdrawal:
    """Records a withdrawal that was paid since the backup, whether or not the store knows it."""
    paid = await reconciliation.record_paid_withdrawal(
        call.house,
        player_id,
        body.currency,
        body.amount,
        body.address,
        body.reference,
        body.transaction_id,
        body.fee,
    )
    return await view(call, paid)


@routes.add("POST /v1/reconciliation/unpaid", OperatorScope.ADMIN, refusals=[Code.CONFLICT])
async def record_unpaid_withdrawals(call: Call, body: UnpaidWithdrawalsRequest) -> RestoreChecklist:
    """Records that open withdrawals have not been paid, so that they go on after the freeze."""
    await reconciliation.record_unpaid(call.house, body.withdrawals)
    return await read_restore_checklist(call)


@routes.add("POST /v1/reconciliation/unfreeze", OperatorScope.ADMIN, refusals=[Code.CONFLICT])
async def unfreeze_house(call: Call, body: UnfreezeRequest) -> RestoreChecklist:
    """Lets bets and payouts go on, once every open withdrawal is reviewed and every duty confirmed."""
    await reconciliation.unfreeze(call.house, body.confirmed)
    return await read_restore_checklist(call)
