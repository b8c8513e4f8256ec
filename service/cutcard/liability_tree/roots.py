"""The published roots, which are kept for ever."""

from typing import NamedTuple

import orjson

from cutcard.house.signer import Signed
from cutcard.liability_tree.shapes import PublishedRoot, PublishedRoots, RootStatement
from cutcard.store.base import Reader
from cutcard.store.paging import Page, matching, newest_first


class StoredRoot(NamedTuple):
    signed: Signed[RootStatement]
    tree: int


async def newest_root(reader: Reader) -> StoredRoot | None:
    row = await reader.row("SELECT signed, tree FROM liability_roots ORDER BY number DESC LIMIT 1")
    return StoredRoot(orjson.loads(row["signed"]), row["tree"]) if row else None


async def roots_page(reader: Reader, page: Page) -> PublishedRoots:
    select, _ = matching("liability_roots")
    rows, following = await newest_first(reader, select, page=page, seq="number")
    roots = [
        PublishedRoot(root=orjson.loads(row["signed"]), wallets=orjson.loads(row["wallets"])) for row in rows
    ]
    return {"roots": roots, "next": following}
