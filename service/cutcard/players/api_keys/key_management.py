"""Makes, lists and revokes API keys. No key makes or revokes one that can do more than it can itself.

An `owner` is a player's id, or None for the operator.
"""

from collections.abc import Collection

from cutcard.base.errors import Code, RefusedError
from cutcard.events.record import record_event
from cutcard.house.house import House
from cutcard.house.state import read_state
from cutcard.players.api_keys.keys import Caller, OperatorScope, issue_key
from cutcard.players.player import find_player
from cutcard.store.base import Reader, Row, Transaction
from cutcard.store.paging import newest_first
from cutcard_verify.protocol.encoding import Json, format_time

MOST_PLAYER_KEYS = 20
MOST_OPERATOR_KEYS = 100
_OPERATOR_LOCK = "operator-keys"
# Whoever holds a player's key can bet and withdraw that player's money.
_TO_STAND_IN_FOR_A_PLAYER = (OperatorScope.ADMIN, OperatorScope.PLAYERS, OperatorScope.CASHIER)


async def create_key(
    house: House,
    caller: Caller,
    owner: str | None,
    name: str | None,
    scopes: Collection[str],
    revoke_others: bool = False,
) -> Json:
    _require_scopes(caller, scopes if caller.player == owner else _TO_STAND_IN_FOR_A_PLAYER)
    async with house.transaction(owner or _OPERATOR_LOCK) as transaction:
        await read_state(transaction)
        if owner:
            await find_player(transaction, owner)
        now = house.clock()
        select, arguments = _keys_of(owner)
        live = await transaction.rows(f"{select} AND revoked IS NULL", *arguments)
        if revoke_others:
            for row in live:
                mark_revoked(transaction, row["id"], owner, now)
        elif len(live) >= (MOST_PLAYER_KEYS if owner else MOST_OPERATOR_KEYS):
            raise RefusedError(
                Code.CONFLICT, f"There are {len(live)} keys, the most allowed. Revoke one first."
            )
        key_id, secret = issue_key(transaction, owner, name, set(scopes), now)
        view = await key_view(transaction, owner, key_id)
        data = {"key": key_id, "player": owner, "scopes": view["scopes"], "created_by": caller.key_id}
        record_event(transaction, "api_key.created", now, data)
        return view | {"api_key": secret}


async def revoke_key(house: House, caller: Caller, owner: str | None, key_id: str) -> Json:
    async with house.transaction(owner or _OPERATOR_LOCK) as transaction:
        await read_state(transaction)
        key = await key_view(transaction, owner, key_id)
        if caller.player == owner:
            _require_scopes(caller, key["scopes"])
        if key["revoked"] is None:
            mark_revoked(transaction, key_id, owner, house.clock())
        return await key_view(transaction, owner, key_id)


def mark_revoked(transaction: Transaction, key_id: str, owner: str | None, now: int) -> None:
    transaction.write("UPDATE api_keys SET revoked = ? WHERE id = ?", now, key_id)
    record_event(transaction, "api_key.revoked", now, {"key": key_id, "player": owner})


async def key_view(reader: Reader, owner: str | None, key_id: str) -> Json:
    select, arguments = _keys_of(owner)
    row = await reader.row(f"{select} AND id = ?", *arguments, key_id)
    if row is None:
        raise RefusedError(Code.NOT_FOUND, "There is no such key.")
    return _view(row)


async def keys_page(reader: Reader, owner: str | None, cursor: str | None, limit: int) -> Json:
    select, arguments = _keys_of(owner)
    rows, following = await newest_first(reader, select, *arguments, cursor=cursor, limit=limit)
    return {"keys": [_view(row) for row in rows], "next": following}


def _keys_of(owner: str | None) -> tuple[str, tuple[str, ...]]:
    select = "SELECT seq, id, name, scopes, time, revoked FROM api_keys WHERE player"
    return (f"{select} = ?", (owner,)) if owner else (f"{select} IS NULL", ())


def _require_scopes(caller: Caller, needed: Collection[str]) -> None:
    if lacking := sorted(set(needed) - caller.scopes):
        detail = (
            f"A key cannot manage one that can do more than itself. This one lacks: {', '.join(lacking)}."
        )
        raise RefusedError(Code.FORBIDDEN, detail)


def _view(row: Row) -> Json:
    return {
        "id": row["id"],
        "name": row["name"],
        "scopes": row["scopes"].split(),
        "time": format_time(row["time"]),
        "revoked": None if row["revoked"] is None else format_time(row["revoked"]),
    }
