"""Bearer keys. Only a key's hash is stored; at 256 random bits it needs no slow hash."""

import hashlib
import secrets
from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum

from cutcard.base.identifiers import new_id
from cutcard.store.base import Transaction


class PlayerScope(StrEnum):
    READ = "read"
    PLAY = "play"
    WITHDRAW = "withdraw"


class OperatorScope(StrEnum):
    EVENTS = "events"
    REPORTS = "reports"
    METRICS = "metrics"
    PLAYERS = "players"
    CASHIER = "cashier"
    PROMOTIONS = "promotions"
    ADMIN = "admin"


@dataclass(frozen=True, slots=True)
class Caller:
    key_id: str
    player: str | None
    """None for the operator."""
    scopes: frozenset[str]


ROOT_OPERATOR = Caller("operator", None, frozenset(OperatorScope))


def issue_key(
    transaction: Transaction, player: str | None, name: str | None, scopes: Iterable[str], now: int
) -> tuple[str, str]:
    """Returns the new key's id and its secret, which can never be read again."""
    key_id, secret = new_id("key"), f"cc{'p' if player else 'o'}_{secrets.token_urlsafe(32)}"
    transaction.write(
        "INSERT INTO api_keys (id, hash, player, name, scopes, time) VALUES (?, ?, ?, ?, ?, ?)",
        *(key_id, hash_key(secret), player, name, " ".join(sorted(scopes)), now),
    )
    return key_id, secret


def hash_key(secret: str) -> bytes:
    return hashlib.sha256(secret.encode()).digest()
