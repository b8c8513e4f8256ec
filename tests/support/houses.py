"""A house inside the test's own process, so that the test can set its clock and stack its decks."""

import asyncio
import secrets
import socket
from contextlib import asynccontextmanager

import uvicorn

from cutcard.audit.run import audit
from cutcard.dealer.decks import Deck
from cutcard.http.app import create_app
from cutcard_verify.protocol.encoding import parse_time
from tests.support.api import Api


class Clock:
    """Stands still until it is moved."""

    def __init__(self, time="2026-03-04T12:00:00.000Z"):
        self.now = parse_time(time)

    def __call__(self):
        return self.now

    def advance(self, milliseconds):
        self.now += milliseconds


@asynccontextmanager
async def serving(house, **uvicorn_options):
    """The real app under uvicorn on loopback. No background work runs: a test calls its steps."""
    app = create_app()
    app.state.house = house
    config = uvicorn.Config(
        app, log_config=None, access_log=False, lifespan="off", timeout_graceful_shutdown=2, **uvicorn_options
    )
    config.load()
    server = uvicorn.Server(config)
    server.lifespan = config.lifespan_class(config)
    listener = socket.create_server(("127.0.0.1", 0))
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    await server.startup([listener])
    try:
        async with Api(f"http://127.0.0.1:{listener.getsockname()[1]}") as api:
            yield api
    finally:
        await _stop(server, listener)


async def _stop(server, listener):
    """uvicorn's own way sleeps for a tenth of a second, which is as long as most tests take."""
    if server.server_state.tasks:
        await server.shutdown([listener])
        return
    for accepting in server.servers:
        accepting.close()
    for connection in list(server.server_state.connections):
        connection.transport.abort()
    await asyncio.sleep(0)


async def audit_findings(house):
    findings = []
    await audit(house.store, house.keys, findings.append)
    return findings


def stacked_deck(all_cards, top, client_seed):
    """A deck that deals the cards `top` first when it is cut with `client_seed`."""
    rest = list(all_cards)
    for card in top:
        rest.remove(card)
    salt = secrets.token_hex(32)
    dealing_order = Deck(salt, " ".join(map(str, range(len(all_cards))))).cut(client_seed)
    by_position = dict(zip(map(int, dealing_order), top + rest, strict=True))
    return Deck(salt, " ".join(by_position[position] for position in range(len(all_cards))))
