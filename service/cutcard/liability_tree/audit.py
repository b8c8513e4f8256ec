"""The roots are signed and chained, and the newest tree holds what the ledger owed each player."""

from collections import Counter
from collections.abc import AsyncIterator

import orjson

from cutcard.audit.matching import Audit
from cutcard.base.clock import HOUR_MS
from cutcard.base.money import load_amounts
from cutcard.house.public_keys import published_keys
from cutcard.ledger.chain import read_position
from cutcard.liability_tree.building import Forest
from cutcard.liability_tree.leaves import PlayerLeaves
from cutcard.liability_tree.pages import NODE_BYTES
from cutcard.liability_tree.roots import StoredRoot, newest_root
from cutcard.store.base import Snapshot
from cutcard.store.entry_hashes import change_of
from cutcard_verify.checks.errors import CheckError
from cutcard_verify.checks.keyring import Keyring
from cutcard_verify.money.entries import owed_in
from cutcard_verify.money.tree import check_root, check_roots
from cutcard_verify.protocol.encoding import Json, digest, parse_time
from cutcard_verify.protocol.signatures import load_public_key
from cutcard_verify.protocol.statements import LIABILITIES

_SIZES = (
    "SELECT currency, SUM(LENGTH(nodes)) FROM liability_pages WHERE tree = ? AND tier = 0 GROUP BY currency"
)
_PAGE = "SELECT nodes FROM liability_pages WHERE tree = ? AND currency = ? AND tier = ? AND number = ?"
_ENTRIES_FROM = "SELECT currency, legs, hash FROM ledger WHERE player = ? AND number >= ? ORDER BY number"
_LEFT_OUT = (
    "SELECT DISTINCT ledger.player FROM ledger "
    "LEFT JOIN liability_players AS counted ON counted.tree = ? AND counted.player = ledger.player "
    "WHERE ledger.number > COALESCE(counted.number, 0) AND ledger.time < ?"
)


async def check(audit: Audit) -> AsyncIterator[str]:
    async for finding in _check_roots(audit):
        yield finding
    if root := await newest_root(audit.snapshot):
        async for finding in _check_tree(audit, root):
            yield finding


async def _check_roots(audit: Audit) -> AsyncIterator[str]:
    keyring = Keyring(load_public_key(key["pem"]) for key in (await published_keys(audit.snapshot))["keys"])
    last: Json | None = None
    async for row in audit.snapshot.stream("SELECT * FROM liability_roots ORDER BY number"):
        audit.counts["roots of liabilities"] += 1
        signed, name = orjson.loads(row["signed"]), f"The root of {row['day']}"
        root = signed["statement"]
        try:
            keyring.check_statement(signed, LIABILITIES)
            check_root(root)
            check_roots(last or root, root)
        except CheckError as error:
            yield f"{name} fails: {error}."
        if (root["number"], root["day"]) != (row["number"], row["day"]):
            yield f"{name} is stored under another number or day than it states."
        if root["previous"] != (digest(last) if last else None):
            yield f"{name} does not name the root before it."
        last = root


async def _check_tree(audit: Audit, root: StoredRoot) -> AsyncIterator[str]:
    """Builds the tree again from the players' leaves."""
    snapshot, statement = audit.snapshot, root.signed["statement"]
    name = f"The tree of {statement['day']}"
    sizes = {currency: length // NODE_BYTES for currency, length in await snapshot.rows(_SIZES, root.tree)}
    forest, placed = Forest(statement["house"], statement["day"], sizes), Counter[str]()
    async for row in snapshot.stream("SELECT * FROM liability_players WHERE tree = ?", root.tree):
        owner = PlayerLeaves.from_row(row)
        if not await _matches_ledger(snapshot, owner):
            yield f"{name} does not hold what {owner.player} was owed at entry {owner.number}."
        placed.update(one.currency for one in owner.leaves)
        if all(0 <= one.place < sizes.get(one.currency, 0) for one in owner.leaves):
            forest.add(owner)
    if placed != sizes:
        yield f"{name} does not have one place for each leaf."
    for currency, tier, number, nodes in forest.pages():
        if await snapshot.value(_PAGE, root.tree, currency, tier, number) != nodes:
            yield f"{name} has a page that its leaves do not give: {currency}, tier {tier}, page {number}."
    if forest.tops != statement["currencies"]:
        yield f"{name} does not give the signed root."
    # The verifier's allowance for nodes' clocks.
    async for (player,) in snapshot.stream(_LEFT_OUT, root.tree, parse_time(statement["time"]) - HOUR_MS):
        yield f"{name} leaves out entries of {player} from before it."


async def _matches_ledger(snapshot: Snapshot, owner: PlayerLeaves) -> bool:
    """Works back from today's balances, which the ledger's own audit checks."""
    owed = Counter(owed_in((await read_position(snapshot, owner.player)).balances))
    head = None
    async for entry in snapshot.stream(_ENTRIES_FROM, owner.player, owner.number):
        if head is None:
            head = entry["hash"].hex()
        else:
            owed[entry["currency"]] -= change_of(load_amounts(entry["legs"])).owed
    for one in owner.leaves:
        owed[one.currency] -= one.amount
    return head == owner.head and not any(owed.values()) and all(one.amount >= 0 for one in owner.leaves)
