"""The liabilities report."""

from pydantic import BaseModel, Field

from cutcard.base.fields import AmountText, TimeText
from cutcard.cashier.liabilities.report import liabilities
from cutcard.http.call import Call, Reply
from cutcard.http.routing import Routes
from cutcard.players.api_keys.keys import OperatorScope

routes = Routes("Cashier")


class Liability(BaseModel):
    available: AmountText
    held: AmountText = Field(description="Play bets still to come, and withdrawals not yet sent.")
    withdraw_only: AmountText
    in_play: AmountText = Field(description="The stakes of unfinished rounds.")
    withdrawals: AmountText = Field(description="The part of `held` that is pending, approved or claimed.")
    total: AmountText = Field(description="`available`, `held`, `withdraw_only` and `in_play` together.")


class Liabilities(BaseModel):
    time: TimeText
    liabilities: dict[str, Liability] = Field(description="By currency.")


@routes.add("GET /v1/reports/liabilities", OperatorScope.REPORTS, Liabilities)
async def report_liabilities(call: Call) -> Reply:
    """What the house owes its players, as of one instant."""
    return Reply(await liabilities(call.house))
