"""Publishes each day's root, and deletes the trees that it replaces."""

import asyncio

from cutcard.base.jobs import repeat
from cutcard.house.house import House
from cutcard.liability_tree.pruning import prune_trees
from cutcard.liability_tree.publishing import publish_root

_PAUSE_S = 15.0


async def run(house: House) -> None:
    await asyncio.sleep(_PAUSE_S)  # A node that has just started has players to take back first.
    await repeat("liabilities", lambda: _step(house), _PAUSE_S)


async def _step(house: House) -> None:
    await prune_trees(house)
    await publish_root(house)
