"""A player's part of a tree: their ledger position, and the leaves that their balances are split into."""

import hmac
import secrets
from typing import NamedTuple, Self

import orjson

from cutcard.base.money import SMALLEST_UNIT, load_amount
from cutcard.store.base import Argument, Row
from cutcard_verify.money.tree import Node, leaf
from cutcard_verify.protocol.encoding import format_amount

LEAVES_PER_BALANCE = 2


class Leaf(NamedTuple):
    currency: str
    place: int
    """Among all the leaves of its currency, from the left."""
    amount: int


class PlayerLeaves(NamedTuple):
    player: str
    number: int
    head: str
    seed: bytes
    leaves: list[Leaf]

    @classmethod
    def from_row(cls, row: Row) -> Self:
        stored = orjson.loads(row["leaves"])
        leaves = [Leaf(currency, place, load_amount(amount)) for currency, place, amount in stored]
        return cls(row["player"], row["number"], row["head"].hex(), row["seed"], leaves)

    def columns(self) -> tuple[Argument, ...]:
        stored = [(currency, place, format_amount(amount)) for currency, place, amount in self.leaves]
        return self.player, self.number, bytes.fromhex(self.head), self.seed, orjson.dumps(stored).decode()

    def salt(self, one: Leaf) -> str:
        return hmac.digest(self.seed, f"{one.currency}:{one.place}".encode(), "sha256").hex()

    def node(self, one: Leaf, house: str, day: str) -> Node:
        return leaf(house, day, one.currency, self.player, self.number, self.head, one.amount, self.salt(one))


def split(owed: int, currency: str) -> tuple[int, int]:
    """At random. Neither part is the whole, unless that is 10^-18 coin."""
    unit = SMALLEST_UNIT[currency] if owed >= 2 * SMALLEST_UNIT[currency] else 1
    first = unit * (1 + secrets.randbelow(max(1, owed // unit - 1)))
    return first, owed - first
