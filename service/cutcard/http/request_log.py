"""Logs and counts each request, by its route's pattern, so that nothing a caller typed is kept."""

import time

from starlette.types import ASGIApp, Message, Receive, Scope, Send

from cutcard.base.logs import log_often
from cutcard.monitoring.requests import count_request


class RequestLog:
    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self.app(scope, receive, send)
            return
        started = time.perf_counter()
        status = 500

        async def note_status(message: Message) -> None:
            nonlocal status
            status = message.get("status", status)
            await send(message)

        try:
            await self.app(scope, receive, note_status)
        finally:
            route = getattr(scope.get("route"), "path", None)
            method, seconds = scope["method"], time.perf_counter() - started
            count_request(method, route, status, seconds)
            ms = round(seconds * 1000, 1)
            log_often({"event": "request", "method": method, "route": route, "status": status, "ms": ms})
