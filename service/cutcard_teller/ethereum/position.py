"""The Ethereum chain's cursor."""

from dataclasses import asdict, dataclass, field
from typing import Self

from cutcard_teller.chain import Books, Cursor

# Ethereum makes a block final after 64 to 95 more.
KEPT_BLOCKS = 128


@dataclass
class Position:
    """A pocket is what one deposit address holds of one currency. It is named `ADDRESS CURRENCY`."""

    height: int
    hashes: list[str] = field(default_factory=list)
    """Of the last blocks, ending with the one at `height`."""
    balances: dict[str, int] = field(default_factory=dict)
    """Of the pockets that hold anything. With these, no pass has to ask the node about every address."""
    changed: dict[str, int] = field(default_factory=dict)
    """The height at which a pocket last changed, for those that did so lately."""
    unread: list[str] = field(default_factory=list)
    """Pockets that have changed since their balance was read."""

    @classmethod
    def read(cls, books: Books) -> Self:
        cursor = books.cursor()
        if cursor is None:
            return cls(max(books.start_height - 1, 0))
        return cls(
            cursor["height"],
            list(cursor["hashes"]),
            dict(cursor["balances"]),
            dict(cursor["changed"]),
            list(cursor["unread"]),
        )

    def cursor(self) -> Cursor:
        return asdict(self)

    def advance(self, block_hash: str, pockets: set[str], confirmations: int) -> None:
        self.height += 1
        self.hashes = [*self.hashes, block_hash][-KEPT_BLOCKS:]
        oldest = self.height - max(KEPT_BLOCKS, confirmations)
        self.changed = {name: height for name, height in self.changed.items() if height > oldest}
        self.changed |= dict.fromkeys(pockets, self.height)
        self.unread = sorted({*self.unread, *pockets})

    def step_back(self) -> None:
        undone = [name for name, height in self.changed.items() if height >= self.height]
        self.unread = sorted({*self.unread, *undone})
        self.hashes.pop()
        self.height -= 1

    def has_depth(self, height: int, confirmations: int) -> bool:
        return self.height - height + 1 >= confirmations


def pocket(address: str, currency: str) -> str:
    return f"{address} {currency}"
