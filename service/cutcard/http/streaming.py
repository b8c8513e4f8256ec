"""Sends a streamed reply, and frees what it held however it ends."""

import asyncio
from collections.abc import AsyncGenerator

from starlette.responses import Response, StreamingResponse
from starlette.types import Message, Receive, Scope, Send

from cutcard.base.errors import UnavailableError
from cutcard.base.logs import log
from cutcard.http.call import Call

READER_WAIT_S = 60


class BoundedStream(Response):
    """A stream that is cut short lacks its last chunk, so the client knows that it is incomplete."""

    def __init__(self, call: Call, stream: StreamingResponse) -> None:
        super().__init__()
        self._call = call
        self._stream = stream
        self._has_begun = False

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_in_time(message: Message) -> None:
            self._has_begun = True
            async with asyncio.timeout(READER_WAIT_S):
                await send(message)

        try:
            async with self._call.node.streams.place():
                await self._stream(scope, receive, send_in_time)
        except (UnavailableError, TimeoutError) as error:
            if not self._has_begun:
                raise
            log.warning("stream.cut_short", reason=str(error) or "The client stopped reading.")
        finally:
            self._call.afterwards.close()
            if isinstance(self._stream.body_iterator, AsyncGenerator):
                await self._stream.body_iterator.aclose()
