"""Takes the requests that every round makes straight to their routes.

FastAPI's router and its injection of arguments cost more than the dealing does. These routes take only
their path and a body, so one call to pydantic does that work. Every check of `GuardedRoute` still runs.
"""

from collections.abc import Sequence
from typing import get_type_hints

from fastapi.exceptions import RequestValidationError
from pydantic import BaseModel, ValidationError
from starlette.requests import Request
from starlette.responses import Response
from starlette.types import ASGIApp, Receive, Scope, Send

from cutcard.api.problems import EXPECTED_ERRORS, reply_to_error
from cutcard.api.routing import GuardedRoute


class _DirectRoute:
    def __init__(self, route: GuardedRoute) -> None:
        arguments = get_type_hints(route.endpoint)
        if route.methods != {"POST"} or arguments.keys() != {
            "call",
            "body",
            "return",
            *route.param_convertors,
        }:
            raise TypeError(f"{route.name} takes more than a path and a body")
        self.route = route
        self._body: type[BaseModel] = arguments["body"]

    async def run_endpoint(self, call: Request) -> Response:
        try:
            body = self._body.model_validate(await call.json())
        except ValidationError as error:
            faults = [{**fault, "loc": ("body", *fault["loc"])} for fault in error.errors()]
            raise RequestValidationError(faults) from None
        reply: Response = await self.route.endpoint(call, body=body, **call.path_params)
        return reply


class Shortcut:
    def __init__(self, app: ASGIApp, routes: Sequence[GuardedRoute]) -> None:
        self.app = app
        self._routes = [_DirectRoute(route) for route in routes]

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        for direct in self._routes if scope.get("method") == "POST" else ():
            if match := direct.route.path_regex.match(scope["path"]):
                scope["route"], scope["path_params"] = direct.route, match.groupdict()
                try:
                    reply = await direct.route.guard(scope, receive, direct.run_endpoint)
                except EXPECTED_ERRORS as error:
                    reply = await reply_to_error(Request(scope), error)
                await reply(scope, receive, send)
                return
        await self.app(scope, receive, send)
