"""The API keys of players and of the operator, and the log of what the operator's keys did."""

from pydantic import Field, StrictBool

from cutcard.base.errors import Code, RefusedError
from cutcard.base.fields import Body, Text, TypedDict
from cutcard.http.call import Call
from cutcard.http.paths import player_exists
from cutcard.http.queries import Filter, Paging
from cutcard.http.routing import Routes
from cutcard.players.api_keys.keys import (
    ANY_OPERATOR,
    READS_PLAYERS,
    ApiKey,
    ApiKeys,
    Caller,
    NewApiKey,
    OperatorScope,
    PlayerScope,
    create_key,
    keys_page,
    operator_key_names,
    revoke_key,
)
from cutcard.players.api_keys.operator_log import LoggedActs, acts_page

routes = Routes("Accounts")


class PlayerKeyRequest(Body):
    name: Text | None = None
    scopes: list[PlayerScope] = Field(min_length=1, max_length=20, examples=[["read", "play"]])


class ReplacementKeyRequest(Body):
    name: Text | None = None
    scopes: list[PlayerScope] = Field(list(PlayerScope), min_length=1, max_length=20)
    revoke_others: StrictBool = Field(False, description="Revokes every key that the player had.")


class OperatorKeyRequest(Body):
    name: Text | None = None
    scopes: list[OperatorScope] = Field(min_length=1, max_length=20, examples=[["events"]])


class OperatorKey(TypedDict):
    id: str
    name: str | None
    scopes: list[str]


def caller_of(call: Call) -> Caller:
    if call.caller is None:
        raise RefusedError(Code.UNAUTHORIZED, "This route needs a key.")
    return call.caller


@routes.add("GET /v1/me/keys", PlayerScope.READ)
async def list_own_keys(call: Call, page: Paging) -> ApiKeys:
    """Your keys, newest first, without their secrets."""
    return await keys_page(call.house.store, call.player, page)


@routes.add("POST /v1/me/keys", PlayerScope.WITHDRAW, refusals=[Code.CONFLICT])
async def create_own_key(call: Call, body: PlayerKeyRequest) -> NewApiKey:
    """Makes a key with some of this key's scopes. A bot needs only `read` and `play`."""
    return await create_key(call.house, caller_of(call), call.player, body.name, body.scopes)


@routes.add("POST /v1/me/keys/{key_id}/revoke", PlayerScope.WITHDRAW)
async def revoke_own_key(call: Call, key_id: str) -> ApiKey:
    """Stops one of your keys, whose scopes this key must have."""
    return await revoke_key(call.house, caller_of(call), call.player, key_id)


@routes.add("GET /v1/players/{player_id}/keys", READS_PLAYERS)
async def list_player_keys(call: Call, player_id: str, page: Paging) -> ApiKeys:
    """A player's keys, newest first, without their secrets."""
    await player_exists(call)
    return await keys_page(call.house.store, player_id, page)


@routes.add("POST /v1/players/{player_id}/keys", OperatorScope.ADMIN, refusals=[Code.CONFLICT])
async def create_player_key(call: Call, player_id: str, body: ReplacementKeyRequest) -> NewApiKey:
    """A new key for a player who has lost theirs. Needs the scopes `players` and `cashier` too."""
    caller = caller_of(call)
    return await create_key(call.house, caller, player_id, body.name, body.scopes, body.revoke_others)


@routes.add("POST /v1/players/{player_id}/keys/{key_id}/revoke", OperatorScope.PLAYERS)
async def revoke_player_key(call: Call, player_id: str, key_id: str) -> ApiKey:
    """Stops one of a player's keys."""
    return await revoke_key(call.house, caller_of(call), player_id, key_id)


@routes.add("GET /v1/operator/me", ANY_OPERATOR)
async def get_own_operator_key(call: Call) -> OperatorKey:
    """The key that asks, and what it may do. The root key's id is `operator`."""
    caller = caller_of(call)
    names = await operator_key_names(call.house.store)
    return {"id": caller.key_id, "name": names[caller.key_id], "scopes": sorted(caller.scopes)}


@routes.add("GET /v1/operator/keys", OperatorScope.ADMIN)
async def list_operator_keys(call: Call, page: Paging) -> ApiKeys:
    """The scoped operator keys, newest first. The root key is a setting, and is not among them."""
    return await keys_page(call.house.store, None, page)


@routes.add("POST /v1/operator/keys", OperatorScope.ADMIN, refusals=[Code.CONFLICT])
async def create_operator_key(call: Call, body: OperatorKeyRequest) -> NewApiKey:
    """Makes an operator key with some of this key's scopes."""
    return await create_key(call.house, caller_of(call), None, body.name, body.scopes)


@routes.add("POST /v1/operator/keys/{key_id}/revoke", OperatorScope.ADMIN)
async def revoke_operator_key(call: Call, key_id: str) -> ApiKey:
    """Stops an operator key, whose scopes this key must have."""
    return await revoke_key(call.house, caller_of(call), None, key_id)


@routes.add("GET /v1/operator/log", OperatorScope.ADMIN)
async def read_operator_log(
    call: Call, page: Paging, actor: Filter = None, action: Filter = None
) -> LoggedActs:
    """Every change made with an operator's key, newest first."""
    return await acts_page(call.house, actor, action, page)
