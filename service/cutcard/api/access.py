"""Who may call a route."""

from enum import Enum

from cutcard.api.call import Call
from cutcard.errors import Code, RefusedError
from cutcard.players.api_keys import OperatorScope, PlayerScope, identify


class Open(Enum):
    ANYONE = "anyone"
    PROBE = "probe"
    """A load balancer's question, which is never held to a rate limit."""
    SIGN_UP = "sign-up"
    """Anyone in a demo house; otherwise the operator."""


Access = Open | PlayerScope | OperatorScope


async def admit(call: Call, access: Access) -> None:
    """Sets `call.caller`, or refuses."""
    if access is Open.PROBE:
        return
    scheme, _, secret = call.headers.get("authorization", "").partition(" ")
    if scheme.lower() == "bearer" and secret:
        call.caller = await identify(call.house, secret.strip())
    if access is Open.SIGN_UP and not call.house.is_demo:
        access = OperatorScope.PLAYERS
    if not isinstance(access, Open):
        _require_scope(call, access)


def _require_scope(call: Call, scope: PlayerScope | OperatorScope) -> None:
    if call.caller is None:
        raise RefusedError(Code.UNAUTHORIZED, "Send a valid key as `Authorization: Bearer <key>`.")
    is_for_players = isinstance(scope, PlayerScope)
    if is_for_players != (call.caller.player is not None):
        raise RefusedError(
            Code.FORBIDDEN, f"This route needs {'a player' if is_for_players else 'an operator'}'s key."
        )
    if scope not in call.caller.scopes:
        raise RefusedError(Code.FORBIDDEN, f"This key lacks the scope `{scope.value}`.")
