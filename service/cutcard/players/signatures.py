"""Takes what a player has signed, and holds it to the account's key and to the request."""

import re
from collections.abc import Mapping
from typing import Annotated, Any, cast

from pydantic import PlainValidator

from cutcard.base.errors import Code, RefusedError
from cutcard.base.fields import TypedDict, about
from cutcard_verify.protocol.encoding import Json
from cutcard_verify.protocol.player_signatures import is_signed_by_player

_SIGNATURE = "^[0-9a-f]{128}$"
_SURROGATE = re.compile("[\ud800-\udfff]")


class PlayerSigned(TypedDict):
    statement: Annotated[dict[str, Any], about("Its `key` is the player's public key, in hex.")]
    signature: Annotated[str, about("Ed25519 over the statement's canonical form.", pattern=_SIGNATURE)]


def _is_text(value: object) -> bool:
    return isinstance(value, str) and not _SURROGATE.search(value)


def _is_member(value: object) -> bool:
    """Every statement that a player signs is made of text, nulls and the amounts of bets."""
    if isinstance(value, dict):
        return all(map(_is_text, [*value, *value.values()]))
    return value is None or _is_text(value)


def read_signed(signed: object) -> PlayerSigned:
    if not isinstance(signed, dict) or signed.keys() != {"statement", "signature"}:
        raise ValueError("this is an object with two members, statement and signature")
    statement, signature = signed["statement"], signed["signature"]
    if not isinstance(signature, str) or not re.fullmatch(_SIGNATURE, signature):
        raise ValueError("a signature is 128 lower-case hex digits")
    if not isinstance(statement, dict) or not all(map(_is_text, statement)):
        raise ValueError("a statement is an object")
    if not all(map(_is_member, statement.values())):
        raise ValueError("each member of a statement is a string, null, or an object of strings")
    return cast(PlayerSigned, signed)


# In a request. Nothing in it is tidied, since the signature is over these very values.
SentSigned = Annotated[PlayerSigned, PlainValidator(read_signed, json_schema_input_type=PlayerSigned)]


def wrong_signature(reason: str) -> RefusedError:
    return RefusedError(Code.WRONG_SIGNATURE, f"signed: {reason}.", "signed")


def check_signed(signed: PlayerSigned | None, key: str | None, expected: Mapping[str, object]) -> None:
    """`expected` is the whole statement but for its `key`. Where there is no key, nothing may be signed."""
    if signed is None:
        if key is not None:
            detail = "signed: this account has signing keys, so this request needs a signature."
            raise RefusedError(Code.SIGNATURE_REQUIRED, detail, "signed")
        return
    if key is None:
        raise wrong_signature("no signing key is in force for this request")
    statement = signed["statement"]
    if statement.get("key") != key:
        raise wrong_signature("the statement names another key than the one in force for this request")
    for name, value in expected.items():
        if name not in statement or statement[name] != value:
            raise wrong_signature(f"the statement's `{name}` is missing, or is at odds with this request")
    if len(statement) != len(expected) + 1:
        raise wrong_signature("the statement has a member that does not belong in it")
    if not is_signed_by_player(cast(Json, signed)):
        raise wrong_signature("the signature does not match the statement")
