"""Accounts."""

from typing import Annotated, Literal

from fastapi import Query
from pydantic import BaseModel, Field

from cutcard.base.errors import Code
from cutcard.base.fields import Body, Reason, TimeText
from cutcard.dealer.shapes import Balance
from cutcard.http.call import Call, Reply
from cutcard.http.queries import DEFAULT_LIMIT, Cursor, Limit
from cutcard.http.routing import Routes
from cutcard.ledger.statements import balances_of
from cutcard.players.accounts import account_view, change_account_state, search_accounts
from cutcard.players.api_keys.key_management import key_view
from cutcard.players.api_keys.keys import OperatorScope, PlayerScope
from cutcard.players.api_keys.routes import ApiKey, caller_of
from cutcard.players.protection.overview import exclusions_view
from cutcard.players.protection.shapes import Exclusions
from cutcard_verify.protocol.encoding import Json

routes = Routes("Accounts")

AccountState = Literal["active", "suspended", "closed"]
Search = Annotated[
    str | None, Query(max_length=200, description="An id or referral code, or part of a name or reference.")
]


class AccountStateRequest(Body):
    reason: Reason = Field(description="The player sees it.")


class Account(BaseModel):
    id: str
    name: str | None
    reference: str | None
    referrer: str | None
    referral_code: str
    state: AccountState
    time: TimeText


class OwnAccount(Account, Exclusions):
    key: ApiKey = Field(description="The key that asked.")


class AccountWithBalances(Account, Exclusions):
    balances: dict[str, Balance]


class Accounts(BaseModel):
    players: list[Account]
    next: str | None


async def _account(call: Call, player: str) -> Json:
    store = call.house.store
    return await account_view(store, player) | await exclusions_view(store, player, call.house.clock())


@routes.add("GET /v1/me", PlayerScope.READ, OwnAccount)
async def get_own_account(call: Call) -> Reply:
    """Your account, and what this key may do."""
    key = await key_view(call.house.store, call.player, caller_of(call).key_id)
    return Reply(await _account(call, call.player) | {"key": key})


@routes.add("GET /v1/players", OperatorScope.PLAYERS, Accounts)
async def search_players(
    call: Call,
    search: Search = None,
    state: AccountState | None = None,
    cursor: Cursor = None,
    limit: Limit = DEFAULT_LIMIT,
) -> Reply:
    """Players, newest first."""
    return Reply(await search_accounts(call.house, search, state, cursor, limit))


@routes.add("GET /v1/players/{player_id}", OperatorScope.PLAYERS, AccountWithBalances)
async def get_player(call: Call, player_id: str) -> Reply:
    """One account, with its balances."""
    account, balances = await _account(call, player_id), await balances_of(call.house.store, player_id)
    return Reply(account | {"balances": {currency: balance.view() for currency, balance in balances.items()}})


@routes.add("POST /v1/players/{player_id}/suspend", OperatorScope.PLAYERS, Account, refusals=[Code.CONFLICT])
async def suspend_player(call: Call, player_id: str, body: AccountStateRequest) -> Reply:
    """Stops bets and withdrawals until the account is reinstated or closed. Rounds can still be finished."""
    return Reply(await change_account_state(call.house, player_id, "suspended", body.reason))


@routes.add(
    "POST /v1/players/{player_id}/reinstate", OperatorScope.PLAYERS, Account, refusals=[Code.CONFLICT]
)
async def reinstate_player(call: Call, player_id: str, body: AccountStateRequest) -> Reply:
    """Ends a suspension. A cool-off or self-exclusion goes on."""
    return Reply(await change_account_state(call.house, player_id, "active", body.reason))


@routes.add("POST /v1/players/{player_id}/close", OperatorScope.PLAYERS, Account)
async def close_player(call: Call, player_id: str, body: AccountStateRequest) -> Reply:
    """Stops bets for good. The player can still finish rounds, read their history and withdraw."""
    return Reply(await change_account_state(call.house, player_id, "closed", body.reason))
