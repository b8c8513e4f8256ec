"""The servers under load, and what one spell of load costs them."""

import asyncio
import gc
import random
import subprocess
import sys
import time
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator, Sequence
from contextlib import asynccontextmanager, contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path

import psutil

from bench.players import Connection, CutcardPlayer, FloorPlayer, Kind, Player, SigningCutcardPlayer
from tests.support.api import Api
from tests.support.processes import Node, free_port, kill_tree, wait_until
from tests.support.signing import signing_player

PLAYERS = 64
_FUNDS = {"USDT": "100000000"}
_LONGEST_SPELL_S = 120
Row = tuple[str, str, str]
"""What was measured, the figure, and the numbers behind it."""


def cpu_seconds(pid: int) -> float:
    """Of a process and its children, the ended ones too."""
    total = 0.0
    for process in [psutil.Process(pid), *psutil.Process(pid).children(recursive=True)]:
        with suppress(psutil.NoSuchProcess):
            total += sum(process.cpu_times()[:4])
    return total


@dataclass
class Tally:
    rounds: int = 0
    seconds: float = 0
    cpu: dict[str, float] = field(default_factory=dict)
    latencies: list[float] = field(default_factory=list)
    server_cpu_so_far: float = 0

    @property
    def rate(self) -> float:
        return self.rounds / self.seconds

    def cpu_ms(self, name: str = "server") -> float:
        return 1000 * self.cpu[name] / self.rounds

    @property
    def p99_ms(self) -> float:
        return 1000 * sorted(self.latencies)[len(self.latencies) * 99 // 100]


@dataclass
class Target:
    players: Sequence[Player]
    pids: dict[str, int]
    drain: Callable[[], Awaitable[None]] | None = None
    """Waits for the work that the rounds leave behind, which is timed with them."""

    async def play(self, tally: Tally, rounds: int, rate: float | None = None) -> None:
        """Flat out, or with rounds that begin at random moments, `rate` a second on average."""
        for player in self.players:
            await player.connection.open()
        before = {name: cpu_seconds(pid) for name, pid in self.pids.items()}
        # What the server did between its spells, such as counting the last one's rounds, is its cost too.
        before["server"] = tally.server_cpu_so_far or before["server"]
        started = time.perf_counter()
        async with asyncio.timeout(_LONGEST_SPELL_S):
            await (self._flat_out(rounds) if rate is None else self._paced(rounds, rate))
            if self.drain:
                await self.drain()
        tally.seconds += time.perf_counter() - started
        tally.rounds += rounds
        for name, pid in self.pids.items():
            tally.cpu[name] = tally.cpu.get(name, 0) + cpu_seconds(pid) - before[name]
        tally.server_cpu_so_far = cpu_seconds(self.pids["server"])
        for player in self.players:
            tally.latencies += player.connection.latencies
            player.connection.latencies.clear()
            player.connection.close()

    async def _flat_out(self, rounds: int) -> None:
        remaining = iter(range(rounds))

        async def keep_playing(player: Player) -> None:
            for _ in remaining:
                await player.play_round()

        await asyncio.gather(*map(keep_playing, self.players))

    async def _paced(self, rounds: int, rate: float) -> None:
        idle: asyncio.Queue[Player] = asyncio.Queue()
        for player in self.players:
            idle.put_nowait(player)

        async def play_one() -> None:
            player = await idle.get()
            await player.play_round()
            idle.put_nowait(player)

        chance, due = random.Random(rounds), time.perf_counter()
        async with asyncio.TaskGroup() as playing:
            for _ in range(rounds):
                due += chance.expovariate(rate)
                await asyncio.sleep(due - time.perf_counter())
                playing.create_task(play_one())


@contextmanager
def helper_server(module: str) -> Iterator[tuple[int, int]]:
    """Its port and its process id."""
    port = free_port()
    process = subprocess.Popen([sys.executable, "-m", module, str(port)])
    try:
        wait_until(lambda: psutil.Process(process.pid).net_connections("tcp"), module)
        yield port, process.pid
    finally:
        kill_tree(process)


@asynccontextmanager
async def floor(kind: Kind = "cut") -> AsyncIterator[Target]:
    with helper_server("bench.floor") as (port, pid):
        yield Target([FloorPlayer(Connection(port), kind) for _ in range(PLAYERS)], {"server": pid})


@asynccontextmanager
async def cutcard(folder: Path, kind: Kind = "cut", **settings: object) -> AsyncIterator[tuple[Target, Api]]:
    folder.mkdir(exist_ok=True)
    node = Node(folder, **settings)
    try:
        async with Api(node.start().url) as api:
            players = [await _seated_player(api, node.port, kind) for _ in range(PLAYERS)]
            yield Target(players, {"server": node.process.pid}), api
    finally:
        node.stop()
        node.log_path.unlink()


async def _seated_player(api: Api, port: int, kind: Kind) -> Player:
    if kind == "signed":
        signer = await signing_player(api, _FUNDS)
        commitment = (await signer.seat())["commitment"]["statement"]
        return SigningCutcardPlayer(Connection(port, signer.key), commitment, signer.secrets.play.key)
    player = await api.new_player(_FUNDS)
    return CutcardPlayer(Connection(port, player.key), await player.deck_hash(), sealed=kind == "sealed")


async def compare(targets: Sequence[Target], rounds: int, rate: float | None = None) -> list[Tally]:
    """Takes turns in short spells, so that a machine whose speed drifts treats every target alike."""
    # A full collection would pause these players for a tenth of a second, and count against the server.
    gc.freeze()
    spells = 4
    tallies = [Tally() for _ in targets]
    for target in targets:
        await target.play(Tally(), 4 * PLAYERS)
    for _ in range(spells):
        for target, tally in zip(targets, tallies, strict=True):
            await target.play(tally, rounds // spells, rate)
    return tallies
