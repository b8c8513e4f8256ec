"""Times the requests of each page of the back office on a large store, and bets while they run.

python -m bench.office [--copies 500] [--folder FOLDER]
"""

import argparse
import asyncio
import gc
import os
import statistics
import tempfile
import time
from contextlib import redirect_stderr
from itertools import cycle
from pathlib import Path

import uvloop

from bench import sample_year
from bench.multiply import multiply
from bench.office_pages import Pages, downloads, office_pages
from bench.targets import Tally, Target, cutcard
from cutcard.books.counting import keep_books
from cutcard.store.connect import open_sqlite
from cutcard.store.house_totals import sum_stored_totals
from tests.support.api import Api
from tests.support.processes import run_command

_REPEATS = 5
_MOST_LISTED = 14
_BROWSER_CONNECTIONS = 6
_SPELLS = 4
_PAUSE_BETWEEN_PAGES_S = 1.0
_READY_FILE = "ready"


async def build(folder: Path, copies: int) -> None:
    started = time.perf_counter()
    folder.mkdir(parents=True, exist_ok=True)
    with (folder / "sample.log").open("w") as log, redirect_stderr(log):
        await sample_year.play_year(folder)
    print(f"Played the sample year in {time.perf_counter() - started:.0f} s.", flush=True)
    started = time.perf_counter()
    multiply(folder / "data/cutcard.sqlite3", copies)
    print(f"Made {copies} copies in {time.perf_counter() - started:.0f} s.", flush=True)
    # As a node opens it, so that it checkpoints.
    async with open_sqlite(folder / "data", create=True) as store:
        started = time.perf_counter()
        async with store.transaction() as transaction:
            await sum_stored_totals(transaction)
        while await keep_books(store):
            pass
        print(
            f"Counted the totals, as after an upgrade, in {time.perf_counter() - started:.0f} s.", flush=True
        )
    (folder / _READY_FILE).touch()


async def measure(folder: Path, rate: float, rounds: int) -> None:
    # Or else the node would build the day's tree in the middle of the timings.
    run_command("cutcard", "roots", "publish", cwd=folder).check_returncode()
    os.sync()
    async with open_sqlite(folder / "data", create=False) as store:
        for table in ("players", "rounds", "ledger", "events", "deposits", "withdrawals", "profit_days"):
            print(f"{await store.value(f'SELECT COUNT(*) FROM {table}'):>12,} rows of {table}")
        pages = await office_pages(store)
    async with cutcard(folder) as (node, api):
        gc.freeze()
        print(f"\n{'median':>7} {'worst':>7}   ms of {_REPEATS} tries; a page sends six requests at once")
        for name, paths in pages.items():
            await _time(api, name, paths)
            for path in paths[:_MOST_LISTED] if len(paths) > 1 else ():
                await _time(api, f"    {path}", [path])
        await _bets_beside(node, api, pages, rate, rounds)
        print("\nDownloads, once each:")
        for path in downloads():
            print(f"{await _load(api, [path]):7.0f} ms   {path}", flush=True)


async def _time(api: Api, name: str, paths: list[str]) -> None:
    times = [await _load(api, paths) for _ in range(_REPEATS)]
    print(f"{statistics.median(times):7.0f} {max(times):7.0f}   {name}", flush=True)


async def _load(api: Api, paths: list[str]) -> float:
    """In milliseconds. The replies are not parsed, which would hold up this process's players."""
    started, headers = time.perf_counter(), {"Authorization": f"Bearer {api.key}"}
    remaining = iter(paths)

    async def fetch() -> None:
        for path in remaining:
            reply = await api.http.get(f"/v1/{path}", headers=headers)
            if reply.status_code != 200:
                raise RuntimeError(f"{reply.url} answered {reply.text}")

    await asyncio.gather(*(fetch() for _ in range(_BROWSER_CONNECTIONS)))
    return 1000 * (time.perf_counter() - started)


async def _bets_beside(node: Target, api: Api, pages: Pages, rate: float, rounds: int) -> None:
    names, loads = cycle(pages), []

    async def browse() -> None:
        for name in names:
            loads.append((await _load(api, pages[name]), name))
            await asyncio.sleep(_PAUSE_BETWEEN_PAGES_S)

    alone, beside = Tally(), Tally()
    await node.play(Tally(), 2 * len(node.players), rate)
    for _ in range(_SPELLS):
        await node.play(alone, rounds // _SPELLS, rate)
        async with asyncio.TaskGroup() as group:
            browsing = group.create_task(browse())
            await node.play(beside, rounds // _SPELLS, rate)
            browsing.cancel()
    print(f"\nA bet's requests, at {rate:.0f} rounds/s:")
    for name, tally in (("alone", alone), (f"beside {len(loads)} pages", beside)):
        median, worst = 1000 * statistics.median(tally.latencies), 1000 * max(tally.latencies)
        print(f"    {name}: median {median:.1f} ms, p99 {tally.p99_ms:.1f} ms, worst {worst:.0f} ms")
    print("The slowest of those pages: {:.0f} ms, {}".format(*max(loads)))


async def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m bench.office", description=__doc__)
    parser.add_argument("--copies", type=int, default=10, help="each is 2,000 rounds and 20 players")
    parser.add_argument("--folder", type=Path, help="keeps the store here, or uses the one that is here")
    parser.add_argument("--rate", type=float, default=100, help="rounds a second beside the pages")
    parser.add_argument("--rounds", type=int, default=4000, help="with the pages, and as many without")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory(prefix="cutcard-bench-") as temporary:
        folder = (options.folder or Path(temporary)).resolve()
        if not (folder / _READY_FILE).exists():
            if folder.exists() and any(folder.iterdir()):
                parser.error("--folder: give an empty folder, or one that this benchmark has filled.")
            await build(folder, options.copies)
        await measure(folder, options.rate, options.rounds)


if __name__ == "__main__":
    uvloop.run(main())
