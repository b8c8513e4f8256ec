"""Accounts."""

from typing import Annotated

from fastapi import Query
from pydantic import Field

from cutcard.base.errors import Code
from cutcard.base.fields import Body, Reason, Reference, Text, about
from cutcard.http.access import Open
from cutcard.http.call import Call
from cutcard.http.queries import Paging
from cutcard.http.routing import Routes
from cutcard.ledger.balances import balances_of
from cutcard.ledger.shapes import Balance
from cutcard.players import signup
from cutcard.players.accounts import (
    Account,
    Accounts,
    AccountState,
    account_view,
    change_account_state,
    restriction_reason,
    search_accounts,
)
from cutcard.players.api_keys.keys import READS_PLAYERS, ApiKey, OperatorScope, PlayerScope, key_view
from cutcard.players.api_keys.routes import caller_of
from cutcard.players.protection.exclusions import Exclusions, exclusions_view

routes = Routes("Accounts")

Search = Annotated[
    str | None, Query(max_length=200, description="An id or referral code, or part of a name or reference.")
]


class PlayerRequest(Body):
    name: Text | None = None
    referrer: Text | None = Field(None, description="Another player's id or referral code. It never changes.")
    reference: Reference | None = Field(
        None, description="Your own id for this player, which makes a repeat safe."
    )


class AccountStateRequest(Body):
    reason: Reason = Field(description="The player sees it.")


class OwnAccount(Account, Exclusions):
    reason: Annotated[str | None, about("Why the account is suspended or closed.")]
    key: Annotated[ApiKey, about("The key that asked.")]


class AccountWithBalances(Account, Exclusions):
    balances: dict[str, Balance]


@routes.add("POST /v1/players", Open.SIGN_UP, refusals=[Code.CONFLICT])
async def create_player(call: Call, body: PlayerRequest) -> signup.NewPlayer:
    """In a demo house this needs no key, and gives play money in every currency."""
    return await signup.create_player(call.house, body.name, body.referrer, body.reference)


@routes.add("GET /v1/me", PlayerScope.READ)
async def get_own_account(call: Call) -> OwnAccount:
    """Your account, and what this key may do."""
    store, player = call.house.store, call.player
    exclusions = await exclusions_view(store, player, call.house.clock())
    key = await key_view(store, player, caller_of(call).key_id)
    account = await account_view(store, player)
    return {**account, "reason": await restriction_reason(store, account), **exclusions, "key": key}


@routes.add("GET /v1/players", READS_PLAYERS)
async def search_players(
    call: Call, page: Paging, search: Search = None, state: AccountState | None = None
) -> Accounts:
    """Players, newest first."""
    return await search_accounts(call.house, search, state, page)


@routes.add("GET /v1/players/{player_id}", READS_PLAYERS)
async def get_player(call: Call, player_id: str) -> AccountWithBalances:
    """One account, with its balances."""
    store = call.house.store
    account = await account_view(store, player_id)
    exclusions = await exclusions_view(store, player_id, call.house.clock())
    balances = {name: balance.view() for name, balance in (await balances_of(store, player_id)).items()}
    return {**account, **exclusions, "balances": balances}


@routes.add("POST /v1/players/{player_id}/suspend", OperatorScope.PLAYERS, refusals=[Code.CONFLICT])
async def suspend_player(call: Call, player_id: str, body: AccountStateRequest) -> Account:
    """Stops bets and withdrawals until the account is reinstated or closed. Rounds can still be finished."""
    return await change_account_state(call.house, player_id, "suspended", body.reason)


@routes.add("POST /v1/players/{player_id}/reinstate", OperatorScope.PLAYERS, refusals=[Code.CONFLICT])
async def reinstate_player(call: Call, player_id: str, body: AccountStateRequest) -> Account:
    """Ends a suspension. A cool-off or self-exclusion goes on."""
    return await change_account_state(call.house, player_id, "active", body.reason)


@routes.add("POST /v1/players/{player_id}/close", OperatorScope.PLAYERS)
async def close_player(call: Call, player_id: str, body: AccountStateRequest) -> Account:
    """Stops bets for good. The player can still finish rounds, read their history and withdraw."""
    return await change_account_state(call.house, player_id, "closed", body.reason)
