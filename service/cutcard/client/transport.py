"""Requests, sent again until they are answered. The API makes every one of them safe to repeat."""

import json
import logging
import random
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from threading import Event
from typing import Any, TypeVar
from urllib.parse import quote

import httpx

from cutcard.client.errors import ClientError, RefusedError, UnreachableError
from cutcard.client.trust.replies import judge_reply
from cutcard_verify.protocol import shapes
from cutcard_verify.protocol.encoding import Json

Result = TypeVar("Result")

_LARGEST_VALUE_BYTES = 16 * 2**20
_FIRST_WAIT_S = 0.1
_LONGEST_WAIT_S = 5.0
_LONGEST_RETRY_AFTER_S = 60
# Long enough for an upgrade. A seed is sent 5 minutes or more before its deadline, so no retry is late.
_PATIENCE_S = 120
_ATTEMPTS_BEFORE_WARNING = 5
_BRIEF_TIMEOUT_S = 10
_log = logging.getLogger("cutcard.client")

given_up: ContextVar[Event | None] = ContextVar("given_up", default=None)
"""An event by which another thread can end the wait between attempts."""


def segment(text: str) -> str:
    """An id as one part of a path."""
    return quote(text, safe="").replace(".", "%2E")


def require_sendable(members: Json) -> None:
    """For the caller's own text, whose faults must not be taken for a reply's."""
    for name, value in members.items():
        try:
            shapes.nullable(shapes.text)(value)
        except ValueError as error:
            raise shapes.within(name, error) from None


class Transport:
    def __init__(self, url: str, retries: int | None, timeout: float) -> None:
        try:
            self.url = httpx.URL(url.strip())
        except httpx.InvalidURL:
            self.url = httpx.URL()
        if self.url.scheme not in ("http", "https") or not self.url.host:
            raise ClientError("The house's address must look like https://house.example.")
        self._retries = retries
        self.http = httpx.Client(base_url=self.url, timeout=timeout)

    def use_key(self, api_key: str) -> None:
        if not (api_key.isascii() and api_key.isprintable()):
            raise ClientError("The API key holds a character that no key has. Copy it again.")
        self.http.headers["Authorization"] = f"Bearer {api_key}"

    @contextmanager
    def briefly(self, retries: int) -> Iterator[None]:
        """For requests that the caller did not ask for, and should not wait long for."""
        usual_retries, usual_timeout = self._retries, self.http.timeout
        self._retries = retries if usual_retries is None else min(retries, usual_retries)
        self.http.timeout = httpx.Timeout(min(usual_timeout.read or _BRIEF_TIMEOUT_S, _BRIEF_TIMEOUT_S))
        try:
            yield
        finally:
            self._retries, self.http.timeout = usual_retries, usual_timeout

    def get(self, path: str, **query: Any) -> Any:
        return self._send("GET", path, None, query, _read_json)

    def post(self, path: str, body: Json | None = None) -> Any:
        return self._send("POST", path, body, {}, _read_json)

    def pages(self, path: str, member: str, **query: Any) -> Iterator[Json]:
        """Each item of a paged list."""
        cursor = None
        while True:
            page = self.get(path, cursor=cursor, **query)
            yield from page[member]
            if not (page[member] and (cursor := page["next"])):
                return

    def read_lines(self, path: str, consume: Callable[[Iterator[Any]], Result], **query: Any) -> Result:
        """Streams JSON Lines to `consume`, which starts afresh where the download breaks."""
        return self._send("GET", path, None, query, lambda reply: consume(_json_lines(reply)))

    def _send(
        self, method: str, path: str, body: Json | None, query: Json, read: Callable[[httpx.Response], Result]
    ) -> Result:
        given = {name: value for name, value in query.items() if value is not None}
        give_up_at = time.monotonic() + _PATIENCE_S
        attempt = 0
        while True:
            wait = min(_FIRST_WAIT_S * 2 ** min(attempt, 10), _LONGEST_WAIT_S) * random.uniform(0.5, 1)
            try:
                with self.http.stream(method, path, json=body, params=given) as reply:
                    if reply.status_code == 200:
                        return read(reply)
                    trouble, wait = _trouble_or_refusal(reply), max(wait, _retry_after(reply))
            except (httpx.RequestError, json.JSONDecodeError) as error:
                trouble = str(error) or type(error).__name__
            message = f"No answer from {self.url.netloc.decode()}: {trouble}."
            is_last = time.monotonic() >= give_up_at if self._retries is None else attempt >= self._retries
            if is_last or wait > _LONGEST_RETRY_AFTER_S:
                raise UnreachableError(message)
            if self._retries is None and attempt == _ATTEMPTS_BEFORE_WARNING:
                _log.warning("%s Trying again for up to %d seconds.", message, _PATIENCE_S)
            if (event := given_up.get()) is None:
                time.sleep(wait)
            elif event.wait(wait):
                raise UnreachableError(message)
            attempt += 1


def _retry_after(reply: httpx.Response) -> float:
    seconds = reply.headers.get("Retry-After", "")
    return float(seconds) if seconds.isdecimal() else 0


def _trouble_or_refusal(reply: httpx.Response) -> str:
    """Raises the house's own refusal. Of any other reply, says why the request must go again."""
    try:
        body = _read_json(reply)
    except (ValueError, RecursionError):
        body = None
    verdict = judge_reply(reply.status_code, reply.headers.get("Content-Type"), body)
    if verdict.kind == "retry":
        return verdict.message
    raise RefusedError(verdict.message, body["code"], reply.status_code, body.get("member"))


def _read_json(reply: httpx.Response) -> Any:
    body = bytearray()
    for chunk in reply.iter_bytes():
        body += chunk
        _require_bounded(body)
    return json.loads(body)


def _json_lines(reply: httpx.Response) -> Iterator[Any]:
    # httpx's own iter_lines also breaks at U+2028, which a seed may hold.
    rest = b""
    for chunk in reply.iter_bytes():
        *lines, rest = (rest + chunk).split(b"\n")
        _require_bounded(rest)
        yield from map(json.loads, filter(None, lines))
    if rest:
        yield json.loads(rest)


def _require_bounded(value: bytes | bytearray) -> None:
    if len(value) > _LARGEST_VALUE_BYTES:
        raise UnreachableError("The reply is over 16 MiB, which no Cutcard house sends.")
