"""Every error as RFC 9457 problem details, the framework's own too."""

from http import HTTPStatus
from typing import Annotated

from fastapi import FastAPI
from fastapi.exceptions import RequestValidationError
from pydantic import Field
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request

from cutcard.base.errors import Code, RefusedError, SetupError, UnavailableError
from cutcard.base.fields import TypedDict, about
from cutcard.base.logs import log
from cutcard.http.call import REPLY_HEADERS, Reply

MEDIA_TYPE = "application/problem+json"
STATUSES = {
    Code.UNAUTHORIZED: 401,
    Code.FORBIDDEN: 403,
    Code.ACCOUNT_RESTRICTED: 403,
    Code.SIGNATURE_REQUIRED: 403,
    Code.NOT_FOUND: 404,
    Code.METHOD_NOT_ALLOWED: 405,
    Code.INSUFFICIENT_FUNDS: 409,
    Code.STALE_DECK: 409,
    Code.ROUND_OPEN: 409,
    Code.CONFLICT: 409,
    Code.TABLE_CLOSED: 409,
    Code.HOUSE_FROZEN: 409,
    Code.PLAYER_LIMIT: 409,
    Code.TOO_LARGE: 413,
    Code.BET_LIMIT: 422,
    Code.WRONG_SEED: 422,
    Code.WRONG_SIGNATURE: 422,
    Code.INVALID_REQUEST: 422,
    Code.RATE_LIMITED: 429,
    Code.INTERNAL: 500,
    Code.UNAVAILABLE: 503,
}
_PLAIN_MESSAGES = {"missing": "this member is required", "extra_forbidden": "no such member is known here"}


class Problem(TypedDict):
    type: Annotated[str, Field(examples=["about:blank"])]
    title: Annotated[str, Field(examples=["Conflict"])]
    status: Annotated[int, Field(examples=[409])]
    code: Annotated[Code, about("Stable: programs should switch on this.")]
    detail: Annotated[str, about("For people. Its wording may change.")]
    member: Annotated[str | None, about("The member at fault.", examples=["bets.ante"])]


async def _reply_to_error(request: Request, error: Exception) -> Reply:
    refusal = _as_refusal(error)
    status = STATUSES[refusal.code]
    problem: Problem = {
        "type": "about:blank",
        "title": HTTPStatus(status).phrase,
        "status": status,
        "code": refusal.code,
        "detail": refusal.detail,
        "member": refusal.member,
    }
    reply = Reply(problem, status, error.headers if isinstance(error, HTTPException) else None, MEDIA_TYPE)
    reply.raw_headers += request.scope.get(REPLY_HEADERS, ())
    if refusal.retry_after_s is not None:
        reply.headers["Retry-After"] = str(refusal.retry_after_s)
    if refusal.code is Code.UNAUTHORIZED:
        reply.headers["WWW-Authenticate"] = "Bearer"
    if refusal.code is Code.INTERNAL:
        # The server drops the connection after a fault, and a client must not send on it meanwhile.
        reply.headers["Connection"] = "close"
    return reply


def _invalid_request(error: RequestValidationError) -> RefusedError:
    """Names the first member at fault, and never quotes its value."""
    fault = error.errors()[0]
    place = fault["loc"][1:] or fault["loc"]
    member = ".".join(map(str, place)).encode(errors="replace").decode()[:200]
    message = _PLAIN_MESSAGES.get(fault["type"]) or fault["msg"].removeprefix("Value error, ")
    return RefusedError(Code.INVALID_REQUEST, f"{member}: {message}.", member)


def _as_refusal(error: Exception) -> RefusedError:
    match error:
        case RefusedError():
            return error
        case RequestValidationError():
            return _invalid_request(error)
        case HTTPException(status_code=404):
            return RefusedError(Code.NOT_FOUND, "There is no such route. /docs lists them.")
        case HTTPException(status_code=405):
            return RefusedError(Code.METHOD_NOT_ALLOWED, "This route does not take that method.")
        case HTTPException() | ClientDisconnect():
            return RefusedError(Code.INVALID_REQUEST, "The request could not be read.")
        case SetupError():
            log.error("node.misconfigured", reason=str(error))
            return UnavailableError("This node cannot serve the request. Send it again.")
    return RefusedError(Code.INTERNAL, "Something failed here. Send the same request again.")


def add_problem_handlers(app: FastAPI) -> None:
    expected = (RefusedError, RequestValidationError, HTTPException, ClientDisconnect, SetupError)
    for kind in (*expected, Exception):
        app.add_exception_handler(kind, _reply_to_error)
