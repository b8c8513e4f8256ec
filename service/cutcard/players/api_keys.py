"""Bearer keys. Only a key's hash is stored; at 256 random bits it needs no slow hash."""

import hashlib
import hmac
import secrets
from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum

from cutcard.house.house import House
from cutcard.identifiers import new_id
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
        *(key_id, _hash(secret), player, name, " ".join(sorted(scopes)), now),
    )
    return key_id, secret


async def identify(house: House, secret: str) -> Caller | None:
    """Asks the store each time, so that a revoked key stops working on every node at once."""
    key_hash = _hash(secret)
    if hmac.compare_digest(key_hash, house.operator_key_hash):
        return ROOT_OPERATOR
    row = await house.store.row(
        "SELECT id, player, scopes FROM api_keys WHERE hash = ? AND revoked IS NULL", key_hash
    )
    return Caller(row["id"], row["player"], frozenset(row["scopes"].split())) if row else None


def _hash(secret: str) -> bytes:
    return hashlib.sha256(secret.encode()).digest()
