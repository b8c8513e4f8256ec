"""The shared vectors, and the shipped games."""

import json
from pathlib import Path

from cutcard_verify.games.rules import read_rules
from cutcard_verify.games.shipped import SHIPPED_RULES

VECTORS = Path(__file__).parents[1] / "vectors"
TABLES = json.loads((VECTORS / "tables.json").read_bytes())["tables"]


def read_lines(name):
    return [json.loads(line) for line in (VECTORS / name).read_bytes().splitlines()]


def game_at(table, **changes):
    return read_rules(SHIPPED_RULES[table] | changes)
