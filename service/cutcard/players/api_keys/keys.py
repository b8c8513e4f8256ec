"""Makes, lists and revokes API keys. No key makes or revokes one that can do more than it can itself.

Only a key's hash is stored; at 256 random bits it needs no slow hash. An `owner` is a player's id, or None
for the operator.
"""

import hashlib
import secrets
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import Annotated

from cutcard.base.errors import Code, RefusedError
from cutcard.base.fields import TimeText, TypedDict, about
from cutcard.base.identifiers import new_id
from cutcard.house.house import House
from cutcard.house.state import require_in_service
from cutcard.players.api_keys.events import KEY_CREATED, KEY_REVOKED, NewKeyData
from cutcard.players.player import find_player
from cutcard.store.base import Reader, Row, Transaction
from cutcard.store.paging import Page, newest_first
from cutcard_verify.protocol.encoding import format_time

MOST_PLAYER_KEYS = 20
MOST_OPERATOR_KEYS = 100
BY_SIGN_IN = "sign-in"
_OPERATOR_LOCK = "operator-keys"


class PlayerScope(StrEnum):
    READ = "read"
    PLAY = "play"
    WITHDRAW = "withdraw"


class OperatorScope(StrEnum):
    EVENTS = "events"
    REPORTS = "reports"
    METRICS = "metrics"
    SUPPORT = "support"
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
ROOT_NAME = "root"
ANY_OPERATOR = tuple(OperatorScope)
READS_PLAYERS = (OperatorScope.PLAYERS, OperatorScope.SUPPORT)
READS_CASHIER = (OperatorScope.CASHIER, OperatorScope.SUPPORT)
# Whoever holds a player's key can bet and withdraw that player's money.
_TO_STAND_IN_FOR_A_PLAYER = (OperatorScope.ADMIN, OperatorScope.PLAYERS, OperatorScope.CASHIER)


class ApiKey(TypedDict):
    id: str
    name: str | None
    scopes: list[str]
    time: TimeText
    revoked: TimeText | None


class NewApiKey(ApiKey):
    api_key: Annotated[str, about("Shown once.")]


class ApiKeys(TypedDict):
    keys: list[ApiKey]
    next: str | None


def issue_key(
    transaction: Transaction, player: str | None, name: str | None, scopes: Iterable[str], now: int
) -> tuple[str, str]:
    """Returns the new key's id and its secret, which can never be read again."""
    secret = f"cc{'p' if player else 'o'}_{secrets.token_urlsafe(32)}"
    return _insert_key(transaction, hash_key(secret), player, name, scopes, now), secret


async def adopt_key(
    transaction: Transaction, player: str, key_hash: bytes, name: str, scopes: Collection[str], now: int
) -> None:
    """Takes a key that the player's device made. At the limit the oldest like it goes, so none is refused."""
    if known := await transaction.row("SELECT player, revoked FROM api_keys WHERE hash = ?", key_hash):
        if known["player"] != player or known["revoked"] is not None:
            detail = "signed: this API key has been revoked, or is another account's. Make a new one."
            raise RefusedError(Code.FORBIDDEN, detail, "signed")
        return
    live = await _live_keys(transaction, player)
    alike = [row["id"] for row in live if (row["name"], row["scopes"].split()) == (name, sorted(scopes))]
    if len(live) >= MOST_PLAYER_KEYS and alike:
        mark_revoked(transaction, alike[0], player, now)
    key_id = _insert_key(transaction, key_hash, player, name, scopes, now)
    data = NewKeyData(key=key_id, player=player, scopes=sorted(scopes), created_by=BY_SIGN_IN)
    KEY_CREATED.record(transaction, now, data)


def _insert_key(
    transaction: Transaction,
    key_hash: bytes,
    player: str | None,
    name: str | None,
    scopes: Iterable[str],
    now: int,
) -> str:
    key_id = new_id("key")
    insert = "INSERT INTO api_keys (id, hash, player, name, scopes, time) VALUES (?, ?, ?, ?, ?, ?)"
    transaction.write(insert, key_id, key_hash, player, name, " ".join(sorted(scopes)), now)
    return key_id


def hash_key(secret: str) -> bytes:
    return hashlib.sha256(secret.encode()).digest()


async def create_key(
    house: House,
    caller: Caller,
    owner: str | None,
    name: str | None,
    scopes: Collection[str],
    revoke_others: bool = False,
) -> NewApiKey:
    _require_scopes(caller, scopes if caller.player == owner else _TO_STAND_IN_FOR_A_PLAYER)
    async with house.transaction(owner or _OPERATOR_LOCK) as transaction:
        await require_in_service(transaction)
        if owner:
            await find_player(transaction, owner)
        # A request that was admitted just before its key was revoked must not leave a live key behind.
        if caller.player and (await key_view(transaction, caller.player, caller.key_id))["revoked"]:
            raise RefusedError(Code.UNAUTHORIZED, "This key has been revoked.")
        now = house.clock()
        if revoke_others:
            await revoke_all_keys(transaction, owner, now)
        elif len(live := await _live_keys(transaction, owner)) >= (
            MOST_PLAYER_KEYS if owner else MOST_OPERATOR_KEYS
        ):
            detail = f"There are {len(live)} keys, the most allowed. Revoke one first."
            raise RefusedError(Code.CONFLICT, detail)
        key_id, secret = issue_key(transaction, owner, name, set(scopes), now)
        view = await key_view(transaction, owner, key_id)
        data = NewKeyData(key=key_id, player=owner, scopes=view["scopes"], created_by=caller.key_id)
        KEY_CREATED.record(transaction, now, data)
        return {**view, "api_key": secret}


async def revoke_key(house: House, caller: Caller, owner: str | None, key_id: str) -> ApiKey:
    async with house.transaction(owner or _OPERATOR_LOCK) as transaction:
        await require_in_service(transaction)
        key = await key_view(transaction, owner, key_id)
        if caller.player == owner:
            _require_scopes(caller, key["scopes"])
        if key["revoked"] is None:
            mark_revoked(transaction, key_id, owner, house.clock())
        return await key_view(transaction, owner, key_id)


async def revoke_all_keys(transaction: Transaction, owner: str | None, now: int) -> None:
    for row in await _live_keys(transaction, owner):
        mark_revoked(transaction, row["id"], owner, now)


def mark_revoked(transaction: Transaction, key_id: str, owner: str | None, now: int) -> None:
    transaction.write("UPDATE api_keys SET revoked = ? WHERE id = ?", now, key_id)
    KEY_REVOKED.record(transaction, now, {"key": key_id, "player": owner})


async def key_view(reader: Reader, owner: str | None, key_id: str) -> ApiKey:
    select, arguments = _keys_of(owner)
    row = await reader.row(f"{select} AND id = ?", *arguments, key_id)
    if row is None:
        raise RefusedError(Code.NOT_FOUND, "There is no such key.")
    return _view(row)


async def operator_key_names(reader: Reader) -> dict[str, str | None]:
    """By id, the revoked keys too. A name never changes."""
    rows = await reader.rows("SELECT id, name FROM api_keys WHERE player IS NULL")
    return {ROOT_OPERATOR.key_id: ROOT_NAME} | {row["id"]: row["name"] for row in rows}


async def keys_page(reader: Reader, owner: str | None, page: Page) -> ApiKeys:
    select, arguments = _keys_of(owner)
    rows, following = await newest_first(reader, select, *arguments, page=page)
    return {"keys": [_view(row) for row in rows], "next": following}


async def _live_keys(reader: Reader, owner: str | None) -> Sequence[Row]:
    """Oldest first."""
    select, arguments = _keys_of(owner)
    return await reader.rows(f"{select} AND revoked IS NULL ORDER BY seq", *arguments)


def _keys_of(owner: str | None) -> tuple[str, tuple[str, ...]]:
    select = "SELECT seq, id, name, scopes, time, revoked FROM api_keys WHERE player"
    return (f"{select} = ?", (owner,)) if owner else (f"{select} IS NULL", ())


def require_standing_in(caller: Caller) -> None:
    """For an act that hands a player's account to somebody."""
    _require_scopes(caller, _TO_STAND_IN_FOR_A_PLAYER)


def _require_scopes(caller: Caller, needed: Collection[str]) -> None:
    if lacking := sorted(set(needed) - caller.scopes):
        detail = (
            f"A key cannot manage one that can do more than itself. This one lacks: {', '.join(lacking)}."
        )
        raise RefusedError(Code.FORBIDDEN, detail)


def _view(row: Row) -> ApiKey:
    return {
        "id": row["id"],
        "name": row["name"],
        "scopes": row["scopes"].split(),
        "time": format_time(row["time"]),
        "revoked": None if row["revoked"] is None else format_time(row["revoked"]),
    }
