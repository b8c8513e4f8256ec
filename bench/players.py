"""The load: players on keep-alive connections, with so little HTTP that they leave the server its CPU."""

import asyncio
import secrets
import time
from typing import Any, Protocol

import orjson

from cutcard_verify.protocol.encoding import hash_text


class Connection:
    def __init__(self, port: int, key: str = "") -> None:
        self.port = port
        self.key = key
        self.latencies: list[float] = []

    async def open(self) -> None:
        self._reader, self._writer = await asyncio.open_connection("127.0.0.1", self.port)

    def close(self) -> None:
        self._writer.close()

    async def post(self, path: str, body: dict[str, Any]) -> Any:
        content = orjson.dumps(body)
        head = (
            f"POST {path} HTTP/1.1\r\nHost: 127.0.0.1\r\nAuthorization: Bearer {self.key}\r\n"
            f"Content-Type: application/json\r\nContent-Length: {len(content)}\r\n\r\n"
        )
        started = time.perf_counter()
        self._writer.write(head.encode() + content)
        headers = await self._reader.readuntil(b"\r\n\r\n")
        reply = await self._reader.readexactly(int(headers.partition(b"content-length: ")[2].split()[0]))
        self.latencies.append(time.perf_counter() - started)
        if not headers.startswith(b"HTTP/1.1 200"):
            raise RuntimeError(f"{path} answered {reply!r}")
        return orjson.loads(reply)


class Player(Protocol):
    connection: Connection

    async def play_round(self, sealed: bool) -> None: ...


class CutcardPlayer:
    """Bets an Ante at `three-card`, and always plays."""

    def __init__(self, connection: Connection, deck_hash: str) -> None:
        self.connection = connection
        self._deck_hash = deck_hash

    async def play_round(self, sealed: bool) -> None:
        seed = secrets.token_hex(16)
        bet = {"deck_hash": self._deck_hash, "currency": "USDT", "bets": {"ante": "1"}}
        bet |= {"client_seed_hash": hash_text(seed)} if sealed else {"client_seed": seed}
        placed = await self.connection.post("/v1/tables/three-card/bets", bet)
        actions = f"/v1/rounds/{placed['id']}/actions"
        if sealed:
            await self.connection.post(actions, {"action": "deal", "client_seed": seed})
        settled = await self.connection.post(actions, {"action": "play"})
        self._deck_hash = settled["proof"]["receipt"]["statement"]["deck_hash"]


class FloorPlayer:
    def __init__(self, connection: Connection) -> None:
        self.connection = connection

    async def play_round(self, sealed: bool) -> None:
        for path in ("/signed", "/bare", "/signed") if sealed else ("/bare", "/signed"):
            await self.connection.post(path, {"action": "play"})
