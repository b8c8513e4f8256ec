"""The Daily giveaway and its draws."""

from typing import Annotated, Literal

from fastapi import Query
from pydantic import BaseModel, Field, StrictBool
from starlette.responses import StreamingResponse

from cutcard.base.errors import Code, RefusedError, SetupError
from cutcard.base.fields import Body, Currency, PositiveAmount, Reference, Text, Time
from cutcard.http.access import Open
from cutcard.http.call import JSON_LINES, Call, Reply
from cutcard.http.queries import Paging
from cutcard.http.routing import Routes
from cutcard.players.api_keys.keys import OperatorScope, PlayerScope
from cutcard.promotions.giveaways import cancelling, relay, series, views
from cutcard.promotions.giveaways.draws import Stage, find_draw
from cutcard.promotions.giveaways.shapes import Draw, GiveawayFacts, TicketsText
from cutcard.promotions.shapes import Pseudonym
from cutcard_verify.draws.tickets import MOST_PRIZES

routes = Routes("Promotions")

StateFilter = Annotated[Stage | None, Query(description="`open` stands for scheduled, running and counting.")]


class GiveawayRequest(Body):
    name: Text = Field(examples=["Daily giveaway"])
    start: Time | None = Field(None, description="Of the first day. Leave it out to start at once.")
    currency: Currency = Field(description="Of the prizes. Rounds in every currency earn tickets.")
    prizes: list[PositiveAmount] = Field(
        min_length=1, max_length=MOST_PRIZES, description="Of each day, first place first."
    )
    beacon: StrictBool | None = Field(None, description="By default, whether CUTCARD_BEACON_URL is set.")
    reference: Reference = Field(
        description="Names one giveaway in the whole store, which makes a repeat safe."
    )


class Giveaway(GiveawayFacts):
    id: str
    state: Literal["active", "stopped", "cancelled"]


class Giveaways(BaseModel):
    giveaways: list[Giveaway]
    next: str | None


class Draws(BaseModel):
    draws: list[Draw]
    next: str | None


class OwnTickets(BaseModel):
    pseudonym: Pseudonym
    tickets: TicketsText


class OwnDraw(Draw):
    you: OwnTickets


class OwnDraws(BaseModel):
    draws: list[OwnDraw]
    next: str | None


async def _giveaway_exists(call: Call) -> None:
    await series.find_giveaway(call.house.store, call.path_params["giveaway_id"])


async def _draw_exists(call: Call) -> None:
    await find_draw(call.house.store, call.path_params["draw_id"])


def _has_beacon(asked: bool | None) -> bool:
    try:
        return asked is not False and bool(relay.require_relay() if asked else relay.relay_url())
    except SetupError as error:
        raise RefusedError(Code.CONFLICT, f"beacon: {error}", "beacon") from None


@routes.add(
    "POST /v1/giveaways", OperatorScope.PROMOTIONS, Giveaway, refusals=[Code.CONFLICT, Code.HOUSE_FROZEN]
)
async def create_giveaway(call: Call, body: GiveawayRequest) -> Reply:
    """Announces a giveaway, which is drawn and paid for every UTC day until it is stopped."""
    plan = series.GiveawayPlan(
        body.name, body.start, body.currency, tuple(body.prizes), _has_beacon(body.beacon)
    )
    return Reply((await series.create_giveaway(call.house, plan, body.reference)).view())


@routes.add("GET /v1/giveaways", Open.ANYONE, Giveaways)
async def list_giveaways(call: Call, page: Paging) -> Reply:
    """The most recently made first."""
    return Reply(await series.giveaways_page(call.house.store, page))


@routes.add(
    "POST /v1/giveaways/{giveaway_id}/stop", OperatorScope.PROMOTIONS, Giveaway, exists=_giveaway_exists
)
async def stop_giveaway(call: Call, giveaway_id: str) -> Reply:
    """Opens no more days, and cancels any that has not begun. Today's is still drawn."""
    return Reply((await cancelling.end_giveaway(call.house, giveaway_id, cancels_begun_days=False)).view())


@routes.add(
    "POST /v1/giveaways/{giveaway_id}/cancel", OperatorScope.PROMOTIONS, Giveaway, exists=_giveaway_exists
)
async def cancel_giveaway(call: Call, giveaway_id: str) -> Reply:
    """Opens no more days, and cancels each draw that is not frozen, today's included."""
    return Reply((await cancelling.end_giveaway(call.house, giveaway_id, cancels_begun_days=True)).view())


@routes.add("GET /v1/draws", Open.ANYONE, Draws)
async def list_draws(call: Call, page: Paging, state: StateFilter = None) -> Reply:
    """Each day of each giveaway, the most recently opened first."""
    return Reply(await views.draws_page(call.house, None, state, page))


@routes.add("GET /v1/tickets", PlayerScope.READ, OwnDraws)
async def list_tickets(call: Call, page: Paging, state: StateFilter = None) -> Reply:
    """As GET /v1/draws, with the player's own pseudonym and tickets in each draw."""
    return Reply(await views.draws_page(call.house, call.player, state, page))


@routes.add("GET /v1/draws/{draw_id}", Open.ANYONE, Draw, exists=_draw_exists)
async def get_draw(call: Call, draw_id: str) -> Reply:
    """One draw, as it now stands."""
    return Reply(await views.draw_view(call.house, await find_draw(call.house.store, draw_id)))


@routes.add("GET /v1/draws/{draw_id}/file", Open.ANYONE, [JSON_LINES], exists=_draw_exists)
async def export_draw(call: Call, draw_id: str) -> StreamingResponse:
    """A file for `cutcard-verify`, with all that the house has signed for the draw so far."""
    draw = await find_draw(call.house.store, draw_id)
    headers = {"Content-Disposition": f'attachment; filename="{draw.id}-{draw.stage.value}.jsonl"'}
    return StreamingResponse(views.draw_file(call.house.store, draw), 200, headers, JSON_LINES)


@routes.add(
    "POST /v1/draws/{draw_id}/cancel",
    OperatorScope.PROMOTIONS,
    Draw,
    exists=_draw_exists,
    refusals=[Code.CONFLICT],
)
async def cancel_draw(call: Call, draw_id: str) -> Reply:
    """Calls off one day whose list is not frozen. The giveaway's other days go on."""
    return Reply(await views.draw_view(call.house, await cancelling.cancel_draw(call.house, draw_id)))
