"""Rotating the house's signing key and deck key."""

from typing import Literal

from pydantic import BaseModel, Field, StrictBool

from cutcard.base.errors import Code
from cutcard.base.fields import Body
from cutcard.house.key_changes import KeyKind
from cutcard.http.call import Call, Reply
from cutcard.http.routing import Routes
from cutcard.players.api_keys.keys import OperatorScope
from cutcard.recovery import rotation
from cutcard.recovery.key_report import key_file, key_report

routes = Routes("Recovery")


class HouseKeyRequest(Body):
    kind: KeyKind


class RotationRequest(HouseKeyRequest):
    key: str = Field(
        pattern="^([0-9a-f]{16}|[0-9a-f]{64})$", description="A prepared key.", examples=["5f0c1e7a9b3d2c48"]
    )
    leaked: StrictBool = Field(False, description="Trust no earlier key of this kind any longer.")


class PreparedHouseKey(BaseModel):
    kind: KeyKind
    key: str = Field(description="A signing key's fingerprint, or a deck key's id.")
    file: str = Field(description="Its name in the keys folder.")


class HouseKey(PreparedHouseKey):
    state: Literal["active", "retired", "leaked"]
    present: bool = Field(description="Whether the node that answers has the file.")
    used_by: dict[str, int] = Field(description="Rows encrypted with it, by table.", examples=[{"seats": 3}])
    needed: bool = Field(description="False once the live store can do without the file.")


class HouseKeys(BaseModel):
    keys: list[HouseKey]
    unused_files: list[str] = Field(description="Key files on this node that have never been active.")
    sweeping: bool = Field(description="Whether seats are still being moved off earlier keys.")
    exposed_rounds: list[str] = Field(description="Up to 1,000 unfinished rounds whose deck key leaked.")


@routes.add("GET /v1/house/keys", OperatorScope.ADMIN, HouseKeys)
async def list_house_keys(call: Call) -> Reply:
    """The house's keys, past and present, and what still needs each."""
    return Reply(await key_report(call.house))


@routes.add("POST /v1/house/keys", OperatorScope.ADMIN, PreparedHouseKey, refusals=[Code.CONFLICT])
async def prepare_house_key(call: Call, body: HouseKeyRequest) -> Reply:
    """Makes a key file in this node's keys folder. Nothing uses it until it is rotated to."""
    key = await rotation.prepare_key(call.house, body.kind)
    return Reply({"kind": body.kind, "key": key, "file": key_file(call.house.keys, body.kind, key)})


@routes.add("POST /v1/house/keys/rotate", OperatorScope.ADMIN, HouseKeys, refusals=[Code.CONFLICT])
async def rotate_house_key(call: Call, body: RotationRequest) -> Reply:
    """Makes a prepared key active on every node. Safe to repeat. A leaked deck key also closes the house."""
    await rotation.rotate_key(call.house, body.kind, body.key, body.leaked)
    return Reply(await key_report(call.house))
