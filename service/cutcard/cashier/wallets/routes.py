"""Wallet reports."""

from pydantic import Field

from cutcard.base.fields import Amount, Body, Currency, Reason, Text, TypedDict
from cutcard.base.money import require_whole_units
from cutcard.cashier.fields import BlockCount, NetworkName
from cutcard.cashier.wallets.reports import WalletHoldings, WalletReport, last_reports, save_report
from cutcard.cashier.withdrawals.addresses import require_network
from cutcard.http.call import Call
from cutcard.http.routing import Routes
from cutcard.players.api_keys.keys import READS_CASHIER, OperatorScope
from cutcard_verify.protocol.encoding import format_amount

routes = Routes("Cashier")


class ReportedHoldings(Body):
    confirmations: BlockCount = Field(description="The depth at which a payment is credited.")
    hot: Amount | None = None
    unswept: Amount | None = None
    cold: Amount | None = None


class ReportedAlert(Body):
    code: Text = Field(examples=["node-behind"])
    message: Reason = Field(description="One that differs from the last report's is a new alert.")


class WalletReportRequest(Body):
    network: NetworkName
    ready: bool = Field(strict=True)
    height: BlockCount | None = None
    currencies: dict[Currency, ReportedHoldings] = Field(description="Every currency that is served.")
    alerts: list[ReportedAlert] = Field(default=[], max_length=100, description="All that stand now.")


class WalletReports(TypedDict):
    wallets: list[WalletReport]


def _holdings(network: str, currency: str, reported: ReportedHoldings) -> WalletHoldings:
    member = f"currencies.{currency}"
    require_network(currency, network, member)

    def spelt(amount: int | None, name: str) -> str | None:
        if amount is None:
            return None
        require_whole_units(amount, currency, f"{member}.{name}")
        return format_amount(amount)

    return {
        "confirmations": reported.confirmations,
        "hot": spelt(reported.hot, "hot"),
        "unswept": spelt(reported.unswept, "unswept"),
        "cold": spelt(reported.cold, "cold"),
    }


@routes.add("POST /v1/cashier/wallets", OperatorScope.CASHIER)
async def report_wallets(call: Call, body: WalletReportRequest) -> WalletReport:
    """Says what one network's wallets hold, in place of its last report. Each new alert is an event.

    Give null for an amount that you do not know. A report that is not `ready` keeps the currencies that it
    leaves out.
    """
    currencies = {code: _holdings(body.network, code, held) for code, held in body.currencies.items()}
    return await save_report(
        call.house,
        {
            "network": body.network,
            "ready": body.ready,
            "height": body.height,
            "currencies": currencies,
            "alerts": [{"code": alert.code, "message": alert.message} for alert in body.alerts],
        },
    )


@routes.add("GET /v1/cashier/wallets", READS_CASHIER)
async def list_wallets(call: Call) -> WalletReports:
    """The last report of each network, with its time."""
    return {"wallets": list((await last_reports(call.house.store, call.house.clock())).values())}
