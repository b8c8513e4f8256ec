"""`make bench`: the figures of docs/performance.md. Loopback only, and bounded in count and time."""

import argparse
import tempfile
from functools import partial
from pathlib import Path

import uvloop

from bench import liabilities, promotions, rounds, scale, statements


async def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m bench", description=__doc__)
    parser.add_argument(
        "parts",
        nargs="*",
        help="of sqlite, sealed, signed, postgresql, promotions, scale, statements, liabilities; "
        "by default all",
    )
    parser.add_argument("--rounds", type=int, default=6000, help="for each server in each row")
    parser.add_argument("--stored", type=int, default=20_000, help="rounds in the store of `scale`")
    parser.add_argument(
        "--filled", type=Path, help="a folder from `python -m bench.fill`, in place of --stored"
    )
    parser.add_argument("--players", type=int, default=10_000, help="in the tree of `liabilities`")
    parser.add_argument(
        "--currencies", type=int, default=1, choices=range(1, 10), help="that each of them has"
    )
    options = parser.parse_args()
    parts = {
        "sqlite": rounds.on_sqlite,
        "sealed": partial(rounds.cost_and_size, kind="sealed"),
        "signed": partial(rounds.cost_and_size, kind="signed"),
        "postgresql": rounds.on_postgresql,
        "promotions": promotions.with_promotions,
        "scale": partial(scale.at_scale, stored=options.stored, filled=options.filled),
        "statements": statements.short_and_long,
        "liabilities": partial(
            liabilities.daily_tree, players=options.players, currencies=options.currencies
        ),
    }
    if unknown := set(options.parts) - set(parts):
        parser.error(f"no such part: {', '.join(unknown)}")
    for part in options.parts or parts:
        with tempfile.TemporaryDirectory(prefix="cutcard-bench-") as folder:
            async for name, figure, detail in parts[part](Path(folder), options.rounds):
                print(f"{name:<56} {figure:>8}   {detail}", flush=True)


uvloop.run(main())
