"""Shuffled decks, and keeping them secret. Whoever reads an unplayed deck can pick a seed that wins."""

import math
import secrets
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

from cryptography.hazmat.primitives.ciphers.aead import AESGCM

from cutcard.house import secrecy
from cutcard_verify.protocol.cut import cut, deck_hash


def shuffled(cards: Sequence[str]) -> list[str]:
    """Fisher-Yates, steered by one number drawn uniformly below the count of all orders."""
    order = list(cards)
    choices = secrets.randbelow(math.factorial(len(order)))
    for last in range(len(order) - 1, 0, -1):
        choices, pick = divmod(choices, last + 1)
        order[last], order[pick] = order[pick], order[last]
    return order


@dataclass(frozen=True, slots=True, repr=False)
class Deck:
    salt: str
    text: str

    @classmethod
    def shuffle(cls, cards: Sequence[str]) -> Self:
        return cls(secrets.token_hex(32), " ".join(shuffled(cards)))

    @property
    def hash(self) -> str:
        return deck_hash(self.salt, self.text)

    def cut(self, client_seed: str | None) -> list[str]:
        return cut(self.text.split(), self.salt, client_seed)

    def encrypt(self, key: AESGCM, place: bytes) -> bytes:
        return secrecy.encrypt(key, f"{self.salt}:{self.text}".encode(), place)

    @classmethod
    def decrypt(cls, secret: bytes, key: AESGCM, place: bytes) -> Self:
        salt, text = secrecy.decrypt(key, secret, place).decode().split(":")
        return cls(salt, text)
