"""What a round costs, against the floor."""

import asyncio
import sqlite3
from collections.abc import AsyncIterator
from contextlib import closing
from pathlib import Path

import psutil

from bench.players import Kind
from bench.targets import Row, Tally, compare, cutcard, floor
from tests.support.api import Api
from tests.support.processes import Postgres, Redis


def _against_floor(name: str, bare: Tally, ours: Tally) -> Row:
    others = "".join(f", {other} {ours.cpu_ms(other):.2f} ms" for other in ours.cpu if other != "server")
    detail = f"{bare.cpu_ms():.2f} ms over {ours.cpu_ms():.2f} ms{others}; {ours.rate:.0f} rounds/s"
    return f"{name}: floor's CPU over ours", f"{bare.cpu_ms() / ours.cpu_ms():.2f}", detail


async def on_sqlite(folder: Path, rounds: int) -> AsyncIterator[Row]:
    async with floor() as bare, cutcard(folder) as (ours, _):
        peak = await compare([bare, ours], rounds)
        yield _against_floor("Cut rounds, SQLite", *peak)
        rate = peak[1].rate / 2
        psutil.cpu_times_percent()
        slow, our = await compare([bare, ours], rounds, rate=rate)
        # On a virtual machine, the host's pauses can be longer than anything that either server does.
        stolen = psutil.cpu_times_percent().steal
        detail = (
            f"{our.p99_ms:.1f} ms over {slow.p99_ms:.1f} ms a request, at {rate:.0f} rounds/s; "
            f"the host took {stolen}% of the CPU"
        )
        yield "p99 latency over the floor's", f"{our.p99_ms / slow.p99_ms:.1f}", detail


async def cost_and_size(folder: Path, rounds: int, kind: Kind) -> AsyncIterator[Row]:
    async with floor(kind) as bare, cutcard(folder, kind) as (ours, api):
        # With no rate, no round would get its `round.counted`.
        await api.post("/v1/rates", {"rates": {"USDT": "0.9998"}})
        yield _against_floor(f"{kind.title()} rounds, SQLite", *await compare([bare, ours], rounds))
        yield (
            f"A stored {kind} round, SQLite",
            await _round_size(api, folder),
            "the file's size over its rounds",
        )
        correction = {"currency": "USDT", "wrong": "0.9998", "rate": "1.0002", "reason": "Bench"}
        await api.post("/v1/rates/corrections", correction)
        yield "The same, once its rate is corrected", await _round_size(api, folder), ""


async def _round_size(api: Api, folder: Path) -> str:
    while (await api.get("/v1/promotions/status"))["events_behind"]:
        await asyncio.sleep(0.1)
    await api.events()  # Gives each its place in the feed, which is stored too.
    with closing(sqlite3.connect(folder / "data/cutcard.sqlite3")) as store:
        ((size,),) = store.execute(
            "SELECT page_count * page_size / (SELECT COUNT(*) FROM rounds) "
            "FROM pragma_page_count, pragma_page_size"
        )
    return f"{size} B"


async def on_postgresql(folder: Path, rounds: int) -> AsyncIterator[Row]:
    database, redis = Postgres(synced=True), Redis()
    try:
        settings = {"database_url": database.new_database(), "redis_url": redis.url}
        async with (
            floor() as bare,
            cutcard(folder, **settings) as (ours, _),
            cutcard(folder, rate_limit="100000/second", **settings) as (limited, _),
        ):
            for target in (ours, limited):
                target.pids |= {"PostgreSQL": database.process.pid, "Redis": redis.process.pid}
            tallies = await compare([bare, ours, limited], rounds)
            yield _against_floor("Cut rounds, PostgreSQL with Redis", tallies[0], tallies[1])
            yield _against_floor("The same, counting a rate limit", tallies[0], tallies[2])
    finally:
        redis.kill()
        database.remove()
