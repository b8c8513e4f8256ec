"""Serves a house in this process until it is told to stop, and then finishes what it has begun."""

import asyncio
import gc
import multiprocessing
import signal
import socket
import sys
from collections.abc import Callable
from contextlib import AsyncExitStack
from types import FrameType

import uvicorn
from fastapi import FastAPI

from cutcard.base.errors import SetupError
from cutcard.base.logs import log
from cutcard.base.settings import Settings
from cutcard.base.shared_redis import SharedRedis
from cutcard.base.tasks import running
from cutcard.house.opening import open_house
from cutcard.http.app import create_app
from cutcard.http.background import background_work
from cutcard.http.connections import BoundedConnection
from cutcard.http.node import STREAM_GRACE_S, NodeSettings, open_node
from cutcard.store.connect import as_only_node

GRACE_S = 20
_BACKLOG = 2048
# Longer than the minute for which proxies keep an idle connection, so that they close it first.
_KEEP_ALIVE_S = 75


def listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family, backlog=_BACKLOG)
    except (OSError, TypeError) as error:
        reason = str(getattr(error, "strerror", None) or error).partition(" (while")[0]
        raise SetupError(f"Cannot listen on {host} port {port}: {reason}. See --host and --port.") from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def announce(listener: socket.socket, house_id: str, is_demo: bool) -> None:
    host, port = listener.getsockname()[:2]
    url = f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"
    log.info("serving", url=url, house=house_id, demo=is_demo)
    if sys.stderr.isatty():
        money = " for play money" if is_demo else ""
        print(f"\nCutcard is dealing{money} at {url}  (Ctrl+C stops it)\n", file=sys.stderr, flush=True)


class _Server(uvicorn.Server):
    def __init__(self, app: FastAPI, proxies: list[str], on_serving: Callable[[], None]) -> None:
        config = uvicorn.Config(
            app,
            lifespan="off",
            http=BoundedConnection,
            ws="none",
            log_config=None,
            access_log=False,
            server_header=False,
            backlog=_BACKLOG,
            proxy_headers=bool(proxies),
            forwarded_allow_ips=proxies,
            timeout_keep_alive=_KEEP_ALIVE_S,
            timeout_graceful_shutdown=GRACE_S,
        )
        super().__init__(config)
        self._app = app
        self._on_serving = on_serving

    def handle_exit(self, sig: int, frame: FrameType | None) -> None:
        """Unlike uvicorn's, does not raise the signal again, which would leave the store open."""
        self.force_exit = self.should_exit and sig == signal.SIGINT
        self.should_exit = True

    async def startup(self, sockets: list[socket.socket] | None = None) -> None:
        await super().startup(sockets)
        self._on_serving()

    async def on_tick(self, counter: int) -> bool:
        supervisor = multiprocessing.parent_process()
        return await super().on_tick(counter) or (supervisor is not None and not supervisor.is_alive())

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        log.info("stopping")
        self._app.state.node.begin_stop()
        async with running(self._drop_stalled_readers()):
            await super().shutdown(sockets)

    async def _drop_stalled_readers(self) -> None:
        """A connection stays open until its last bytes are read, which may be never."""
        await asyncio.sleep(STREAM_GRACE_S)
        while True:
            was_idle = not self.server_state.tasks
            await asyncio.sleep(1)
            if was_idle:
                for connection in list(self.server_state.connections):
                    connection.transport.abort()


async def serve(
    settings: Settings,
    node_settings: NodeSettings,
    listener: socket.socket,
    on_serving: Callable[[str, bool], None],
) -> None:
    """`on_serving` is given the house's id, and whether it is a demo."""
    async with AsyncExitStack() as stack:
        redis = SharedRedis(settings.redis_url.get_secret_value()) if settings.redis_url else None
        if redis:
            await stack.enter_async_context(redis.connected())
        app = create_app()
        stack.enter_context(as_only_node(settings))
        house = app.state.house = await stack.enter_async_context(open_house(settings))
        for table in house.tables.values():
            table.view()  # Enumerates the house edges now, rather than in the first round.
        app.state.node = await stack.enter_async_context(open_node(house, node_settings, redis))
        await stack.enter_async_context(background_work(house))
        # What start-up made lives for ever, and walking it again would stall requests.
        gc.freeze()
        gc.set_threshold(20_000, 20, 100)
        server = _Server(app, node_settings.proxies, lambda: on_serving(house.id, house.is_demo))
        # uvicorn puts these back when it ends, so a second signal cannot cut the closing short.
        for stop_signal in (signal.SIGINT, signal.SIGTERM):
            signal.signal(stop_signal, server.handle_exit)
        await server.serve([listener])
    log.info("stopped")
