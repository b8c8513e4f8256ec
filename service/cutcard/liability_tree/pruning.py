"""Deletes, in small writes, every tree but the newest root's and the one that is being built."""

import asyncio

from cutcard.house.house import House
from cutcard.house.state import require_in_service
from cutcard.liability_tree.publishing import WRITE_PAUSE_S
from cutcard.store.base import Reader

_LOCK = "liability-pruning"
_ROWS_AT_ONCE = 500
_KEYS = {"liability_players": "tree, player", "liability_pages": "tree, currency, tier, number"}
# In one statement: an attempt before the last that has no root by now will never have one.
_KEPT = (
    "SELECT COALESCE((SELECT tree FROM liability_roots ORDER BY number DESC LIMIT 1), 0), tree "
    "FROM liability_build"
)


async def prune_trees(house: House) -> None:
    for table in _KEYS:
        while await _needless_tree(house.store, table):
            await _delete_some(house, table)
            await asyncio.sleep(WRITE_PAUSE_S)


async def _delete_some(house: House, table: str) -> None:
    key = _KEYS[table]
    some = f"SELECT {key} FROM {table} WHERE tree = ? ORDER BY {key} LIMIT {_ROWS_AT_ONCE}"
    async with house.transaction(_LOCK) as transaction:
        await require_in_service(transaction)
        # Asked again, since a restore meanwhile could make an earlier tree the newest.
        tree = await _needless_tree(transaction, table)
        transaction.write(f"DELETE FROM {table} WHERE ({key}) IN ({some})", tree)


async def _needless_tree(reader: Reader, table: str) -> int | None:
    first = f"SELECT MIN(tree) FROM {table} WHERE tree > ? AND tree < ?"
    published, last_attempt = await reader.row(_KEPT) or (0, 0)
    tree: int | None = await reader.value(first, 0, published)
    return tree or await reader.value(first, published, last_attempt)
