"""The hash that commits the house to a deck, and the cut by which the player's seed reorders it."""

import re
from collections.abc import Sequence
from functools import cache
from hashlib import sha256

from cutcard_verify.protocol.encoding import hash_text

MAXIMUM_SEED_BYTES = 128

_CONTROL_CHARACTER = re.compile("[\x00-\x1f\x7f]")


def deck_hash(salt: str, deck_text: str) -> str:
    return hash_text(f"{salt}:{deck_text}")


def cut(cards: Sequence[str], salt: str, client_seed: str | None) -> list[str]:
    """The cards in dealing order: ascending by tag, or as they lie where there is no seed."""
    if client_seed is None:
        return list(cards)
    tags = cut_tags(len(cards), salt, client_seed)
    return [cards[position] for position in sorted(range(len(cards)), key=tags.__getitem__)]


def cut_tags(count: int, salt: str, client_seed: str) -> list[bytes]:
    """Each position's tag. Raw digests sort as their hex does."""
    seed = client_seed.encode()
    # The salt fills one SHA-256 block, so copying its state halves the hashing.
    copy_salted = sha256(salt.encode()).copy
    tags = []
    for position in _positions(count):
        tag = copy_salted()
        tag.update(position + seed)
        tags.append(tag.digest())
    return tags


@cache
def _positions(count: int) -> tuple[bytes, ...]:
    return tuple(b":%d:" % position for position in range(count))


def check_seed(seed: str) -> None:
    try:
        size = len(seed.encode())
    except UnicodeEncodeError:
        raise ValueError("a client seed must be Unicode text, and this one holds a lone surrogate") from None
    if not 1 <= size <= MAXIMUM_SEED_BYTES:
        raise ValueError(f"a client seed has 1 to {MAXIMUM_SEED_BYTES} bytes of UTF-8, not {size}")
    if _CONTROL_CHARACTER.search(seed):
        raise ValueError("a client seed may hold no control character, such as a tab or a line end")
