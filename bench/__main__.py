"""`make bench`: every figure of docs/performance.md. Loopback only, and bounded in count and time."""

import argparse
import tempfile
from pathlib import Path

import uvloop

from bench import rounds

PARTS = {"sqlite": rounds.on_sqlite, "sealed": rounds.sealed, "postgresql": rounds.on_postgresql}


async def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m bench", description=__doc__)
    parser.add_argument("parts", nargs="*", help=f"of {', '.join(PARTS)}; by default all")
    parser.add_argument("--rounds", type=int, default=6000, help="for each server in each row")
    options = parser.parse_args()
    for part in options.parts or PARTS:
        with tempfile.TemporaryDirectory(prefix="cutcard-bench-") as folder:
            async for name, figure, detail in PARTS[part](Path(folder), options.rounds):
                print(f"{name:<56} {figure:>8}   {detail}", flush=True)


uvloop.run(main())
