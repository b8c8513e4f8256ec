"""A player's balances and ledger."""

from cutcard.http.call import Call
from cutcard.http.queries import DEFAULT_LIMIT, Cursor, Limit, Paging
from cutcard.http.routing import Routes
from cutcard.ledger.shapes import Balances, LatestEntries, Ledger
from cutcard.ledger.statements import balances_view, latest_entries, ledger_page
from cutcard.players.api_keys.keys import PlayerScope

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
    return await latest_entries(call.house.store, call.player, page)
