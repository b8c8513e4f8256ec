"""Changes the signing key or the deck key while the house serves.

Every step reads the active keys from the store, and loads their files when it first needs them. So a key
is prepared as a file, copied to nodes that do not share the folder, and only then made active.
"""

import asyncio

import orjson

from cutcard.base.errors import Code, RefusedError, SetupError
from cutcard.dealer.closing import set_closed
from cutcard.house.house import House
from cutcard.house.key_changes import KeyChange, KeyKind, copy_key_history, key_changes
from cutcard.house.keyring import Keyring
from cutcard.house.public_keys import Rotation
from cutcard.house.signer import sign
from cutcard.house.state import HouseState, read_state, require_in_service
from cutcard.recovery.house_keys.events import KEY_PREPARED, KEY_ROTATED, KeyRotatedData
from cutcard.store.base import Reader, Transaction
from cutcard_verify.protocol.encoding import format_time
from cutcard_verify.protocol.statements import ROTATION

_DECK_KEY_DIGITS = 16


async def make_key(keys: Keyring, kind: KeyKind) -> str:
    """In a thread, since finding RSA primes takes up to seconds."""
    if kind is KeyKind.DECK:
        return await asyncio.to_thread(keys.add_deck_key)
    return (await asyncio.to_thread(keys.add_signing_key)).fingerprint


async def prepare_key(house: House, kind: KeyKind) -> str:
    await require_in_service(house.store)
    try:
        key = await make_key(house.keys, kind)
    except SetupError as error:
        raise RefusedError(Code.CONFLICT, f"{error} Make the key with `cutcard keys prepare`.") from None
    async with house.transaction() as transaction:
        KEY_PREPARED.record(transaction, house.clock(), {"kind": kind, "key": key})
    return key


async def rotate_key(house: House, kind: KeyKind, key: str, leaked: bool) -> None:
    if await _is_repeat(house.store, kind, key, leaked):
        return
    await _require_file(house.keys, kind, key)
    if leaked and kind is KeyKind.DECK:
        # Until the sweep reaches it, an idle seat offers a deck that the thief can read.
        await set_closed(house, None, is_closed=True)
    # Exclusive, so that once it ends no node is still signing or encrypting with the old key.
    async with house.transaction(exclusive=True) as transaction:
        if not await _is_repeat(transaction, kind, key, leaked):
            await change_key(transaction, house.keys, kind, key, leaked, house.clock())
    await copy_key_history(house.store, house.keys)


def active_key(state: HouseState, kind: KeyKind) -> str:
    return state.signing_key if kind is KeyKind.SIGNING else state.deck_key


async def change_key(
    transaction: Transaction, keys: Keyring, kind: KeyKind, key: str, leaked: bool, now: int
) -> None:
    """A leaked key vouches for nothing, since its thief could vouch for a key of their own as well."""
    state = await read_state(transaction)
    # A restore puts changes in order by their times.
    time = max(now, (await transaction.value("SELECT MAX(time) FROM key_changes") or 0) + 1)
    pem, rotation = None, None
    if kind is KeyKind.SIGNING:
        pem = keys.signing_key(key).pem
        statement = Rotation(type=ROTATION, key=state.signing_key, new_key=pem, time=format_time(time))
        rotation = None if leaked else dict(await sign(keys, statement))
    change = KeyChange(
        house=state.id,
        kind=kind,
        previous=active_key(state, kind),
        successor=key,
        leaked=leaked,
        time=time,
        pem=pem,
        rotation=rotation,
    )
    apply_change(transaction, change, now)


def apply_change(transaction: Transaction, change: KeyChange, now: int) -> None:
    kind, previous, key, time = change.kind, change.previous, change.successor, change.time
    transaction.insert(
        "key_changes", kind=kind.value, previous=previous, successor=key, leaked=int(change.leaked), time=time
    )
    transaction.write(f"UPDATE house SET {kind.value}_key = ?", key)
    if kind is KeyKind.SIGNING:
        rotation = orjson.dumps(change.rotation).decode() if change.rotation else None
        transaction.insert("signing_keys", fingerprint=key, pem=change.pem, rotation=rotation, time=time)
    if kind is KeyKind.DECK or change.leaked:
        transaction.upsert("key_sweep", {"only_row": 1}, successor=key, last_seat=0)
    data = KeyRotatedData(kind=kind, key=key, previous=previous, leaked=change.leaked)
    KEY_ROTATED.record(transaction, now, data)


async def _is_repeat(reader: Reader, kind: KeyKind, key: str, leaked: bool) -> bool:
    # In this order, so that a rotation which commits between the two reads is seen as the repeat it is.
    state, changes = await read_state(reader), await key_changes(reader)
    if any((change.kind, change.successor, change.leaked) == (kind, key, leaked) for change in changes):
        return True
    used = {active_key(state, kind), *(change.previous for change in changes)}
    if key in used:
        raise RefusedError(Code.CONFLICT, "key: this key has been used before. Prepare a new one.", "key")
    return False


async def _require_file(keys: Keyring, kind: KeyKind, key: str) -> None:
    if (kind is KeyKind.DECK) != (len(key) == _DECK_KEY_DIGITS):
        raise RefusedError(Code.INVALID_REQUEST, f"key: this is not the id of a {kind.value} key.", "key")
    try:
        await asyncio.to_thread(keys.signing_key if kind is KeyKind.SIGNING else keys.deck_key, key)
    except SetupError:
        detail = "key: this node's keys folder has no whole file of that key. Copy it to every node first."
        raise RefusedError(Code.CONFLICT, detail, "key") from None
