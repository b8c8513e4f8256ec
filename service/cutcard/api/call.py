"""The request as a route sees it, and the reply that it gives."""

import asyncio
import json
from contextlib import ExitStack
from functools import cached_property
from typing import Any

import orjson
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response

from cutcard.api.connections import HAS_ARRIVED
from cutcard.api.node import Node
from cutcard.errors import Code, RefusedError
from cutcard.house.house import House
from cutcard.players.api_keys import Caller

MOST_BODY_BYTES = 64 * 1024
BODY_WAIT_S = 10
REPLY_HEADERS = "cutcard.reply_headers"
"""The place in a request's scope for headers that its reply carries, even if it is a refusal."""


class Reply(Response):
    """Replies are built as plain JSON values. Their models document them, and tests hold the two together."""

    media_type = "application/json"

    def render(self, content: Any) -> bytes:
        return orjson.dumps(content)


class Call(Request):
    house: House
    node: Node
    caller: Caller | None = None
    _content = b""

    @property
    def player(self) -> str:
        if self.caller is None or self.caller.player is None:
            raise RefusedError(Code.FORBIDDEN, "This route needs a player's key.")
        return self.caller.player

    @cached_property
    def afterwards(self) -> ExitStack:
        """Closed when a streamed reply ends, however it ends."""
        return ExitStack()

    def header(self, name: bytes) -> str:
        for found, value in self.scope["headers"]:
            if found == name:
                return str(value, "latin-1")
        return ""

    async def read_body(self) -> None:
        if self.scope.get(HAS_ARRIVED):
            await self._read_chunks()
            return
        declared = self.header(b"content-length") or "0"
        if len(declared) > 18 or int(declared) > MOST_BODY_BYTES:
            raise _too_large()
        try:
            async with asyncio.timeout(BODY_WAIT_S):
                await self._read_chunks()
        except TimeoutError:
            self.scope[REPLY_HEADERS] = [(b"connection", b"close")]
            detail = f"The body did not arrive within {BODY_WAIT_S} seconds."
            raise RefusedError(Code.INVALID_REQUEST, detail, "body") from None

    async def _read_chunks(self) -> None:
        has_more = True
        while has_more:
            message = await self.receive()
            if message["type"] != "http.request":
                raise ClientDisconnect
            self._content += message.get("body", b"")
            has_more = message.get("more_body", False)
            if len(self._content) > MOST_BODY_BYTES:
                raise _too_large()

    async def body(self) -> bytes:
        return self._content or b"{}"

    async def json(self) -> Any:
        if not hasattr(self, "_json"):
            self._json = _parse(await self.body())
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
