"""The daily tree: the time and memory of a build at two sizes, and what bets feel of one."""

import asyncio
import gc
import os
import random
import shutil
import time
from collections.abc import AsyncIterator
from pathlib import Path

from bench.scale import measure_command, peak_mb
from bench.targets import Row, Tally, cutcard
from cutcard.base.clock import END_OF_TIME_MS
from cutcard.base.identifiers import new_id
from cutcard.base.money import CURRENCIES, SMALLEST_UNIT
from cutcard.base.settings import Settings
from cutcard.house.opening import open_house
from cutcard.ledger.entries import Origin
from cutcard.ledger.wallet import open_wallet
from cutcard.players.signup import insert_player
from cutcard.store.connect import open_sqlite

_PLAYERS_AT_ONCE = 1000
_ROUNDS_A_SECOND = 100
_ROUNDS_IN_SPELL = 100
_LONGEST_BUILD_S = 900


async def daily_tree(folder: Path, rounds: int, players: int, currencies: int) -> AsyncIterator[Row]:
    filled, there = folder / "filled", 0
    for size in (players // 4, players):
        await _add_players(filled, size - there, currencies)
        there = size
        copy = shutil.copytree(filled, folder / f"copy-{size}")
        os.sync()
        megabytes, seconds = measure_command(copy, "cutcard", "roots", "publish")
        detail = (
            f"{megabytes:.0f} MB in all processes; {10**6 * seconds / size:.0f} µs a player, with the start"
        )
        yield f"Building the tree for {size:,} players", f"{seconds:.1f} s", detail
        shutil.rmtree(copy)
    async for row in _bets_during_a_build(filled, rounds // 4):
        yield row


async def _add_players(folder: Path, count: int, currencies: int) -> None:
    """Through the ledger, but with no events for their money, which a node would have to count first."""
    async with open_house(Settings(data_dir=folder / "data", keys_dir=folder / "keys")) as house:
        for start in range(0, count, _PLAYERS_AT_ONCE):
            async with house.transaction(exclusive=True) as transaction:
                for _ in range(min(_PLAYERS_AT_ONCE, count - start)):
                    player, now = new_id("ply"), house.clock()
                    insert_player(transaction, player, None, None, None, now)
                    for currency in CURRENCIES[:currencies]:
                        amount = (
                            random.randrange(1, 10**21 // SMALLEST_UNIT[currency]) * SMALLEST_UNIT[currency]
                        )
                        wallet = await open_wallet(transaction, player, currency)
                        wallet.credit(Origin("grant", player, now), amount, "demo")
                    transaction.loaded.clear()


async def _bets_during_a_build(folder: Path, rounds_before: int) -> AsyncIterator[Row]:
    """The node's own worker builds, once the lease that holds it back is given up."""
    async with open_sqlite(folder / "data", create=False) as store:
        async with store.transaction() as transaction:
            epoch = await transaction.value("SELECT epoch FROM house")
            transaction.insert(
                "liability_build", only_row=1, tree=0, epoch=epoch, leased_until=END_OF_TIME_MS
            )
        async with cutcard(folder) as (node, api), asyncio.timeout(_LONGEST_BUILD_S):
            while (await api.get("/v1/promotions/status"))["events_behind"]:
                await asyncio.sleep(1)
            gc.freeze()
            before, during = Tally(), Tally()
            await node.play(Tally(), 2 * _ROUNDS_IN_SPELL, _ROUNDS_A_SECOND)
            await node.play(before, rounds_before, _ROUNDS_A_SECOND)
            megabytes = peak_mb(node.pids["server"])
            async with store.transaction() as transaction:
                transaction.write("UPDATE liability_build SET leased_until = 0")
            while not await store.value("SELECT tree FROM liability_build"):
                await asyncio.sleep(0.02)
            started = time.perf_counter()
            while not await store.row("SELECT 1 FROM liability_roots"):
                await node.play(during, _ROUNDS_IN_SPELL, _ROUNDS_A_SECOND)
            seconds = time.perf_counter() - started
            detail = f"the node's peak memory grew by {peak_mb(node.pids['server']) - megabytes:.0f} MB"
    yield f"A node's build, at {_ROUNDS_A_SECOND} rounds/s", f"{seconds:.1f} s", detail
    detail = (
        f"{during.p99_ms:.1f} over {before.p99_ms:.1f} ms; "
        f"slowest {1000 * max(during.latencies):.0f} and {1000 * max(before.latencies):.0f} ms"
    )
    yield "p99 latency during the build, over before it", f"{during.p99_ms / before.p99_ms:.2f}", detail
