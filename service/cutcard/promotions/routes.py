"""Prizes from races and giveaways."""

from typing import Annotated

from fastapi import Query
from pydantic import BaseModel, Field

from cutcard.base.fields import AmountText, Currency, TimeText
from cutcard.http.call import Call, Reply
from cutcard.http.queries import Paging
from cutcard.http.routing import Routes
from cutcard.players.api_keys.keys import OperatorScope, PlayerScope
from cutcard.promotions.prizes import prizes_page

routes = Routes("Promotions")


class Prize(BaseModel):
    id: str
    kind: str = Field(examples=["race", "giveaway"])
    period: str = Field(description="The id of the race or giveaway.")
    place: int
    player: str
    currency: Currency
    amount: AmountText
    awarded: TimeText
    paid: TimeText | None = Field(description="Null until the amount is in the winner's balance.")
    waiting_for_room: bool = Field(description="The balance is too full. It is paid once there is room.")


class Prizes(BaseModel):
    prizes: list[Prize]
    next: str | None


@routes.add("GET /v1/winnings", PlayerScope.READ, Prizes)
async def list_winnings(call: Call, page: Paging) -> Reply:
    """The player's prizes, newest first."""
    return Reply(await prizes_page(call.house.store, call.player, page))


@routes.add("GET /v1/prizes", OperatorScope.PROMOTIONS, Prizes)
async def list_prizes(
    call: Call, page: Paging, player: Annotated[str | None, Query(max_length=64)] = None
) -> Reply:
    """Every prize, or one player's, newest first."""
    return Reply(await prizes_page(call.house.store, player, page))
