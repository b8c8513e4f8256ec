"""Deposits."""

from functools import partial
from typing import Annotated

from fastapi import Depends
from pydantic import Field
from starlette.responses import StreamingResponse

from cutcard.base.errors import Code
from cutcard.base.fields import (
    AmountText,
    Body,
    Currency,
    PositiveAmount,
    Reason,
    Reference,
    TimeText,
    TypedDict,
    about,
)
from cutcard.cashier.deposits import deposits
from cutcard.cashier.deposits.events import DepositFacts
from cutcard.cashier.listings import Listing
from cutcard.cashier.second_key.approvals import FirstApproval, WaitingAct
from cutcard.cashier.second_key.routes import waiting_reply
from cutcard.http.call import Call, Reply
from cutcard.http.downloads import CSV, list_download
from cutcard.http.paths import player_exists
from cutcard.http.queries import Dates, Filter, Paging
from cutcard.http.routing import Routes
from cutcard.players.api_keys.keys import READS_CASHIER, OperatorScope, PlayerScope
from cutcard_verify.protocol.encoding import format_time


class DepositRequest(Body):
    currency: Currency
    amount: PositiveAmount
    reference: Reference = Field(description="Names one deposit in the whole store.", examples=["0x9c1f…:0"])


class DepositReversalRequest(Body):
    reason: Reason = Field(description="The player sees it.", examples=["The block was orphaned."])


class Deposit(DepositFacts):
    id: str
    state: deposits.DepositState
    time: TimeText
    reason: Annotated[str | None, about("Why it was reversed.")]
    shortfall: Annotated[AmountText | None, about("What its reversal could not take back.")]


class Deposits(TypedDict):
    deposits: list[Deposit]
    next: str | None


def _view(deposit: deposits.Deposit) -> Deposit:
    return {
        "id": deposit.id,
        **deposit.facts(),
        "state": deposit.state,
        "time": format_time(deposit.time),
        "reason": deposit.reason,
        "shortfall": deposit.shortfall,
    }


async def _exists(call: Call) -> None:
    await deposits.find_deposit(call.house.store, call.path_params["deposit_id"])


routes = Routes("Cashier", exists=_exists)


@routes.add(
    "POST /v1/players/{player_id}/deposits",
    OperatorScope.CASHIER,
    Deposit,
    refusals=[Code.CONFLICT],
    waiting=WaitingAct,
)
async def credit_deposit(call: Call, player_id: str, body: DepositRequest) -> Reply:
    """Credits money that has arrived. The same `reference` again credits nothing."""
    deposit = await deposits.credit_deposit(call.house, player_id, body.currency, body.amount, body.reference)
    if isinstance(deposit, FirstApproval):
        return await waiting_reply(call, deposit)
    return Reply(_view(deposit))


@routes.add(
    "POST /v1/deposits/{deposit_id}/reverse",
    OperatorScope.CASHIER,
    refusals=[Code.CONFLICT, Code.HOUSE_FROZEN],
)
async def reverse_deposit(call: Call, deposit_id: str, body: DepositReversalRequest) -> Deposit:
    """Cancels the player's unclaimed withdrawals, and takes back what is not held. The rest is a debt."""
    return _view(await deposits.reverse_deposit(call.house, deposit_id, body.reason))


@routes.add("GET /v1/deposits", PlayerScope.READ)
async def list_own_deposits(call: Call, page: Paging) -> Deposits:
    """Your deposits, newest first."""
    return await list_deposits(call, Listing("deposits", player=call.player), page)


async def _asked(
    dates: Dates,
    player: Filter = None,
    currency: Currency | None = None,
    state: deposits.DepositState | None = None,
    reference: Filter = None,
) -> Listing:
    return Listing("deposits", dates, reference, player=player, currency=currency, state=state)


AskedDeposits = Annotated[Listing, Depends(_asked)]


@routes.add("GET /v1/cashier/deposits", READS_CASHIER)
async def list_deposits(call: Call, listing: AskedDeposits, page: Paging) -> Deposits:
    """Every player's deposits, newest first."""
    rows, following = await listing.page(call.house.store, page)
    return {"deposits": [_view(deposits.Deposit.from_row(row)) for row in rows], "next": following}


@routes.add("GET /v1/cashier/deposits.csv", READS_CASHIER, [CSV])
async def download_deposits(call: Call, listing: AskedDeposits) -> StreamingResponse:
    """The whole of that list. Streamed."""
    columns = "id time player currency amount state reference withdraw_only repaid reason shortfall"
    return list_download("deposits", columns, partial(list_deposits, call, listing))


@routes.add("GET /v1/players/{player_id}/deposits", READS_CASHIER)
async def list_player_deposits(
    call: Call,
    player_id: str,
    page: Paging,
    dates: Dates,
    currency: Currency | None = None,
    state: deposits.DepositState | None = None,
) -> Deposits:
    """One player's deposits, newest first."""
    await player_exists(call)
    return await list_deposits(call, await _asked(dates, player_id, currency, state), page)
