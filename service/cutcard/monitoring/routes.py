"""Metrics, and actual against theoretical return."""

from pydantic import BaseModel, Field
from starlette.responses import Response

from cutcard.base.fields import Body, Reason, Text
from cutcard.events.declaring import declared_types
from cutcard.http.call import Call, Reply
from cutcard.http.paths import table_exists
from cutcard.http.routing import Routes
from cutcard.monitoring import metrics, returns
from cutcard.monitoring.shapes import BetReturn
from cutcard.players.api_keys.keys import OperatorScope

routes = Routes("Watching")


class BetReturns(BaseModel):
    returns: list[BetReturn]
    caught_up: bool = Field(description="False while rounds wait to be counted.")


class ReturnsResetRequest(Body):
    bet: Text | None = Field(None, description="By default every bet at the table.", examples=["ante"])
    reason: Reason = Field(description="For the operator log.", examples=["The fault is mended."])


@routes.add("GET /metrics", OperatorScope.METRICS, ["text/plain"])
async def read_metrics(call: Call) -> Response:
    """Prometheus metrics for the whole house, and the counts of this node's requests."""
    text = await metrics.render_metrics(call.house, declared_types())
    return Response(text, media_type=metrics.MEDIA_TYPE)


@routes.add("GET /v1/returns", OperatorScope.METRICS, BetReturns)
async def read_returns(call: Call) -> Reply:
    """Actual against theoretical return, for each table, opening bet and currency."""
    caught_up = await returns.catch_up(call.house)
    found = await returns.stored_returns(call.house.store)
    return Reply({"returns": [each.view() for each in found], "caught_up": caught_up})


@routes.add("POST /v1/tables/{table}/returns/reset", OperatorScope.ADMIN, BetReturns, exists=table_exists)
async def reset_returns(call: Call, table: str, body: ReturnsResetRequest) -> Reply:
    """Counts a table's returns from now on, which also ends its alarms."""
    await returns.reset_returns(call.house, table, body.bet)
    return await read_returns(call)
