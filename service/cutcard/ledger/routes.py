"""A player's balances and ledger."""

from typing import Annotated

from fastapi import Depends

from cutcard.base.fields import Currency
from cutcard.http.call import Call
from cutcard.http.paths import player_exists
from cutcard.http.queries import DEFAULT_LIMIT, Cursor, Dates, Filter, Limit, Paging
from cutcard.http.routing import Routes
from cutcard.ledger.shapes import Balances, LatestEntries, Ledger
from cutcard.ledger.statements import balances_view, entries_of, latest_entries, ledger_page
from cutcard.players.api_keys.keys import OperatorScope, PlayerScope
from cutcard.store.paging import Where

routes = Routes("History")


@routes.add("GET /v1/balances", PlayerScope.READ)
async def get_balances(call: Call) -> Balances:
    """The player's balance in every currency."""
    return await balances_view(call.house.store, call.player)


@routes.add("GET /v1/ledger", PlayerScope.READ)
async def get_ledger(call: Call, after: Cursor = None, limit: Limit = DEFAULT_LIMIT) -> Ledger:
    """Every change of a balance, oldest first. An empty page means caught up."""
    return await ledger_page(call.house.store, call.player, after, limit)


@routes.add("GET /v1/ledger/latest", PlayerScope.READ)
async def get_latest_entries(call: Call, page: Paging) -> LatestEntries:
    """Every change of a balance, newest first."""
    return await latest_entries(call.house.store, entries_of(call.player), page)


async def _asked_entries(
    call: Call, player_id: str, dates: Dates, currency: Currency | None = None, subject: Filter = None
) -> Where:
    await player_exists(call)
    return entries_of(player_id, dates, currency, subject)


AskedEntries = Annotated[Where, Depends(_asked_entries)]


@routes.add("GET /v1/players/{player_id}/ledger", OperatorScope.SUPPORT)
async def get_player_ledger(
    call: Call, player_id: str, only: AskedEntries, after: Cursor = None, limit: Limit = DEFAULT_LIMIT
) -> Ledger:
    """A player's entries, oldest first. A round's id as `subject` gives that round's."""
    async with call.house.store.snapshot() as snapshot:
        return await ledger_page(snapshot, player_id, after, limit, only)


@routes.add("GET /v1/players/{player_id}/ledger/latest", OperatorScope.SUPPORT)
async def get_latest_player_entries(call: Call, only: AskedEntries, page: Paging) -> LatestEntries:
    """A player's entries, newest first."""
    async with call.house.store.snapshot() as snapshot:
        return await latest_entries(snapshot, only, page)
