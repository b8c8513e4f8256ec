"""What a signed statement costs for a short ledger and for a long one, and the long one's evidence."""

import statistics
import time
from collections.abc import AsyncIterator
from pathlib import Path

from bench.scale import peak_mb
from bench.targets import Row, cpu_seconds
from cutcard.base.settings import Settings
from cutcard.house.house import House
from cutcard.house.opening import open_house
from cutcard.ledger.entries import Origin
from cutcard.ledger.wallet import open_wallet
from cutcard.players.signup import create_player
from cutcard_verify.protocol.encoding import COIN
from tests.support.api import Api, ok
from tests.support.processes import Node

_SHORT, _LONG = 100, 100_000
_ENTRIES_AT_ONCE = 100
_TURNS = 10


async def short_and_long(folder: Path, requests: int) -> AsyncIterator[Row]:
    async with open_house(Settings(data_dir=folder / "data", keys_dir=folder / "keys")) as house:
        keys = {entries: await _player_with(house, entries) for entries in (_SHORT, _LONG)}
    node = Node(folder, statement_rate_limit="off", rate_limit="off").start()
    try:
        async with Api(node.url) as api:
            for row in await _statements(api, node.process.pid, keys, max(1, requests // _TURNS // 4)):
                yield row
            yield await _evidence(api, node.process.pid, keys[_LONG])
    finally:
        node.kill()


async def _player_with(house: House, entries: int) -> str:
    """Gives the player's API key."""
    created = await create_player(house, None, None, None)
    player = created["id"]
    for first in range(0, entries, _ENTRIES_AT_ONCE):
        async with house.transaction(player) as transaction:
            wallet = await open_wallet(transaction, player, "USDT")
            for attempt in range(first, first + _ENTRIES_AT_ONCE):
                wallet.credit(Origin("grant", player, house.clock(), attempt=attempt), COIN, "demo")
    return str(created["api_key"])


async def _statements(api: Api, pid: int, keys: dict[int, str], each_turn: int) -> list[Row]:
    """The two players take turns, so that a machine whose speed drifts treats them alike."""
    waits, cpu = {entries: [] for entries in keys}, dict.fromkeys(keys, 0.0)
    for _ in range(_TURNS):
        for entries, key in keys.items():
            cpu_before = cpu_seconds(pid)
            for _ in range(each_turn):
                started = time.perf_counter()
                reply = await api.http.get("/v1/statement", headers={"Authorization": f"Bearer {key}"})
                waits[entries].append(time.perf_counter() - started)
                if ok(reply)["statement"]["statement"]["number"] != entries:
                    raise RuntimeError("the statement is not of the whole ledger")
            cpu[entries] += (cpu_seconds(pid) - cpu_before) / (_TURNS * each_turn)
    medians = {entries: statistics.median(seconds) for entries, seconds in waits.items()}
    return [_ratio("CPU", cpu), _ratio("median wait", medians)]


def _ratio(what: str, seconds: dict[int, float]) -> Row:
    return (
        f"A statement's {what}, {_LONG:,} entries over {_SHORT}",
        f"{seconds[_LONG] / seconds[_SHORT]:.2f}",
        f"{1000 * seconds[_LONG]:.2f} over {1000 * seconds[_SHORT]:.2f} ms",
    )


async def _evidence(api: Api, pid: int, key: str) -> Row:
    started, before, size = time.perf_counter(), peak_mb(pid), 0
    async with api.http.stream("GET", "/v1/evidence", headers={"Authorization": f"Bearer {key}"}) as reply:
        async for piece in reply.raise_for_status().aiter_bytes():
            size += len(piece)
    seconds = time.perf_counter() - started
    detail = f"{size // _LONG} bytes an entry; the node's peak memory rose by {peak_mb(pid) - before:.0f} MB"
    return f"Evidence of {_LONG:,} entries", f"{seconds:.1f} s", detail
