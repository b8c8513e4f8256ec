"""Serves a house in this process until it is told to stop, and then finishes what it has begun."""

import asyncio
import gc
import signal
import socket
import sys
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from types import FrameType
from typing import Any

import uvicorn
from fastapi import FastAPI
from uvicorn.server import HANDLED_SIGNALS

from cutcard.base.errors import SetupError
from cutcard.base.logs import log
from cutcard.base.settings import Settings, read_settings
from cutcard.base.shared_redis import SharedRedis
from cutcard.enrolment.terms import current_terms
from cutcard.events.live.relay import Relay
from cutcard.house.house import House
from cutcard.house.keyring import OPERATOR_KEY_FILE
from cutcard.house.opening import open_house
from cutcard.http.app import create_app
from cutcard.http.background import background_work
from cutcard.http.connections import BoundedConnection
from cutcard.http.node import Node, NodeSettings
from cutcard.http.rate_limits import RateLimiter
from cutcard.store.connect import as_only_node
from cutcard.web.brand import current_logo


def listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family, backlog=2048)
    except (OSError, TypeError) as error:
        reason = str(getattr(error, "strerror", None) or error).partition(" (while")[0]
        raise SetupError(f"Cannot listen on {host} port {port}: {reason}. See --host and --port.") from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def announce(listener: socket.socket, house: House) -> None:
    host, port = listener.getsockname()[:2]
    url = f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"
    log.info("serving", url=url, house=house.id, demo=house.is_demo)
    if sys.stderr.isatty():
        money = " for play money" if house.is_demo else ""
        settings = house.settings
        root_key = "CUTCARD_OPERATOR_KEY" if settings.operator_key else settings.keys_dir / OPERATOR_KEY_FILE
        print(
            f"\nCutcard is dealing{money} at {url}  (Ctrl+C stops it)\n"
            f"The office is at {url}/office  (sign in with the key in {root_key})\n",
            file=sys.stderr,
            flush=True,
        )


def uvicorn_config(app: Any, **options: Any) -> uvicorn.Config:
    proxies = read_settings(NodeSettings).trusted_proxies
    return uvicorn.Config(
        app,
        lifespan="on",
        http=BoundedConnection,
        ws="none",
        log_config=None,
        access_log=False,
        server_header=False,
        proxy_headers=bool(proxies),
        forwarded_allow_ips=proxies,
        timeout_keep_alive=75,  # Proxies keep an idle connection for a minute, so they close it first.
        timeout_graceful_shutdown=20,
        **options,
    )


@asynccontextmanager
async def house_attached(app: FastAPI, settings: Settings) -> AsyncIterator[None]:
    """Opens all that a serving process needs, and closes it in the opposite order."""
    node_settings = read_settings(NodeSettings)
    # A bad file stops the start, and not a later request.
    current_terms(settings)
    current_logo(settings)
    async with AsyncExitStack() as stack:
        redis = SharedRedis(settings.redis_url.get_secret_value()) if settings.redis_url else None
        if redis:
            await stack.enter_async_context(redis.connected())
        stack.enter_context(as_only_node(settings))
        house = app.state.house = await stack.enter_async_context(open_house(settings))
        limiter = RateLimiter(node_settings.rate_limit, redis, house.id) if node_settings.rate_limit else None
        sign_up_rate = None if house.is_demo else node_settings.sign_up_rate_limit
        sign_up_limiter = RateLimiter(sign_up_rate, redis, house.id) if sign_up_rate else None
        statement_rate = node_settings.statement_rate_limit
        statement_limiter = RateLimiter(statement_rate, redis, house.id) if statement_rate else None
        node = app.state.node = Node(node_settings.max_requests, limiter, sign_up_limiter, statement_limiter)
        node.hub.follow(house.store)
        if redis:
            await stack.enter_async_context(Relay(node.hub, redis, house.id).relaying())
        await stack.enter_async_context(background_work(house))
        for table in house.tables.values():
            table.view()  # Enumerates the house edges now, rather than in the first round.
        # What start-up made lives for ever, and walking it again would stall requests.
        gc.freeze()
        gc.set_threshold(20_000, 20, 100)
        yield


@asynccontextmanager
async def ending_streams_at_stop(app: FastAPI) -> AsyncIterator[None]:
    """Listens for the stop signal, since uvicorn tells an app only after every request has ended."""
    loop = asyncio.get_running_loop()
    stop_uvicorn: Any = signal.getsignal(signal.SIGTERM)

    def stop(number: int, frame: FrameType | None) -> None:
        stop_uvicorn(number, frame)
        loop.call_soon_threadsafe(app.state.node.begin_stop)

    for stop_signal in HANDLED_SIGNALS:
        signal.signal(stop_signal, stop)
    yield


async def serve(settings: Settings, listener: socket.socket) -> None:
    app = create_app(ending_streams_at_stop)
    server = uvicorn.Server(uvicorn_config(app))
    async with house_attached(app, settings):
        # When it ends, uvicorn raises the signal again. By default that would kill us with the store open.
        for stop_signal in HANDLED_SIGNALS:
            signal.signal(stop_signal, server.handle_exit)
        announce(listener, app.state.house)
        await server.serve([listener])
    log.info("stopped")
