"""Keeps each player's totals exactly once, however often an event arrives and whenever the program dies.

An event's id, its effect and the reader's cursor are written in one transaction, so all three happen or
none does. Sums do not depend on order, so a reversal may even arrive before its round.

    python totals.py totals.sqlite3      prints the totals
"""

import json
import sqlite3
import sys
from collections.abc import Iterable
from decimal import Decimal, Inexact, localcontext
from typing import Any

SIGNS = {"round.settled": 1, "round.expired": 1, "round.reversed": -1}
"""A voided round gave every stake back, so it adds nothing."""
FIGURES = ("staked", "returned", "counted", "theoretical_win")
# Amounts are text, since SQLite's own arithmetic would turn them into floats.
_SCHEMA = """
CREATE TABLE IF NOT EXISTS seen (event TEXT PRIMARY KEY) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS progress (only_row INTEGER PRIMARY KEY, cursor TEXT NOT NULL);
CREATE TABLE IF NOT EXISTS totals (
    player TEXT, currency TEXT, figure TEXT, amount TEXT NOT NULL, PRIMARY KEY (player, currency, figure)
);
"""


class Totals:
    def __init__(self, path: str) -> None:
        self._database = sqlite3.connect(path, timeout=30, isolation_level=None, check_same_thread=False)
        self._database.executescript(_SCHEMA)

    def cursor(self) -> str:
        row = self._database.execute("SELECT cursor FROM progress").fetchone()
        return str(row[0]) if row else ""

    def apply(self, events: Iterable[dict[str, Any]], cursor: str | None = None) -> None:
        self._database.execute("BEGIN IMMEDIATE")
        with self._database:
            for event in events:
                if event["type"] in SIGNS and self._is_new(event["id"]):
                    self._count(event)
            if cursor:
                self._database.execute("REPLACE INTO progress VALUES (1, ?)", [cursor])

    def read(self) -> dict[str, dict[str, dict[str, str]]]:
        totals: dict[str, dict[str, dict[str, str]]] = {}
        for player, currency, figure, amount in self._database.execute("SELECT * FROM totals"):
            totals.setdefault(player, {}).setdefault(currency, {})[figure] = amount
        return totals

    def _is_new(self, event_id: str) -> bool:
        return self._database.execute("INSERT OR IGNORE INTO seen VALUES (?)", [event_id]).rowcount == 1

    def _count(self, event: dict[str, Any]) -> None:
        if event["version"] != 1:
            raise ValueError(f"{event['id']} has version {event['version']}, which this program cannot read")
        data = event["data"]
        for figure in FIGURES:
            self._add((data["player"], data["currency"], figure), SIGNS[event["type"]], data[figure])

    def _add(self, key: tuple[str, str, str], sign: int, amount: str) -> None:
        select = "SELECT amount FROM totals WHERE player = ? AND currency = ? AND figure = ?"
        (before,) = self._database.execute(select, key).fetchone() or ["0"]
        # By default Decimal rounds at 28 digits, and says nothing.
        with localcontext(prec=100, traps=[Inexact]):
            after = (Decimal(before) + sign * Decimal(amount)).normalize()
        self._database.execute("REPLACE INTO totals VALUES (?, ?, ?, ?)", [*key, f"{after:f}"])


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    print(json.dumps(Totals(sys.argv[1]).read(), indent=2))
