"""The system's own Firefox, driven over WebDriver BiDi. Playwright sends commands that ESR lacks."""

import asyncio
import json
import re
from contextlib import asynccontextmanager
from itertools import count

import aiohttp

PATIENCE_S = 60
# The house has a loopback address, so Firefox need look up no name, its maker's included.
OFFLINE = 'user_pref("network.dns.disabled", true);\nuser_pref("network.proxy.type", 0);\n'
FIND = """async (selector) => {
    while (!document.querySelector(selector)) await new Promise((resolve) => setTimeout(resolve, 50));
    return document.querySelector(selector);
}"""


class FirefoxPage:
    """`evaluate` and `set_viewport_size` are called as Playwright's are, so both are measured alike."""

    def __init__(self, socket):
        self.errors = []
        self._socket = socket
        self._numbers = count()
        self._context = None

    async def open(self):
        await self._send("session.new", capabilities={})
        await self._send("session.subscribe", events=["log.entryAdded"])
        self._context = (await self._send("browsingContext.create", type="tab"))["context"]

    async def goto(self, url):
        await self._send("browsingContext.navigate", context=self._context, url=url, wait="complete")

    async def set_viewport_size(self, size):
        await self._send("browsingContext.setViewport", context=self._context, viewport=size)

    async def evaluate(self, function):
        outcome = await self._run(f"Promise.resolve(({function})()).then(JSON.stringify)")
        return json.loads(outcome["value"])

    async def find(self, selector):
        """Waits until there is such an element."""
        return await self._run(f"({FIND})({json.dumps(selector)})")

    async def click(self, selector):
        origin = {"type": "element", "element": await self.find(selector)}
        await self._act(
            "pointer",
            {"type": "pointerMove", "x": 0, "y": 0, "origin": origin},
            {"type": "pointerDown", "button": 0},
            {"type": "pointerUp", "button": 0},
        )

    async def press(self, selector, key):
        await self._run(f"({FIND})({json.dumps(selector)}).then((found) => found.focus())")
        await self._act("key", {"type": "keyDown", "value": key}, {"type": "keyUp", "value": key})

    async def _act(self, device, *actions):
        source = {"type": device, "id": device, "actions": actions}
        await self._send("input.performActions", context=self._context, actions=[source])

    async def _run(self, expression):
        target = {"context": self._context}
        outcome = await self._send("script.evaluate", expression=expression, target=target, awaitPromise=True)
        assert outcome["type"] == "success", outcome
        return outcome["result"]

    async def _send(self, method, **params):
        await self._socket.send_json({"id": next(self._numbers), "method": method, "params": params})
        while (message := await self._socket.receive_json(timeout=PATIENCE_S))["type"] == "event":
            if message["params"]["level"] == "error":
                self.errors.append(message["params"]["text"])
        assert message["type"] == "success", message
        return message["result"]


async def _address_of(process):
    async with asyncio.timeout(PATIENCE_S):
        async for line in process.stderr:
            if found := re.search(r"ws://\S+", line.decode()):
                return found[0]
    raise AssertionError("Firefox ended before it listened")


@asynccontextmanager
async def open_firefox(program, profile):
    profile.mkdir()
    (profile / "user.js").write_text(OFFLINE, encoding="utf-8")
    options = ["--headless", "--profile", profile, "--remote-debugging-port", "0"]
    process = await asyncio.create_subprocess_exec(program, *options, stderr=asyncio.subprocess.PIPE)
    try:
        address = await _address_of(process)
        async with aiohttp.ClientSession() as http, http.ws_connect(f"{address}/session") as socket:
            page = FirefoxPage(socket)
            await page.open()
            yield page
    finally:
        process.terminate()
        await process.communicate()
