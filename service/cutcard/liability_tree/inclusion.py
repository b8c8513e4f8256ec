"""One player's paths to the newest root, signed on request and never stored."""

import asyncio
from typing import cast

from cutcard.house.house import House
from cutcard.house.signer import sign
from cutcard.house.state import read_state
from cutcard.liability_tree.leaves import Leaf, PlayerLeaves
from cutcard.liability_tree.pages import page_number, path_through
from cutcard.liability_tree.roots import newest_root
from cutcard.liability_tree.shapes import IncludedLeaf, Inclusion, InclusionStatement, PathStep, RootStatement
from cutcard.store.base import Reader
from cutcard_verify.money.lines import is_well_before
from cutcard_verify.protocol.encoding import digest, format_amount, format_time, parse_time
from cutcard_verify.protocol.statements import INCLUSION

_PLAYER = "SELECT * FROM liability_players WHERE tree = ? AND player = ?"
_ENTRY_TIME = "SELECT time FROM ledger WHERE player = ? AND number = ?"
_TIERS = 8  # Enough for 2^32 leaves.
_PAGES = " UNION ALL ".join(
    "SELECT tier, nodes FROM liability_pages "
    f"WHERE tree = ? AND currency = ? AND tier = {tier} AND number = ?"
    for tier in range(_TIERS)
)


async def signed_inclusion(house: House, player: str) -> Inclusion:
    store = house.store
    while True:
        state, root = await read_state(store), await newest_root(store)
        if root is None:
            return {"root": None, "inclusion": None}
        row = await store.row(_PLAYER, root.tree, player)
        own = PlayerLeaves.from_row(row) if row else None
        leaves = [await _with_path(store, root.tree, own, one) for one in own.leaves] if own else []
        # A tree is deleted once it has a successor. To sign what is left of it would leave the player out.
        if await newest_root(store) == root and await read_state(store) == state:
            break
    if await _is_dated_ahead(house, root.signed["statement"], state.epoch, own):
        return {"root": None, "inclusion": None}
    statement: InclusionStatement = {
        "type": INCLUSION,
        "key": state.signing_key,
        "time": format_time(house.clock()),
        "house": state.id,
        "epoch": format_time(state.epoch),
        "player": player,
        "root": digest(root.signed["statement"]),
        "number": own.number if own else 0,
        "head": own.head if own else None,
        "leaves": leaves,
    }
    return {"root": root.signed, "inclusion": await sign(house.keys, statement)}


async def _is_dated_ahead(house: House, root: RootStatement, epoch: int, own: PlayerLeaves | None) -> bool:
    """By a clock that was wrong. What followed it would seem to be left out, and convict an honest house."""
    later = [house.clock()]
    if root["epoch"] != format_time(epoch):
        later.append(epoch)
    if own:
        later += [row["time"] for row in await house.store.rows(_ENTRY_TIME, own.player, own.number + 1)]
    return is_well_before(min(later), parse_time(root["time"]))


async def _with_path(reader: Reader, tree: int, own: PlayerLeaves, one: Leaf) -> IncludedLeaf:
    await asyncio.sleep(0)  # SQLite's reads never yield, and a player may have 18 leaves.
    keys = [(tree, one.currency, page_number(one.place, tier)) for tier in range(_TIERS)]
    rows = await reader.rows(f"{_PAGES} ORDER BY tier", *(column for key in keys for column in key))
    path = path_through([row["nodes"] for row in rows], one.place)
    return {
        "currency": one.currency,
        "amount": format_amount(one.amount),
        "salt": own.salt(one),
        "path": cast(list[PathStep], path),
    }
