"""The request as a route sees it, and the reply that it gives."""

import asyncio
import json
from contextlib import ExitStack
from functools import cached_property
from typing import Any

import orjson
from starlette.requests import Request
from starlette.responses import Response

from cutcard.base.errors import Code, RefusedError
from cutcard.house.house import House
from cutcard.http.node import Node
from cutcard.players.api_keys.keys import Caller

MOST_BODY_BYTES = 64 * 1024
BODY_WAIT_S = 10
REPLY_HEADERS = "cutcard.reply_headers"
"""The place in a request's scope for headers that its reply carries, even if it is a refusal."""
JSON_LINES = "application/x-ndjson"


class Reply(Response):
    media_type = "application/json"

    def render(self, content: Any) -> bytes:
        return orjson.dumps(content)


class Call(Request):
    house: House
    node: Node
    caller: Caller | None = None

    @property
    def player(self) -> str:
        if self.caller is None or self.caller.player is None:
            raise RefusedError(Code.FORBIDDEN, "This route needs a player's key.")
        return self.caller.player

    @cached_property
    def afterwards(self) -> ExitStack:
        """Closed when a streamed reply ends, however it ends."""
        return ExitStack()

    async def read_body(self) -> None:
        declared = self.headers.get("content-length", "0")
        if len(declared) > 18 or int(declared) > MOST_BODY_BYTES:
            raise _too_large()
        content = b""
        try:
            async with asyncio.timeout(BODY_WAIT_S):
                async for chunk in self.stream():
                    content += chunk
                    if len(content) > MOST_BODY_BYTES:
                        raise _too_large()
        except TimeoutError:
            self.scope[REPLY_HEADERS] = [(b"connection", b"close")]
            detail = f"The body did not arrive within {BODY_WAIT_S} seconds."
            raise RefusedError(Code.INVALID_REQUEST, detail, "body") from None
        self._body = content or b"{}"  # What Starlette's `body` returns.

    async def json(self) -> Any:
        if not hasattr(self, "_json"):
            self._json = _parse(self._body)
        return self._json


def _too_large() -> RefusedError:
    return RefusedError(Code.TOO_LARGE, f"A body has at most {MOST_BODY_BYTES} bytes.")


def _members(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    members: dict[str, Any] = {}
    for name, value in pairs:
        if name in members:
            shown = name.encode(errors="replace").decode()[:64]
            raise RefusedError(Code.INVALID_REQUEST, f"{shown}: this member is given twice.", shown)
        members[name] = value
    return members


_decode = json.JSONDecoder(object_pairs_hook=_members).decode


def _parse(content: bytes) -> Any:
    try:
        body = _decode(content.decode("utf-8-sig"))
    except RecursionError:
        raise RefusedError(Code.INVALID_REQUEST, "The body is nested too deeply.", "body") from None
    except ValueError as error:
        raise RefusedError(Code.INVALID_REQUEST, f"The body is not JSON in UTF-8: {error}.", "body") from None
    if not isinstance(body, dict):
        raise RefusedError(Code.INVALID_REQUEST, "The body must be a JSON object.", "body")
    return body
