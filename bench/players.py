"""The load: players on keep-alive connections, with so little HTTP that they leave the server its CPU."""

import asyncio
import secrets
import time
from typing import Any, Literal, Protocol

import orjson

from cutcard.client.secrets import PlayerKey
from cutcard_verify.protocol.encoding import Json, digest, hash_text
from cutcard_verify.protocol.statements import BET, DECISION

Kind = Literal["cut", "sealed", "signed"]
_FLOOR_REQUESTS = {
    "cut": ("/bare", "/signed"),
    "sealed": ("/signed", "/bare", "/signed"),
    "signed": ("/checked-and-signed", "/bare", "/checked-and-signed"),
}
_BETS = "/v1/tables/three-card/bets"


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

    async def play_round(self) -> None: ...


class CutcardPlayer:
    """Bets an Ante at `three-card`, and always plays."""

    def __init__(self, connection: Connection, deck_hash: str, sealed: bool = False) -> None:
        self.connection = connection
        self._deck_hash = deck_hash
        self._sealed = sealed

    async def play_round(self) -> None:
        seed = secrets.token_hex(16)
        bet = {"deck_hash": self._deck_hash, "currency": "USDT", "bets": {"ante": "1"}}
        bet |= {"client_seed_hash": hash_text(seed)} if self._sealed else {"client_seed": seed}
        placed = await self.connection.post(_BETS, bet)
        actions = f"/v1/rounds/{placed['id']}/actions"
        if self._sealed:
            await self.connection.post(actions, {"action": "deal", "client_seed": seed})
        settled = await self.connection.post(actions, {"action": "play"})
        self._deck_hash = settled["proof"]["receipt"]["statement"]["deck_hash"]


class SigningCutcardPlayer:
    """The same, signing each bet and each decision."""

    def __init__(self, connection: Connection, commitment: Json, key: PlayerKey) -> None:
        self.connection = connection
        self._commitment = commitment
        self._key = key

    async def play_round(self) -> None:
        seed, nonce = secrets.token_hex(32), secrets.token_hex(16)
        terms = {"currency": "USDT", "bets": {"ante": "1"}, "client_seed_hash": hash_text(seed)}
        bet = {"type": BET, "commitment": digest(self._commitment), **terms, "reserved": "1", "nonce": nonce}
        body = {"deck_hash": self._commitment["deck_hash"], **terms, "signed": self._key.sign(bet)}
        actions = f"/v1/rounds/{(await self.connection.post(_BETS, body))['id']}/actions"
        dealt = await self.connection.post(actions, {"action": "deal", "client_seed": seed})
        decision = {
            "type": DECISION,
            "acceptance": digest(dealt["acceptance"]["statement"]),
            "dealt": " ".join(dealt["cards"]["player"]),
            "decision": "play",
            "amount": None,
        }
        settled = await self.connection.post(actions, {"action": "play", "signed": self._key.sign(decision)})
        self._commitment = settled["proof"]["receipt"]["statement"]


class FloorPlayer:
    def __init__(self, connection: Connection, kind: Kind) -> None:
        self.connection = connection
        self._kind = kind

    async def play_round(self) -> None:
        for path in _FLOOR_REQUESTS[self._kind]:
            await self.connection.post(path, {"action": "play"})
