"""Builds a day's trees from one snapshot, and hands them over in small parts. It writes nothing."""

import secrets
from array import array
from collections import Counter
from collections.abc import AsyncGenerator, AsyncIterator, Iterable, Iterator, Mapping, Sequence
from itertools import islice
from typing import NamedTuple, TypeVar

import orjson

from cutcard.base.errors import SetupError
from cutcard.base.money import load_amount
from cutcard.ledger.chain import FIGURE_COLUMNS, HEAD_COLUMNS, figures_from_row, head_from_row
from cutcard.liability_tree.leaves import LEAVES_PER_BALANCE, Leaf, PlayerLeaves, split
from cutcard.liability_tree.pages import NODE_BYTES, Page, pack, pages_over, top_of
from cutcard.liability_tree.shapes import TreeTop
from cutcard.store.base import Argument, Snapshot, Store
from cutcard_verify.protocol.encoding import format_amount

# A part is one write, which bets on SQLite wait for.
_PLAYERS_IN_PART = 500
_PAGES_IN_PART = 200
_PLAYERS_IN_BATCH = 5000
_BALANCES = (
    f"SELECT players.id, {HEAD_COLUMNS}, currency, {FIGURE_COLUMNS} FROM players "
    "JOIN balances ON balances.player = players.id ORDER BY players.id, currency"
)
Item = TypeVar("Item")
Creditor = tuple[str, int, str, dict[str, str]]
"""A player, the number and the hash of their last entry, and what they are owed in each currency."""


class Part(NamedTuple):
    """An empty one only says that the build is alive. The last one has the tops."""

    players: Sequence[Sequence[Argument]] = ()
    pages: Sequence[Page] = ()
    tops: dict[str, TreeTop] | None = None


class Forest:
    """One tree for each currency. Its leaves are kept packed, since there may be millions."""

    def __init__(self, house: str, day: str, sizes: Mapping[str, int]) -> None:
        self._house = house
        self._day = day
        self._leaves = {currency: bytearray(sizes[currency] * NODE_BYTES) for currency in sorted(sizes)}
        self.tops: dict[str, TreeTop] = {}
        """Whole once `pages` has ended."""

    def add(self, owner: PlayerLeaves) -> None:
        for one in owner.leaves:
            start = one.place * NODE_BYTES
            node = owner.node(one, self._house, self._day)
            self._leaves[one.currency][start : start + NODE_BYTES] = pack(node)

    def pages(self) -> Iterator[Page]:
        for currency, leaves in self._leaves.items():
            for page in pages_over(currency, leaves):
                yield page
            top = top_of(page.nodes)
            self.tops[currency] = {"hash": top.hash, "total": format_amount(top.sum)}


async def build(store: Store, house: str, day: str) -> AsyncGenerator[Part]:
    # All is read before any is hashed, since SQLite's log grows for as long as a snapshot is open.
    # It is kept as JSON, which takes a fifth of the memory.
    batches: list[bytes] = []
    batch: list[Creditor] = []
    sizes = Counter[str]()
    async with store.snapshot() as snapshot:
        async for creditor in read_creditors(snapshot):
            for currency in creditor[-1]:
                sizes[currency] += LEAVES_PER_BALANCE
            batch.append(creditor)
            if len(batch) == _PLAYERS_IN_BATCH:
                batches.append(orjson.dumps(batch))
                batch = []
                yield Part()
    batches.append(orjson.dumps(batch))

    forest = Forest(house, day, sizes)
    free_places = {currency: array("I", range(size)) for currency, size in sizes.items()}
    while batches:
        for creditors in _in_lists(orjson.loads(batches.pop(0)), _PLAYERS_IN_PART):
            owners = [_scatter(creditor, free_places) for creditor in creditors]
            for owner in owners:
                forest.add(owner)
            yield Part(players=[owner.columns() for owner in owners])
    for pages in _in_lists(forest.pages(), _PAGES_IN_PART):
        yield Part(pages=pages)
    yield Part(tops=forest.tops)


async def read_creditors(snapshot: Snapshot) -> AsyncIterator[Creditor]:
    """Every player who has an entry, even one who is owed nothing, since their position is signed too."""
    creditor: Creditor | None = None
    async for row in snapshot.stream(_BALANCES):
        (number, head), owed = head_from_row(row), figures_from_row(row).owed
        if head is None or owed < 0:
            raise SetupError(f"The balance of {row['id']} is damaged. Run `cutcard audit`.")
        if creditor is None or creditor[0] != row["id"]:
            if creditor:
                yield creditor
            creditor = (row["id"], number, head, {})
        if owed:
            creditor[-1][row["currency"]] = format_amount(owed)
    if creditor:
        yield creditor


def _scatter(creditor: Creditor, free_places: Mapping[str, "array[int]"]) -> PlayerLeaves:
    player, number, head, owed = creditor
    leaves = [
        Leaf(currency, _take_at_random(free_places[currency]), part)
        for currency, amount in owed.items()
        for part in split(load_amount(amount), currency)
    ]
    return PlayerLeaves(player, number, head, secrets.token_bytes(32), leaves)


def _take_at_random(places: "array[int]") -> int:
    """One step of a Fisher-Yates shuffle."""
    chosen = secrets.randbelow(len(places))
    places[chosen], places[-1] = places[-1], places[chosen]
    return places.pop()


def _in_lists(items: Iterable[Item], length: int) -> Iterator[list[Item]]:
    remaining = iter(items)
    while some := list(islice(remaining, length)):
        yield some
