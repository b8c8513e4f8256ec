"""What the OpenAPI document says beyond what FastAPI can see: keys, scopes and refusals."""

from collections.abc import Sequence
from itertools import groupby

from fastapi import FastAPI
from pydantic import TypeAdapter

from cutcard.base.errors import Code
from cutcard.http.access import Access, Open, scopes_of
from cutcard.http.problems import MEDIA_TYPE, STATUSES, Problem
from cutcard.players.api_keys.keys import OperatorScope, PlayerScope
from cutcard_verify.protocol.encoding import Json

DESCRIPTION = """\
Provably fair Three Card Poker and Red Dog.

Amounts are decimal strings, and are never rounded. Every request that moves money is safe to repeat:
after a 5xx or a time-out, send the same request again. A 4xx changes nothing, except that the
relay's deal stands.

Where a rate limit is in force, replies carry `RateLimit-Limit`, `RateLimit-Remaining` and `RateLimit-Reset`.
A 429 or a 503 carries `Retry-After`, in seconds.
"""
_ANY_ROUTE = (Code.TOO_LARGE, Code.INVALID_REQUEST, Code.RATE_LIMITED, Code.UNAVAILABLE)
_SCHEMES = {
    "playerKey": {"type": "http", "scheme": "bearer", "description": "A player's API key."},
    "operatorKey": {"type": "http", "scheme": "bearer", "description": "One of the operator's keys."},
}


def operation_extras(path: str, access: Access, media_types: Sequence[str], refusals: Sequence[Code]) -> Json:
    security = _security(access)
    codes = {*_ANY_ROUTE, *refusals}
    if security:
        codes |= {Code.UNAUTHORIZED, Code.FORBIDDEN}
    if "{" in path:
        codes.add(Code.NOT_FOUND)
    responses: Json = {
        str(status): {
            "description": ", ".join(f"`{code.value}`" for code in group),
            "content": {MEDIA_TYPE: {"schema": {"$ref": "#/components/schemas/Problem"}}},
        }
        for status, group in groupby((code for code in STATUSES if code in codes), key=STATUSES.__getitem__)
    }
    if security:
        # The page at /docs does not show the scopes in `security`.
        scopes = " or ".join(f"`{names[0]}`" for way in security for names in way.values())
        responses["403"]["description"] += f". The key needs the scope {scopes}."
    if media_types:
        responses["200"] = {"content": {media_type: {} for media_type in media_types}}
    return {"security": security, "responses": responses}


def _security(access: Access) -> list[dict[str, list[str]]]:
    if access is Open.SIGN_UP:
        return [{"operatorKey": [OperatorScope.PLAYERS.value]}, {}]
    return [
        {"playerKey" if isinstance(scope, PlayerScope) else "operatorKey": [scope.value]}
        for scope in scopes_of(access)
    ]


def complete_openapi(app: FastAPI) -> None:
    generate = app.openapi

    def completed() -> Json:
        document = generate()
        problem = TypeAdapter(Problem).json_schema(ref_template="#/components/schemas/{model}")
        schemas = document["components"]["schemas"]
        schemas |= problem.pop("$defs") | {"Problem": problem}
        document["components"]["securitySchemes"] = _SCHEMES
        return document

    app.openapi = completed  # type: ignore[method-assign]
