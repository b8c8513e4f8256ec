"""Bounds what uvicorn does not: the size of a request's head, and the time that it takes to arrive."""

import asyncio

from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol

from cutcard.http.load import STREAM_GRACE_S

MOST_HEAD_BYTES = 64 * 1024
HEAD_WAIT_S = 10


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

    def on_chunk_header(self) -> None:
        self._head_bytes = 0  # If no body follows, this was the last chunk, and trailers may.

    def on_body(self, body: bytes) -> None:
        self._head_bytes = None
        super().on_body(body)

    def on_message_complete(self) -> None:
        self._head_bytes = None
        super().on_message_complete()

    def shutdown(self) -> None:
        super().shutdown()
        self.loop.call_later(STREAM_GRACE_S + 1, self._drop_stalled_reader)

    def _drop_stalled_reader(self) -> None:
        """A closing connection stays open until its last bytes are read, which may be never."""
        if self.transport.is_closing():
            self.transport.abort()

    def _await_head(self, seconds: float) -> None:
        self._head_timer = self.loop.call_later(seconds, self.transport.close)

    def _stop_waiting(self) -> None:
        if self._head_timer:
            self._head_timer.cancel()
            self._head_timer = None
