"""The house's public keys, and the rotations that lead from each to the next."""

from typing import Literal

import orjson

from cutcard.base.fields import HashText, TypedDict
from cutcard.house.signer import Signed, Statement
from cutcard.store.base import Reader, from_columns


class PublicKey(TypedDict):
    fingerprint: HashText
    pem: str
    active: bool


class Rotation(Statement):
    type: Literal["cutcard.rotation.v1"]
    new_key: str


class Keys(TypedDict):
    keys: list[PublicKey]
    rotations: list[Signed[Rotation]]


async def published_keys(reader: Reader) -> Keys:
    rows = await reader.rows(
        "SELECT fingerprint, pem, rotation, house.signing_key FROM signing_keys, house ORDER BY seq"
    )
    keys = [from_columns(PublicKey, row, active=row["fingerprint"] == row["signing_key"]) for row in rows]
    return {"keys": keys, "rotations": [orjson.loads(row["rotation"]) for row in rows if row["rotation"]]}
