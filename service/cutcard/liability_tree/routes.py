"""The daily roots, and a player's place under the newest."""

from cutcard.evidence.routes import hold_to_rate
from cutcard.http.access import Open
from cutcard.http.call import Call
from cutcard.http.queries import Paging
from cutcard.http.routing import Routes
from cutcard.liability_tree.inclusion import signed_inclusion
from cutcard.liability_tree.roots import roots_page
from cutcard.liability_tree.shapes import Inclusion, PublishedRoots
from cutcard.players.api_keys.keys import PlayerScope

routes = Routes("History")


@routes.add("GET /v1/liabilities/roots", Open.ANYONE)
async def list_liability_roots(call: Call, page: Paging) -> PublishedRoots:
    """What the house has signed that it owes on each day, newest first."""
    return await roots_page(call.house.store, page)


@routes.add("GET /v1/liabilities/inclusion", PlayerScope.READ)
async def get_inclusion(call: Call) -> Inclusion:
    """The newest root, and the player's leaves with their paths to it."""
    await hold_to_rate(call)
    return await signed_inclusion(call.house, call.player)
