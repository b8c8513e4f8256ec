"""How one currency's tree is stored: every fourth level, in pages of 16 nodes.

The leaves are tier 0. The top of each page is one node of the next tier, and the last tier is a single page.
So a path takes a few rows, and the levels between are hashed again when they are needed.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from cutcard_verify.money.tree import Node, parent, path_step
from cutcard_verify.protocol.encoding import Json

PAGE_NODES = 16
_HASH_BYTES = 32
_SUM_BYTES = 21  # Holds every Sum of the protocol.
NODE_BYTES = _HASH_BYTES + _SUM_BYTES
_PAGE_BYTES = PAGE_NODES * NODE_BYTES


class Page(NamedTuple):
    currency: str
    tier: int
    number: int
    nodes: bytes


def pack(node: Node) -> bytes:
    return bytes.fromhex(node.hash) + node.sum.to_bytes(_SUM_BYTES, signed=True)


def unpack(packed: bytes) -> list[Node]:
    nodes = (packed[start : start + NODE_BYTES] for start in range(0, len(packed), NODE_BYTES))
    return [Node(node[:_HASH_BYTES].hex(), int.from_bytes(node[_HASH_BYTES:], signed=True)) for node in nodes]


def pages_over(currency: str, leaves: bytearray) -> Iterator[Page]:
    """Every page of the tree over these packed leaves. The last one holds its top."""
    nodes, tier = leaves, 0
    while True:
        above = bytearray()
        for number, start in enumerate(range(0, len(nodes), _PAGE_BYTES)):
            page = Page(currency, tier, number, bytes(nodes[start : start + _PAGE_BYTES]))
            above += pack(top_of(page.nodes))
            yield page
        if len(nodes) <= _PAGE_BYTES:
            return
        nodes, tier = above, tier + 1


def top_of(packed: bytes) -> Node:
    level = unpack(packed)
    while len(level) > 1:
        level = _level_above(level)
    return level[0]


def page_number(place: int, tier: int) -> int:
    """Of the page in this tier that lies over the leaf at `place`."""
    return int(place // PAGE_NODES ** (tier + 1))


def path_through(pages: Sequence[bytes], place: int) -> list[Json]:
    """From the leaf at `place` to the top. `pages` are those that lie over it, the lowest first."""
    path = []
    for packed in pages:
        place, index = divmod(place, PAGE_NODES)
        level = unpack(packed)
        while len(level) > 1:
            sibling = index ^ 1
            if sibling < len(level):
                path.append(path_step(level[sibling], is_left=sibling < index))
            level, index = _level_above(level), index // 2
    return path


def _level_above(level: list[Node]) -> list[Node]:
    parents = list(map(parent, level[::2], level[1::2]))
    return [*parents, level[-1]] if len(level) % 2 else parents
