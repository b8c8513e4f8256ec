"""A large store: the rate on it, and the time and memory of exporting, verifying and auditing all of it."""

import asyncio
import json
import os
import shutil
import subprocess
import time
from collections.abc import AsyncIterator
from pathlib import Path

import httpx
import psutil

from bench.fill import PLAYER_KEYS_FILE, fill
from bench.targets import Row, compare, cutcard
from tests.support.processes import COMMANDS, environment, run_command

_LONGEST_COMMAND_S = 3600


async def at_scale(folder: Path, rounds: int, stored: int, filled: Path | None) -> AsyncIterator[Row]:
    full = folder / "full"
    if filled:
        shutil.copytree(filled, full)
        run_command("cutcard", "migrate", cwd=full).check_returncode()
    else:
        await fill(full, stored)
    keys = json.loads((full / PLAYER_KEYS_FILE).read_text())
    async with cutcard(folder / "empty") as (empty, _), cutcard(full) as (large, api):
        while (await api.get("/v1/promotions/status"))["events_behind"]:
            await asyncio.sleep(1)
        os.sync()
        few, many = await compare([empty, large], rounds)
        detail = f"{many.rate:.0f} over {few.rate:.0f} rounds/s"
        yield "Rate on the filled store, over empty", f"{many.rate / few.rate:.2f}", detail
        started = time.perf_counter()
        stored = await _export(api.url, keys, full / "export.jsonl")
        seconds = time.perf_counter() - started
        yield _cost("The node, after counting and exporting", peak_mb(large.pids["server"]), seconds, stored)
    verify = ("cutcard-verify", "--key", "keys/house.pem", "export.jsonl")
    yield _cost("Verifying the export, all processes", *measure_command(full, *verify), stored)
    yield _cost("Auditing", *measure_command(full, "cutcard", "audit"), stored)


def _cost(name: str, megabytes: float, seconds: float, stored: int) -> Row:
    return (
        f"{name}: peak memory",
        f"{megabytes:.0f} MB",
        f"{stored:,} rounds, {10**6 * seconds / stored:.0f} µs each",
    )


async def _export(url: str, keys: list[str], path: Path) -> int:
    lines = 0
    async with httpx.AsyncClient(timeout=60) as http:
        with path.open("wb") as file:
            for key in keys:
                async with http.stream(
                    "GET", f"{url}/v1/proofs", headers={"Authorization": f"Bearer {key}"}
                ) as reply:
                    async for piece in reply.raise_for_status().aiter_bytes():
                        lines += piece.count(b"\n")
                        file.write(piece)
    return lines


def peak_mb(pid: int) -> float:
    """The most that the process has ever held, as Linux reports it."""
    return int(Path(f"/proc/{pid}/status").read_text().partition("VmHWM:")[2].split()[0]) * 1024 / 10**6


def measure_command(folder: Path, command: str, *arguments: str) -> tuple[float, float]:
    started, peaks = time.perf_counter(), {}
    process = psutil.Popen(
        [COMMANDS / command, *arguments], cwd=folder, env=environment(), stdout=subprocess.DEVNULL
    )
    while process.poll() is None and time.perf_counter() - started < _LONGEST_COMMAND_S:
        try:
            peaks |= {each.pid: peak_mb(each.pid) for each in [process, *process.children(recursive=True)]}
        except (psutil.Error, OSError, IndexError):
            continue  # One of them has just ended.
        time.sleep(0.1)
    if process.poll() != 0:
        process.kill()
        raise RuntimeError(f"{command} failed on the filled store")
    return sum(peaks.values()), time.perf_counter() - started
