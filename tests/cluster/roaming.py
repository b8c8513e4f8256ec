"""Callers that pick a node at random for each request, and faults to put in their way."""

import asyncio
import inspect
import json
import random
import time
from contextlib import asynccontextmanager, contextmanager

import httpx
import psutil

from tests.support.api import Api

PATIENCE_S = 180


class Roaming(httpx.AsyncClient):
    """Does as the API asks: after a 503 or no answer, it sends the same request again."""

    def __init__(self, nodes):
        super().__init__(timeout=30, verify=False)
        self.urls = [node.url for node in nodes]
        self.random = random.Random(3)
        self.repeats = 0

    async def request(self, method, path, **options):
        deadline = time.monotonic() + PATIENCE_S
        while time.monotonic() < deadline:
            try:
                reply = await super().request(method, self.random.choice(self.urls) + path, **options)
                if reply.status_code != 503:
                    return reply
            except httpx.TransportError:
                pass
            self.repeats += 1
            await asyncio.sleep(0.05)
        raise TimeoutError(f"no node answered {method} {path}")


def roaming_api(nodes):
    api = Api(nodes[0].url)
    api.http = Roaming(nodes)
    return api


async def eventually(condition, what):
    deadline = time.monotonic() + PATIENCE_S
    while True:
        result = condition()
        if result := (await result if inspect.isawaitable(result) else result):
            return result
        if time.monotonic() > deadline:
            raise TimeoutError(f"gave up waiting for {what}")
        await asyncio.sleep(0.05)


@contextmanager
def frozen(server):
    """The server's connections stay open, and it answers nothing."""
    parent = psutil.Process(server.process.pid)
    parent.suspend()
    members = parent.children(recursive=True)
    try:
        for member in members:
            member.suspend()
        yield
    finally:
        for member in [*members, parent]:
            member.resume()


def logged(node, event):
    lines = [json.loads(line) for line in node.log_path.read_text().split("\n")[:-1] if line.startswith("{")]
    return [line for line in lines if line["event"] == event]


class Live:
    def __init__(self, reply):
        self.reply = reply
        self._lines = reply.aiter_lines()

    async def next(self):
        """The next message's name and data, or None at the stream's end."""
        async with asyncio.timeout(PATIENCE_S):
            async for line in self._lines:
                if line.startswith("event: "):
                    return line.removeprefix("event: "), json.loads(
                        (await anext(self._lines))[len("data: ") :]
                    )
        return None

    async def next_update(self):
        while (message := await self.next())[0] != "update":
            pass
        return message[1]

    async def rest(self):
        return [message async for message in self._messages()]

    async def _messages(self):
        while message := await self.next():
            yield message


@asynccontextmanager
async def live(url, player):
    """A stream that has given its opening `resync`."""
    headers = {"Authorization": f"Bearer {player.key}"}
    async with (
        httpx.AsyncClient(timeout=PATIENCE_S, verify=False) as http,
        http.stream("GET", f"{url}/v1/live", headers=headers) as reply,
    ):
        assert reply.status_code == 200
        stream = Live(reply)
        assert await stream.next() == ("resync", {})
        yield stream
