"""The relay, which needs no API key."""

from pydantic import Field, SkipValidation, TypeAdapter, ValidationError

from cutcard.base.errors import Code, RefusedError
from cutcard.base.fields import Body, Seed
from cutcard.dealer.relay.relaying import relay_decision, relay_seed, sealed_by
from cutcard.dealer.shapes import PublicRound
from cutcard.http.access import Open
from cutcard.http.call import Call
from cutcard.http.routing import Routes
from cutcard.players.signatures import PlayerSigned, SentSigned

routes = Routes("Play")
_SENT_SIGNED: TypeAdapter[PlayerSigned] = TypeAdapter(SentSigned)


class RelayRequest(Body):
    client_seed: Seed = Field(description="The seed that the bet was sealed with.")
    # Not even its shape is looked at before the deal.
    signed: SkipValidation[PlayerSigned | None] = Field(None, description="The `cutcard.decision.v1`.")


@routes.add(
    "POST /v1/rounds/{round_id}/relay",
    Open.RELAY,
    refusals=[Code.CONFLICT, Code.BET_LIMIT, Code.WRONG_SIGNATURE],
)
async def relay(call: Call, round_id: str, body: RelayRequest) -> PublicRound:
    """
    Deals a signed round, and then takes its decision. The deal stands even if the decision is refused.
    A step that was already taken gives the round as it stands. A wrong seed, an unsigned round and an
    unknown id all get the same `not-found`.
    """
    player = await sealed_by(call.house.store, round_id, body.client_seed)
    if player is None:
        raise RefusedError(Code.NOT_FOUND, "No signed round has this id and this seed.")
    # In a transaction of its own, or a player could guess at their cards and leave the bad hands undealt.
    dealt = await relay_seed(call.house, player, round_id, body.client_seed)
    if body.signed is None:
        return dealt
    try:
        signed = _SENT_SIGNED.validate_python(body.signed)
    except ValidationError as error:
        reason = error.errors()[0]["ctx"]["error"]
        raise RefusedError(Code.INVALID_REQUEST, f"signed: {reason}.", "signed") from None
    return await relay_decision(call.house, player, round_id, signed)
