"""Making a player."""

from pydantic import BaseModel, Field

from cutcard.base.errors import Code
from cutcard.base.fields import Body, Reference, Text
from cutcard.http.access import Open
from cutcard.http.call import Call, Reply
from cutcard.http.routing import Routes
from cutcard.players.signup import signup

routes = Routes("Accounts")


class PlayerRequest(Body):
    name: Text | None = None
    referrer: Text | None = Field(None, description="Another player's id or referral code. It never changes.")
    reference: Reference | None = Field(
        None, description="Your own id for this player, which makes a repeat safe."
    )


class NewPlayer(BaseModel):
    id: str = Field(examples=["ply_3f9a1c0d7be24a6881d5"])
    api_key: str | None = Field(description="Shown once: null on a repeat.")
    referral_code: str


@routes.add("POST /v1/players", Open.SIGN_UP, NewPlayer, refusals=[Code.CONFLICT])
async def create_player(call: Call, body: PlayerRequest) -> Reply:
    """In a demo house this needs no key, and gives play money in every currency."""
    return Reply(await signup.create_player(call.house, body.name, body.referrer, body.reference))
