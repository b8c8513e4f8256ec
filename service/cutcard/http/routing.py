"""Declares routes, and runs each request's checks in the promised order: size, key, path, body."""

from collections.abc import Awaitable, Callable, Coroutine, Sequence
from functools import wraps
from typing import Any, TypeVar, get_args, get_origin

from fastapi.dependencies.models import Dependant
from fastapi.exceptions import RequestValidationError
from fastapi.routing import APIRoute
from starlette.requests import Request
from starlette.responses import Response, StreamingResponse
from typing_extensions import is_typeddict

from cutcard.base.errors import Code, RefusedError, UnavailableError
from cutcard.house.state import require_in_service
from cutcard.http.access import Access, Open, admit
from cutcard.http.call import REPLY_HEADERS, Call, Reply
from cutcard.http.load import BUSY
from cutcard.http.openapi import operation_extras
from cutcard.http.paths import player_exists
from cutcard.http.streaming import BoundedStream

Endpoint = TypeVar("Endpoint", bound=Callable[..., Awaitable[object]])
RunEndpoint = Callable[[Request], Awaitable[Response]]
PathCheck = Callable[[Call], Awaitable[object]]


class GuardedRoute(APIRoute):
    def __init__(
        self, path: str, endpoint: Any, access: Access, exists: PathCheck | None, **options: Any
    ) -> None:
        self.access = access
        self.exists = exists
        super().__init__(path, endpoint, response_model=None, strict_content_type=False, **options)
        self._query = _query_parameters(self.dependant)

    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        run_endpoint = super().get_route_handler()

        async def handle(request: Request) -> Response:
            # A body is JSON whatever its label, so that a plain `curl -d` works. No cookie stands for a key.
            headers = request.scope["headers"]
            request.scope["headers"] = [header for header in headers if header[0] != b"content-type"]
            return await self._guard(Call(request.scope, request.receive), run_endpoint)

        return handle

    async def _guard(self, call: Call, run_endpoint: RunEndpoint) -> Response:
        state = call.app.state
        call.house, call.node = state.house, state.node
        await call.read_body()
        if self.access is Open.PROBE:
            return await run_endpoint(call)
        is_long_poll = "wait" in self._query and "wait" in call.query_params
        if call.node.requests.locked():
            raise UnavailableError(BUSY)
        async with call.node.requests:
            await admit(call, self.access)
            if not is_long_poll:
                return _finished(call, await self._answer(call, run_endpoint))
        async with call.node.long_polls.place():
            return _finished(call, await self._answer(call, run_endpoint))

    async def _answer(self, call: Call, run_endpoint: RunEndpoint) -> Response:
        _refuse_nul(call)
        try:
            if self._query:
                self._refuse_ignored_parameters(call)
            if self.body_field:
                await call.json()
            if call.house.high_water.is_retired and call.method != "GET":
                await require_in_service(call.house.store)
            if call.caller and call.caller.player is None and call.method != "GET":
                await self._name_operator_act(call, call.caller.key_id)
            return await run_endpoint(call)
        except (RequestValidationError, RefusedError) as error:
            # A 404 comes before a 422. Endpoints look their path up, so only a 422 needs this extra read.
            if self.exists and getattr(error, "code", Code.INVALID_REQUEST) is Code.INVALID_REQUEST:
                await self.exists(call)
            raise

    def _refuse_ignored_parameters(self, call: Call) -> None:
        """FastAPI would drop them in silence, and the caller would trust a list that was not filtered."""
        for name in call.query_params:
            if name not in self._query:
                detail = f"{name[:64]}: no such parameter is known here. Use {', '.join(self._query)}."
                raise RefusedError(Code.INVALID_REQUEST, detail, name[:64])
            if len(call.query_params.getlist(name)) > 1 and not _is_list(self._query[name]):
                raise RefusedError(Code.INVALID_REQUEST, f"{name}: give this parameter only once.", name)

    async def _name_operator_act(self, call: Call, actor: str) -> None:
        details = {**call.path_params, "body": await call.json() if self.body_field else None}
        call.house = call.house.acting(actor, self.name, details)


def _query_parameters(taker: Dependant) -> dict[str, object]:
    """The type of each, by name."""
    found: dict[str, object] = {field.alias: field.field_info.annotation for field in taker.query_params}
    for dependency in taker.dependencies:
        found |= _query_parameters(dependency)
    return found


def _finished(call: Call, reply: Response) -> Response:
    reply.raw_headers += call.scope.get(REPLY_HEADERS, ())
    return BoundedStream(call, reply) if isinstance(reply, StreamingResponse) else reply


def _is_list(annotation: object) -> bool:
    return get_origin(annotation) is list or any(map(_is_list, get_args(annotation)))


def _refuse_nul(call: Call) -> None:
    """PostgreSQL fails on text that holds U+0000, and no stored text holds it."""
    if "\0" in call.scope["path"]:
        raise RefusedError(Code.NOT_FOUND, "Nothing has that id.")
    if b"%00" in call.scope["query_string"]:
        name = next(name for name, value in call.query_params.multi_items() if "\0" in name + value)[:64]
        raise RefusedError(Code.INVALID_REQUEST, f"{name}: text may not hold U+0000.", name)


def _replying(endpoint: Callable[..., Awaitable[object]]) -> Callable[..., Awaitable[Reply]]:
    """mypy has checked the value, so it is written as it is. FastAPI would walk it first."""

    @wraps(endpoint)
    async def reply(**arguments: Any) -> Reply:
        return Reply(await endpoint(**arguments))

    return reply


class Routes:
    """The routes of one subject. An endpoint's name is its operation id, and its act in the operator log."""

    def __init__(self, tag: str, exists: PathCheck | None = None) -> None:
        """`exists` is the check for each of its routes that has a parameter in its path."""
        self.tag, self.exists = tag, exists
        self.routes: list[GuardedRoute] = []

    def add(
        self,
        method_and_path: str,
        access: Access,
        reply: type | Sequence[str] | None = None,
        *,
        refusals: Sequence[Code] = (),
        exists: PathCheck | None = None,
        waiting: type | None = None,
    ) -> Callable[[Endpoint], Endpoint]:
        """
        An endpoint returns a TypedDict, which documents its reply. One that returns a `Response` gives its
        JSON's type, or its media types, as `reply`. `refusals` are the codes beyond those that any such
        route may give. `exists` raises `not-found` where the path names nothing; `{player_id}` needs none.
        `waiting` is the type of a 202, which says that the act is not done yet.
        """
        method, path = method_and_path.split()
        if not exists and "{" in path:
            exists = player_exists if "{player_id}" in path else self.exists
        media_types = () if isinstance(reply, type) else reply or ()

        def register(endpoint: Endpoint) -> Endpoint:
            returned = endpoint.__annotations__["return"]
            model = returned if is_typeddict(returned) else reply if isinstance(reply, type) else None
            route = GuardedRoute(
                path,
                _replying(endpoint) if model is returned else endpoint,
                access,
                exists,
                methods=[method],
                include_in_schema=method != "HEAD",  # Its GET describes it.
                tags=[self.tag],
                operation_id=endpoint.__name__,
                # Naming 422 keeps out FastAPI's own form of it, which is never sent.
                responses={422: {}}
                | {status: {"model": kind} for status, kind in ((200, model), (202, waiting)) if kind},
                openapi_extra=operation_extras(path, access, media_types, refusals),
                **({} if model else {"response_class": Response}),
            )
            self.routes.append(route)
            return endpoint

        return register
