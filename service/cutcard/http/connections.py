"""Our changes to uvicorn's connections: a head is bounded in size and time, and a reply is one write."""

import asyncio
from typing import cast

from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol

MOST_HEAD_BYTES = 64 * 1024
HEAD_WAIT_S = 10


class _HeadWithBody:
    """Keeps the head of a POST's success until its body is written, which saves a system call."""

    def __init__(self, transport: asyncio.Transport) -> None:
        self._transport = transport
        self._head = b""
        self.close = transport.close
        self.is_closing = transport.is_closing

    def write(self, data: bytes) -> None:
        if not self._head and data.startswith(b"HTTP/1.1 200 ") and b"content-length: " in data:
            self._head = data
        else:
            self._transport.write(self._head + data)
            self._head = b""


class BoundedConnection(HttpToolsProtocol):
    _head_bytes: int | None = None
    """Of a head, or of a chunked body's trailers, that is still arriving."""
    _head_timer: asyncio.TimerHandle | None = None

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        self._await_head(self.timeout_keep_alive)

    def connection_lost(self, exc: Exception | None) -> None:
        self._stop_waiting()
        super().connection_lost(exc)

    def data_received(self, data: bytes) -> None:
        super().data_received(data)
        if self._head_bytes is not None:
            self._head_bytes += len(data)
            if self._head_bytes > MOST_HEAD_BYTES:
                self.send_400_response(f"A request's line and headers have at most {MOST_HEAD_BYTES} bytes.")
        # Any bytes stop uvicorn's timer for an idle connection, even ones that begin no request.
        if self._head_timer is None and (self.cycle is None or self.cycle.response_complete):
            self._await_head(HEAD_WAIT_S)

    def on_message_begin(self) -> None:
        super().on_message_begin()
        self._head_bytes = 0
        self._stop_waiting()

    def on_headers_complete(self) -> None:
        self._head_bytes = None
        self._stop_waiting()
        super().on_headers_complete()
        if self.cycle and self.cycle.scope["method"] == "POST":
            self.cycle.transport = cast(asyncio.Transport, _HeadWithBody(self.transport))

    def on_chunk_header(self) -> None:
        self._head_bytes = 0  # If no body follows, this was the last chunk, and trailers may.

    def on_body(self, body: bytes) -> None:
        self._head_bytes = None
        super().on_body(body)

    def on_message_complete(self) -> None:
        self._head_bytes = None
        super().on_message_complete()

    def _await_head(self, seconds: float) -> None:
        self._head_timer = self.loop.call_later(seconds, self.transport.close)

    def _stop_waiting(self) -> None:
        if self._head_timer:
            self._head_timer.cancel()
            self._head_timer = None
