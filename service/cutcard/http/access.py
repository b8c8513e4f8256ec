"""Who may call a route."""

from contextlib import suppress
from enum import Enum

from cutcard.base.errors import Code, RefusedError
from cutcard.dealer.relay.relaying import sealed_by
from cutcard.http.call import REPLY_HEADERS, Call
from cutcard.http.rate_limits import RateLimiter, address_group
from cutcard.players.api_keys.keys import Caller, OperatorScope, PlayerScope


class Open(Enum):
    ANYONE = "anyone"
    PROBE = "probe"
    """A load balancer's question, which is never held to a rate limit."""
    RELAY = "relay"
    """Anyone, as a stranger. A right seed is counted apart, so that neighbours cannot crowd it out."""
    SIGN_UP = "sign-up"
    """Anyone in a demo house; otherwise the operator."""


Scope = PlayerScope | OperatorScope
Access = Open | Scope | tuple[Scope, ...]
"""Of several scopes, any one will do."""


def scopes_of(access: Access) -> tuple[Scope, ...]:
    if isinstance(access, Open):
        return ()
    return access if isinstance(access, tuple) else (access,)


async def admit(call: Call, access: Access) -> None:
    """Sets `call.caller`, or refuses."""
    if call.method == "GET":
        call.house.store.require_unmoved()  # A transaction checks this for itself.
    call.caller = None if access is Open.RELAY else await presented_caller(call)
    if call.node.limiter:
        await _hold_to_rate(call, call.node.limiter, access)
    if access is Open.SIGN_UP and not call.house.is_demo:
        access = OperatorScope.PLAYERS
    if not isinstance(access, Open):
        _require_scope(call, scopes_of(access))


async def presented_caller(call: Call) -> Caller | None:
    """Whose key the request carries, as the store now has it."""
    scheme, _, secret = call.headers.get("authorization", "").partition(" ")
    if scheme.lower() != "bearer" or not secret:
        return None
    return await call.node.keys.identify(call.house, secret.strip())


async def require_unrevoked(call: Call) -> None:
    """For a request that has waited since it was admitted."""
    if await presented_caller(call) != call.caller:
        raise RefusedError(Code.UNAUTHORIZED, "This key has been revoked.")


async def _hold_to_rate(call: Call, limiter: RateLimiter, access: Access) -> None:
    counted = call.caller.key_id if call.caller else address_group(call.client.host if call.client else "")
    if access is Open.RELAY and await _has_right_seed(call):
        # So that guesses, and relays for other rounds, use up none of this round's share.
        counted += f" {call.path_params['round_id']}"
    verdict = await limiter.count(counted)
    call.scope[REPLY_HEADERS] = verdict.headers()
    if not verdict.is_allowed:
        whose = "A key" if call.caller else "An address without a valid key"
        detail = f"{whose} may send {verdict.limit} requests in {limiter.limit.get_expiry()} s."
        raise RefusedError(Code.RATE_LIMITED, detail, retry_after_s=verdict.reset_s)


async def _has_right_seed(call: Call) -> bool:
    round_id = call.path_params["round_id"]
    with suppress(RefusedError, UnicodeError):
        seed = (await call.json()).get("client_seed")
        if isinstance(seed, str) and "\0" not in round_id:
            return await sealed_by(call.house.store, round_id, seed) is not None
    return False


def _require_scope(call: Call, scopes: tuple[Scope, ...]) -> None:
    if call.caller is None:
        raise RefusedError(Code.UNAUTHORIZED, "Send a valid key as `Authorization: Bearer <key>`.")
    is_player = call.caller.player is not None
    of_its_kind = [scope for scope in scopes if isinstance(scope, PlayerScope) == is_player]
    if not of_its_kind:
        raise RefusedError(
            Code.FORBIDDEN, f"This route needs {'an operator' if is_player else 'a player'}'s key."
        )
    if call.caller.scopes.isdisjoint(of_its_kind):
        names = " or ".join(f"`{scope.value}`" for scope in of_its_kind)
        raise RefusedError(Code.FORBIDDEN, f"This key lacks the scope {names}.")
