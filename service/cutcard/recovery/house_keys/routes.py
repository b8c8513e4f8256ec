"""Rotating the house's signing key and deck key."""

from pydantic import Field, StrictBool

from cutcard.base.errors import Code
from cutcard.base.fields import Body
from cutcard.house.key_changes import KeyKind
from cutcard.http.call import Call
from cutcard.http.routing import Routes
from cutcard.players.api_keys.keys import OperatorScope
from cutcard.recovery import rotation
from cutcard.recovery.key_report import HouseKeys, PreparedHouseKey, describe_key, key_report

routes = Routes("Recovery")


class HouseKeyRequest(Body):
    kind: KeyKind


class RotationRequest(HouseKeyRequest):
    key: str = Field(
        pattern="^([0-9a-f]{16}|[0-9a-f]{64})$", description="A prepared key.", examples=["5f0c1e7a9b3d2c48"]
    )
    leaked: StrictBool = Field(False, description="Trust no earlier key of this kind any longer.")


@routes.add("GET /v1/house/keys", OperatorScope.ADMIN)
async def list_house_keys(call: Call) -> HouseKeys:
    """The house's keys, past and present, and what still needs each."""
    return await key_report(call.house)


@routes.add("POST /v1/house/keys", OperatorScope.ADMIN, refusals=[Code.CONFLICT])
async def prepare_house_key(call: Call, body: HouseKeyRequest) -> PreparedHouseKey:
    """Makes a key file in this node's keys folder. Nothing uses it until it is rotated to."""
    return describe_key(call.house.keys, body.kind, await rotation.prepare_key(call.house, body.kind))


@routes.add("POST /v1/house/keys/rotate", OperatorScope.ADMIN, refusals=[Code.CONFLICT])
async def rotate_house_key(call: Call, body: RotationRequest) -> HouseKeys:
    """Makes a prepared key active on every node. Safe to repeat. A leaked deck key also closes the house."""
    await rotation.rotate_key(call.house, body.kind, body.key, body.leaked)
    return await key_report(call.house)
