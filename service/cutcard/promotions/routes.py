"""Prizes from races and giveaways."""

from typing import Annotated

from fastapi import Query

from cutcard.http.call import Call
from cutcard.http.queries import Paging
from cutcard.http.routing import Routes
from cutcard.players.api_keys.keys import OperatorScope, PlayerScope
from cutcard.promotions.prizes import Prizes, prizes_page

routes = Routes("Promotions")


@routes.add("GET /v1/winnings", PlayerScope.READ)
async def list_winnings(call: Call, page: Paging) -> Prizes:
    """The player's prizes, newest first."""
    return await prizes_page(call.house.store, call.player, page)


@routes.add("GET /v1/prizes", OperatorScope.PROMOTIONS)
async def list_prizes(
    call: Call, page: Paging, player: Annotated[str | None, Query(max_length=64)] = None
) -> Prizes:
    """Every prize, or one player's, newest first."""
    return await prizes_page(call.house.store, player, page)
