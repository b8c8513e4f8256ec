"""Payments."""

from functools import partial
from typing import Annotated

from fastapi import Depends
from pydantic import Field, StringConstraints
from starlette.responses import StreamingResponse

from cutcard.base.errors import Code
from cutcard.base.fields import Body, Currency, PositiveAmount, Text, Time, TimeText, TypedDict, about
from cutcard.cashier.fields import BlockCount, NetworkName
from cutcard.cashier.listings import Listing
from cutcard.cashier.payments import payment as payments
from cutcard.cashier.payments import reporting
from cutcard.cashier.payments.events import PaymentFacts, PaymentState, PaymentStatus
from cutcard.cashier.wallets.reports import confirmations_needed
from cutcard.http.call import Call
from cutcard.http.downloads import CSV, list_download
from cutcard.http.queries import Dates, Filter, Paging
from cutcard.http.routing import Routes
from cutcard.players.api_keys.keys import READS_CASHIER, OperatorScope, PlayerScope
from cutcard_verify.protocol.encoding import format_time

routes = Routes("Cashier")


class PaymentReport(Body):
    network: NetworkName
    key: Annotated[str, StringConstraints(pattern=payments.KEY_PATTERN)] = Field(
        description="Names one output in the whole store, in whatever block it is mined.", examples=["9c1f:0"]
    )
    currency: Currency
    address: Text
    amount: PositiveAmount
    transaction_id: Text
    confirmations: BlockCount
    status: PaymentStatus = Field(
        description="`confirmed` once it is at your depth, and `gone` where it or its block was replaced."
    )
    observed: Time | None = Field(
        None,
        description="When you looked. A report older than the last is refused. "
        "A time more than 10 minutes ahead of the house's clock counts as 10 minutes ahead.",
    )


class Payment(PaymentFacts):
    id: str
    time: Annotated[TimeText, about("When it was first reported.")]
    updated: TimeText


class Payments(TypedDict):
    payments: list[Payment]
    next: str | None


async def _views(call: Call, found: list[payments.Payment]) -> list[Payment]:
    needed = await confirmations_needed(call.house.store)
    return [
        {
            "id": one.id,
            **one.facts(needed),
            "time": format_time(one.time),
            "updated": format_time(one.updated),
        }
        for one in found
    ]


@routes.add("POST /v1/cashier/payments", OperatorScope.CASHIER, refusals=[Code.CONFLICT])
async def report_payment(call: Call, body: PaymentReport) -> Payment:
    """Says how an output stands. `confirmed` credits it once, and a later `seen` or `gone` reverses that.

    The first report fixes its network, address, currency and amount. Other values get `conflict`, as does an
    address that was never stocked, or a deposit by hand under this `key` with another player or amount.
    """
    output = payments.Output(
        key=body.key,
        network=body.network,
        address=body.address,
        currency=body.currency,
        amount=body.amount,
        transaction_id=body.transaction_id,
        status=body.status,
        confirmations=body.confirmations,
    )
    (view,) = await _views(call, [await reporting.report_payment(call.house, output, body.observed)])
    return view


@routes.add("GET /v1/payments", PlayerScope.READ)
async def list_own_payments(call: Call, page: Paging) -> Payments:
    """The payments to your deposit addresses, newest first, with their confirmations."""
    return await list_payments(call, Listing(payments.PAYMENTS, player=call.player), page)


async def _asked(
    dates: Dates,
    player: Filter = None,
    currency: Currency | None = None,
    state: PaymentState | None = None,
    network: NetworkName | None = None,
) -> Listing:
    return Listing(payments.PAYMENTS, dates, player=player, currency=currency, state=state, network=network)


AskedPayments = Annotated[Listing, Depends(_asked)]


@routes.add("GET /v1/cashier/payments", READS_CASHIER)
async def list_payments(call: Call, listing: AskedPayments, page: Paging) -> Payments:
    """The payments to every deposit address, newest first."""
    rows, following = await listing.page(call.house.store, page)
    return {
        "payments": await _views(call, [payments.Payment.from_row(row) for row in rows]),
        "next": following,
    }


@routes.add("GET /v1/cashier/payments.csv", READS_CASHIER, [CSV])
async def download_payments(call: Call, listing: AskedPayments) -> StreamingResponse:
    """The whole of that list. Streamed."""
    columns = (
        "id time updated player currency amount state network address transaction_id key "
        "status confirmations deposit"
    )
    return list_download("payments", columns, partial(list_payments, call, listing))
