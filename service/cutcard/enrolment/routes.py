"""Signing keys, sign-up and sign-in."""

from functools import partial
from typing import Annotated

from pydantic import AfterValidator, Field, StrictBool

from cutcard.base.errors import Code, RefusedError
from cutcard.base.fields import Body, Hash, Text, TypedDict
from cutcard.enrolment import invitations, key_changes
from cutcard.enrolment.invitations import NewInvitation, UsableInvitation
from cutcard.enrolment.key_changes import AccountKeys
from cutcard.enrolment.sign_in import SignedIn, SignIn, sign_in
from cutcard.enrolment.sign_up import Applicant, SignUpPolicy, accept_invitation, sign_up, sign_up_policy
from cutcard.enrolment.signing_keys import SigningKeys, register_keys, usable_key
from cutcard.enrolment.statements import SignedAccount
from cutcard.http.access import Open
from cutcard.http.call import Call
from cutcard.http.rate_limits import address_group
from cutcard.http.routing import Routes
from cutcard.players.api_keys.keys import READS_PLAYERS, OperatorScope, PlayerScope
from cutcard.players.api_keys.routes import caller_of
from cutcard.players.signatures import SentSigned

routes = Routes("Accounts")

PublicKey = Annotated[Hash, AfterValidator(usable_key), Field(description="Ed25519: 32 bytes in hex.")]
Token = Annotated[Text, AfterValidator(str.strip)]
_SIGN_IN_REFUSALS = (Code.FORBIDDEN, Code.NOT_FOUND, Code.CONFLICT, Code.WRONG_SIGNATURE)


class SigningKeysRequest(Body):
    play_key: PublicKey
    withdrawal_key: PublicKey

    @property
    def keys(self) -> SigningKeys:
        return SigningKeys(self.play_key, self.withdrawal_key)


class SignUpRequest(SigningKeysRequest):
    signed: SentSigned = Field(description="A `cutcard.sign-in.v1`, by the withdrawal key.")
    name: Text | None = None
    referrer: Text | None = Field(None, description="Another player's id or referral code.")
    terms: Hash | None = Field(None, description="The hash of the terms that the player accepts.")
    invitation: Token | None = Field(None, description="Its account keeps its own name and referrer.")


class SignInRequest(Body):
    signed: SentSigned = Field(description="A `cutcard.sign-in.v1`, by either of the account's keys.")


class StopKeyChangeRequest(Body):
    signed: SentSigned = Field(description="A `cutcard.stop-key-change.v1`, by the old withdrawal key.")


class InvitationRequest(Body):
    replaces_keys: StrictBool = Field(False, description="True for a player who has lost their phrase.")


class InvitationCheckRequest(Body):
    invitation: Token


class RegisteredKeys(TypedDict):
    account: SignedAccount


@routes.add("POST /v1/me/signing-keys", PlayerScope.WITHDRAW, refusals=[Code.CONFLICT, Code.ROUND_OPEN])
async def register_signing_keys(call: Call, body: SigningKeysRequest) -> RegisteredKeys:
    """From here on the house takes your bets and withdrawals only with signatures. It cannot be undone."""
    return {"account": await register_keys(call.house, call.player, body.keys)}


@routes.add("GET /v1/me/signing-keys", PlayerScope.READ)
async def get_own_signing_keys(call: Call) -> AccountKeys:
    """The house's statement of your keys, and any change of them that is under way."""
    return await key_changes.read_account_keys(call.house, call.player)


@routes.add("GET /v1/sign-up", Open.ANYONE)
async def get_sign_up_policy(call: Call) -> SignUpPolicy:
    """How to get an account here."""
    return sign_up_policy(call.house)


@routes.add(
    "POST /v1/sign-up", Open.ANYONE, refusals=[*_SIGN_IN_REFUSALS, Code.ROUND_OPEN, Code.HOUSE_FROZEN]
)
async def sign_up_with_keys(call: Call, body: SignUpRequest) -> SignedIn:
    """Gives these keys an account, and signs in. An invitation that replaces keys only starts the change."""
    applicant = Applicant(body.keys, SignIn.checked(body.signed, call.house.id), body.terms)
    if body.invitation:
        return await accept_invitation(call.house, applicant, body.invitation)
    return await sign_up(call.house, applicant, body.name, body.referrer, partial(_hold_to_rate, call))


async def _hold_to_rate(call: Call) -> None:
    limiter = call.node.sign_up_limiter
    if limiter is None:
        return
    verdict = await limiter.count(f"sign-up/{address_group(call.client.host if call.client else '')}")
    if not verdict.is_allowed:
        detail = "Too many accounts have been made from this address. Try again later."
        raise RefusedError(Code.RATE_LIMITED, detail, retry_after_s=verdict.reset_s)


@routes.add("POST /v1/sign-in", Open.ANYONE, refusals=_SIGN_IN_REFUSALS)
async def sign_in_with_key(call: Call, body: SignInRequest) -> SignedIn:
    """Makes the API key whose hash was signed work. Signed by the play key, it cannot withdraw."""
    return await sign_in(call.house, SignIn.checked(body.signed, call.house.id))


@routes.add(
    "POST /v1/key-changes/stop", Open.ANYONE, refusals=[Code.NOT_FOUND, Code.CONFLICT, Code.WRONG_SIGNATURE]
)
async def stop_key_change(call: Call, body: StopKeyChangeRequest) -> AccountKeys:
    """Keeps the account's keys as they are."""
    return await key_changes.stop_change(call.house, body.signed)


@routes.add("POST /v1/invitations/check", Open.ANYONE, refusals=[Code.NOT_FOUND])
async def check_invitation(call: Call, body: InvitationCheckRequest) -> UsableInvitation:
    """Whether a link can still be used. This does not use it."""
    return await invitations.check_invitation(call.house, body.invitation)


@routes.add("POST /v1/players/{player_id}/invitations", OperatorScope.PLAYERS, refusals=[Code.CONFLICT])
async def invite_player(call: Call, player_id: str, body: InvitationRequest) -> NewInvitation:
    """A one-time link. An account that has keys, or has had money, needs `admin` and `cashier` too."""
    return await invitations.invite(call.house, caller_of(call), player_id, body.replaces_keys)


@routes.add("POST /v1/players/{player_id}/invitations/cancel", OperatorScope.PLAYERS)
async def cancel_invitation(call: Call, player_id: str) -> AccountKeys:
    """Ends a player's link, and stops a change of keys that is under way."""
    return await invitations.cancel_invitation(call.house, player_id)


@routes.add("GET /v1/players/{player_id}/signing-keys", READS_PLAYERS)
async def get_player_signing_keys(call: Call, player_id: str) -> AccountKeys:
    """The house's statement of a player's keys, and any change of them that is under way."""
    return await key_changes.read_account_keys(call.house, player_id)
