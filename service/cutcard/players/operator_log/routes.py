"""The log of the operator's acts."""

from typing import Any

from pydantic import BaseModel, Field

from cutcard.base.fields import TimeText
from cutcard.http.call import Call, Reply
from cutcard.http.queries import DEFAULT_LIMIT, Cursor, Filter, Limit
from cutcard.http.routing import Routes
from cutcard.players.api_keys.keys import OperatorScope
from cutcard.players.operator_log.operator_log import acts_page

routes = Routes("Accounts")


class LoggedAct(BaseModel):
    id: str
    time: TimeText
    actor: str = Field(description="The id of the key that acted, or `operator` for the root key.")
    action: str = Field(description="The route's operation id.", examples=["approve_withdrawal"])
    details: dict[str, Any] = Field(description="The ids in the path, and the `body`.")


class LoggedActs(BaseModel):
    acts: list[LoggedAct]
    next: str | None


@routes.add("GET /v1/operator/log", OperatorScope.ADMIN, LoggedActs)
async def read_operator_log(
    call: Call,
    actor: Filter = None,
    action: Filter = None,
    cursor: Cursor = None,
    limit: Limit = DEFAULT_LIMIT,
) -> Reply:
    """Every change made with an operator's key, newest first."""
    return Reply(await acts_page(call.house, actor, action, cursor, limit))
