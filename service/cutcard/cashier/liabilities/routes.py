"""The liabilities report."""

from cutcard.cashier.liabilities.report import Liabilities, liabilities
from cutcard.http.call import Call
from cutcard.http.routing import Routes
from cutcard.players.api_keys.keys import OperatorScope

routes = Routes("Cashier")


@routes.add("GET /v1/reports/liabilities", OperatorScope.REPORTS)
async def report_liabilities(call: Call) -> Liabilities:
    """What the house owes its players, as of one instant, and how far its wallets cover that."""
    return await liabilities(call.house)
