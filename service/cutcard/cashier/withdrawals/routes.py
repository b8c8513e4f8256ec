"""Withdrawals: the player's steps, and the payment system's."""

from functools import partial
from typing import Annotated

from fastapi import Depends
from pydantic import Field, StringConstraints
from starlette.responses import StreamingResponse

from cutcard.base.errors import Code
from cutcard.base.fields import (
    Amount,
    AmountText,
    Body,
    Currency,
    PositiveAmount,
    Reason,
    Reference,
    Text,
    TypedDict,
    about,
)
from cutcard.cashier.listings import Listing
from cutcard.cashier.second_key.approvals import FirstApproval, WaitingAct
from cutcard.cashier.second_key.routes import waiting_reply
from cutcard.cashier.withdrawals import withdrawals
from cutcard.cashier.withdrawals.events import WithdrawalState
from cutcard.cashier.withdrawals.screening import screen_withdrawal
from cutcard.cashier.withdrawals.views import Withdrawal, Withdrawals, withdrawal_views
from cutcard.cashier.withdrawals.withdrawal import Withdrawal as Record
from cutcard.cashier.withdrawals.withdrawal import find_withdrawal
from cutcard.http.call import Call, Reply
from cutcard.http.downloads import CSV, list_download
from cutcard.http.paths import player_exists
from cutcard.http.queries import Dates, Filter, Paging
from cutcard.http.routing import Routes
from cutcard.players.api_keys.keys import READS_CASHIER, OperatorScope, PlayerScope
from cutcard.players.signatures import SentSigned
from cutcard_verify.protocol.encoding import format_amount

_PAYMENT_REFUSALS = (Code.CONFLICT, Code.HOUSE_FROZEN, Code.ACCOUNT_RESTRICTED)


# Far longer than any address, so that a payment link is recognised and named.
Address = Annotated[
    str,
    StringConstraints(strip_whitespace=True, min_length=1, max_length=2000),
    Field(
        description="On the currency's network. USDT takes an Ethereum or a Tron address.",
        examples=["0x" + "5e" * 20],
    ),
]


class WithdrawalRequest(Body):
    currency: Currency
    amount: PositiveAmount
    address: Address
    reference: Reference = Field(description="Names one withdrawal among yours, which makes a repeat safe.")
    fee: Amount | None = Field(
        None, description="The fee that you agree to. If the current one is another, no withdrawal is made."
    )
    signed: SentSigned | None = Field(
        None, description="A `cutcard.withdrawal.v1`, where you have signing keys."
    )


class WithdrawalCheckRequest(Body):
    currency: Currency
    amount: PositiveAmount | None = None
    address: Address


class WithdrawalCheck(TypedDict):
    network: Annotated[str, Field(examples=["ethereum"])]
    fee: AmountText
    payout: Annotated[
        AmountText | None, about("What would arrive: `amount` less `fee`. Null with no amount.")
    ]


class WithdrawalRejectionRequest(Body):
    reason: Reason = Field(description="The player sees it.")


class WithdrawalClaimRequest(Body):
    payer: Text = Field(description="Names one paying process, across its restarts.", examples=["payer-1"])


class WithdrawalSentRequest(WithdrawalClaimRequest):
    transaction_id: Text


class WithdrawalFailureRequest(WithdrawalClaimRequest, WithdrawalRejectionRequest):
    pass


async def view(call: Call, record: Record) -> Withdrawal:
    return (await withdrawal_views(call.house.store, [record]))[0]


async def _exists(call: Call) -> None:
    await find_withdrawal(call.house.store, call.path_params["withdrawal_id"])


routes = Routes("Cashier", exists=_exists)


@routes.add(
    "POST /v1/withdrawals",
    PlayerScope.WITHDRAW,
    refusals=[*_PAYMENT_REFUSALS, Code.INSUFFICIENT_FUNDS, Code.SIGNATURE_REQUIRED, Code.WRONG_SIGNATURE],
)
async def request_withdrawal(call: Call, body: WithdrawalRequest) -> Withdrawal:
    """Holds the amount, withdraw-only money first. The same `reference` again holds nothing more."""
    withdrawal = await withdrawals.request_withdrawal(
        call.house,
        call.player,
        body.currency,
        body.amount,
        body.address,
        body.reference,
        body.signed,
        body.fee,
    )
    return await view(call, withdrawal)


@routes.add("POST /v1/withdrawals/check", PlayerScope.WITHDRAW, refusals=_PAYMENT_REFUSALS)
async def check_withdrawal(call: Call, body: WithdrawalCheckRequest) -> WithdrawalCheck:
    """Refuses an address, an amount or an account as a withdrawal would. It ignores the balance."""
    terms = await screen_withdrawal(call.house.store, call.player, body.currency, body.amount, body.address)
    payout = None if body.amount is None else format_amount(body.amount - terms.fee)
    return {"network": terms.network, "fee": format_amount(terms.fee), "payout": payout}


@routes.add("GET /v1/withdrawals", PlayerScope.READ)
async def list_own_withdrawals(call: Call, page: Paging) -> Withdrawals:
    """Your withdrawals, newest first."""
    return await list_withdrawals(call, Listing("withdrawals", player=call.player), page)


@routes.add("GET /v1/withdrawals/{withdrawal_id}", PlayerScope.READ)
async def get_own_withdrawal(call: Call, withdrawal_id: str) -> Withdrawal:
    """One of your withdrawals, as it now stands."""
    return await view(call, await find_withdrawal(call.house.store, withdrawal_id, call.player))


@routes.add(
    "POST /v1/withdrawals/{withdrawal_id}/cancel",
    PlayerScope.WITHDRAW,
    refusals=[Code.CONFLICT, Code.HOUSE_FROZEN],
)
async def cancel_withdrawal(call: Call, withdrawal_id: str) -> Withdrawal:
    """Releases the hold, unless a payer has claimed the withdrawal."""
    return await view(call, await withdrawals.cancel_withdrawal(call.house, call.player, withdrawal_id))


async def _asked(
    dates: Dates,
    player: Filter = None,
    currency: Currency | None = None,
    state: WithdrawalState | None = None,
    network: Filter = None,
) -> Listing:
    return Listing(
        "withdrawals", dates, player=player, currency=currency, state=state and state.value, network=network
    )


AskedWithdrawals = Annotated[Listing, Depends(_asked)]


@routes.add("GET /v1/cashier/withdrawals", READS_CASHIER)
async def list_withdrawals(call: Call, listing: AskedWithdrawals, page: Paging) -> Withdrawals:
    """Every player's withdrawals, newest first."""
    rows, following = await listing.page(call.house.store, page)
    views = await withdrawal_views(call.house.store, list(map(Record.from_row, rows)))
    return {"withdrawals": views, "next": following}


@routes.add("GET /v1/cashier/withdrawals.csv", READS_CASHIER, [CSV])
async def download_withdrawals(call: Call, listing: AskedWithdrawals) -> StreamingResponse:
    """The whole of that list. Streamed."""
    columns = (
        "id time updated player currency amount fee payout state network address reference "
        "automatic review_reason payer transaction_id reason"
    )
    return list_download("withdrawals", columns, partial(list_withdrawals, call, listing))


@routes.add("GET /v1/players/{player_id}/withdrawals", READS_CASHIER)
async def list_player_withdrawals(
    call: Call,
    player_id: str,
    page: Paging,
    dates: Dates,
    currency: Currency | None = None,
    state: WithdrawalState | None = None,
) -> Withdrawals:
    """One player's withdrawals, newest first."""
    await player_exists(call)
    return await list_withdrawals(call, await _asked(dates, player_id, currency, state), page)


@routes.add("GET /v1/cashier/withdrawals/{withdrawal_id}", READS_CASHIER)
async def get_withdrawal(call: Call, withdrawal_id: str) -> Withdrawal:
    """Any player's withdrawal, as it now stands."""
    return await view(call, await find_withdrawal(call.house.store, withdrawal_id))


@routes.add(
    "POST /v1/withdrawals/{withdrawal_id}/approve",
    OperatorScope.CASHIER,
    Withdrawal,
    refusals=_PAYMENT_REFUSALS,
    waiting=WaitingAct,
)
async def approve_withdrawal(call: Call, withdrawal_id: str) -> Reply:
    """Lets a payer claim a pending withdrawal."""
    approved = await withdrawals.approve_withdrawal(call.house, withdrawal_id)
    if isinstance(approved, FirstApproval):
        return await waiting_reply(call, approved)
    return Reply(await view(call, approved))


@routes.add("POST /v1/withdrawals/{withdrawal_id}/reject", OperatorScope.CASHIER, refusals=[Code.CONFLICT])
async def reject_withdrawal(call: Call, withdrawal_id: str, body: WithdrawalRejectionRequest) -> Withdrawal:
    """Releases the hold, unless a payer has claimed the withdrawal."""
    return await view(call, await withdrawals.reject_withdrawal(call.house, withdrawal_id, body.reason))


@routes.add("POST /v1/withdrawals/{withdrawal_id}/claim", OperatorScope.CASHIER, refusals=_PAYMENT_REFUSALS)
async def claim_withdrawal(call: Call, withdrawal_id: str, body: WithdrawalClaimRequest) -> Withdrawal:
    """Gives an approved withdrawal to one payer for good. Pay `payout`, and only if it is `claimed`."""
    return await view(call, await withdrawals.claim_withdrawal(call.house, withdrawal_id, body.payer))


@routes.add("POST /v1/withdrawals/{withdrawal_id}/sent", OperatorScope.CASHIER, refusals=[Code.CONFLICT])
async def report_withdrawal_sent(call: Call, withdrawal_id: str, body: WithdrawalSentRequest) -> Withdrawal:
    """The claiming payer's word that it has paid. The held amount leaves the balance."""
    sent = await withdrawals.report_sent(call.house, withdrawal_id, body.payer, body.transaction_id)
    return await view(call, sent)


@routes.add("POST /v1/withdrawals/{withdrawal_id}/failed", OperatorScope.CASHIER, refusals=[Code.CONFLICT])
async def report_withdrawal_failed(
    call: Call, withdrawal_id: str, body: WithdrawalFailureRequest
) -> Withdrawal:
    """The claiming payer's word that it has not paid, and never will. Releases the hold."""
    return await view(
        call, await withdrawals.report_failed(call.house, withdrawal_id, body.payer, body.reason)
    )
