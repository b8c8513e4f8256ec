"""Metrics, and actual against theoretical return."""

from typing import Annotated

from pydantic import Field
from starlette.responses import Response

from cutcard.base.fields import Body, Reason, Text, TypedDict, about
from cutcard.http.call import Call
from cutcard.http.paths import table_exists
from cutcard.http.routing import Routes
from cutcard.monitoring import metrics, returns
from cutcard.monitoring.events import BetReturn
from cutcard.players.api_keys.keys import OperatorScope

routes = Routes("Monitoring")


class BetReturns(TypedDict):
    returns: list[BetReturn]
    caught_up: Annotated[bool, about("False while rounds wait to be counted.")]


class ReturnsResetRequest(Body):
    bet: Text | None = Field(None, description="By default every bet at the table.", examples=["ante"])
    reason: Reason = Field(description="For the operator log.", examples=["The fault is mended."])


@routes.add("GET /metrics", OperatorScope.METRICS, ["text/plain"])
async def read_metrics(call: Call) -> Response:
    """Prometheus metrics for the whole house, and the counts of this node's requests."""
    return Response(await metrics.render_metrics(call.house), media_type="text/plain; version=0.0.4")


@routes.add("GET /v1/returns", OperatorScope.METRICS)
async def read_returns(call: Call) -> BetReturns:
    """Actual against theoretical return, for each table, opening bet and currency."""
    caught_up = await returns.catch_up(call.house)
    return {"returns": await returns.stored_returns(call.house.store), "caught_up": caught_up}


@routes.add("POST /v1/tables/{table}/returns/reset", OperatorScope.ADMIN, exists=table_exists)
async def reset_returns(call: Call, table: str, body: ReturnsResetRequest) -> BetReturns:
    """Counts a table's returns from now on, which also ends its alarms."""
    await returns.reset_returns(call.house, table, body.bet)
    return await read_returns(call)
