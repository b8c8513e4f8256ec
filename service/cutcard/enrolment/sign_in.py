"""Signs a device in. It makes its own API key and signs that key's hash, so a copied request is useless."""

import re
from dataclasses import dataclass
from typing import Self

from cutcard.base.errors import Code, RefusedError
from cutcard.base.fields import TypedDict
from cutcard.enrolment.key_changes import PendingKeyChange, account_keys, complete_if_due, pending_change
from cutcard.enrolment.signing_keys import key_owner
from cutcard.enrolment.statements import SignedAccount
from cutcard.house.house import House
from cutcard.house.state import read_state, require_in_service
from cutcard.players.api_keys.keys import PlayerScope, adopt_key
from cutcard.players.player import find_player
from cutcard.players.signatures import PlayerSigned, check_signed, wrong_signature
from cutcard.store.base import Reader, Transaction
from cutcard_verify.protocol.encoding import format_time
from cutcard_verify.protocol.statements import SIGN_IN


class SignedIn(TypedDict):
    player: str
    referral_code: str
    account: SignedAccount
    change: PendingKeyChange | None


@dataclass(frozen=True, slots=True)
class SignIn:
    """A sign-in statement whose signature is good."""

    key: str
    api_key_hash: str

    @classmethod
    def checked(cls, signed: PlayerSigned, house_id: str) -> Self:
        key, api_key_hash = _hex_member(signed, "key"), _hex_member(signed, "api_key_hash")
        check_signed(signed, key, {"type": SIGN_IN, "house": house_id, "api_key_hash": api_key_hash})
        return cls(key, api_key_hash)

    @property
    def lock(self) -> str:
        return f"api-key:{self.api_key_hash}"


def _hex_member(signed: PlayerSigned, name: str) -> str:
    value = signed["statement"].get(name)
    if not isinstance(value, str) or not re.fullmatch("[0-9a-f]{64}", value):
        raise wrong_signature(f"the statement's `{name}` must be 64 lower-case hex digits")
    return value


async def sign_in(house: House, request: SignIn) -> SignedIn:
    player = await key_owner(house.store, request.key)
    if player is None:
        raise await _unknown_key(house.store)
    async with house.transaction(player, request.lock) as transaction:
        await require_in_service(transaction)
        await complete_if_due(house, transaction, player)
        return await admit_device(house, transaction, player, request)


async def admit_device(house: House, transaction: Transaction, player_id: str, request: SignIn) -> SignedIn:
    player = await find_player(transaction, player_id)
    if request.key == player.withdrawal_key:
        name, scopes = "signed in with the phrase", set(PlayerScope)
    elif request.key == player.play_key:
        name, scopes = "signed in with the play secret", {PlayerScope.READ, PlayerScope.PLAY}
    elif (change := await pending_change(transaction, player_id)) and request.key in change.keys:
        detail = f"This phrase can sign in from {format_time(change.effective)}, when the keys change."
        raise RefusedError(Code.CONFLICT, detail)
    else:
        raise await _unknown_key(transaction)
    await adopt_key(transaction, player_id, bytes.fromhex(request.api_key_hash), name, scopes, house.clock())
    return await signed_in_view(house, transaction, player_id)


async def signed_in_view(house: House, transaction: Transaction, player: str) -> SignedIn:
    keys = await account_keys(house, transaction, player)
    if keys["account"] is None:
        raise ValueError("an account with signing keys has a statement")
    code = await transaction.value("SELECT referral_code FROM players WHERE id = ?", player)
    return {"player": player, "referral_code": code, "account": keys["account"], "change": keys["change"]}


async def _unknown_key(reader: Reader) -> RefusedError:
    detail = "No account here has this key."
    if (await read_state(reader)).frozen:
        detail += " The house is being restored, and may not have a new account back yet. Keep your phrase."
    return RefusedError(Code.NOT_FOUND, detail)
