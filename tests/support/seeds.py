"""Seeds for tests that draw at random: fixed ones, or fresh ones under `make soak`."""

import os
import random
from types import SimpleNamespace

from cutcard.dealer import decks

IS_SOAK = bool(os.environ.get("SOAK"))
# `make soak` sets SOAK to a fresh number and prints it, so that a run that failed can be made again.
FIRST_SEED = int(os.environ.get("SOAK") or 0)


def seed_the_cards(monkeypatch, seed):
    chance = random.Random(seed)
    seeded = SimpleNamespace(randbelow=chance.randrange, token_hex=lambda size: chance.randbytes(size).hex())
    monkeypatch.setattr(decks, "secrets", seeded)
