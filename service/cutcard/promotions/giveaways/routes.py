"""The Daily giveaway and its draws."""

from typing import Annotated

from fastapi import Query
from pydantic import Field, StrictBool
from starlette.responses import StreamingResponse

from cutcard.base.errors import Code, RefusedError, SetupError
from cutcard.base.fields import Body, Currency, PositiveAmount, Reference, Text, Time, TypedDict
from cutcard.http.access import Open
from cutcard.http.call import JSON_LINES, Call
from cutcard.http.queries import Paging
from cutcard.http.routing import Routes
from cutcard.players.api_keys.keys import OperatorScope, PlayerScope
from cutcard.promotions.giveaways import draws, relay, series, views
from cutcard.promotions.giveaways.draws import Stage, find_draw
from cutcard.promotions.giveaways.events import GiveawayTerms
from cutcard.promotions.giveaways.series import Giveaway, Giveaways
from cutcard.promotions.giveaways.views import Draw, OwnDraw, draw_view, own_view
from cutcard_verify.draws.tickets import MOST_PRIZES
from cutcard_verify.protocol.encoding import format_amount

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
    reference: Reference = Field(description="Unique among giveaways, which makes a repeat safe.")


class Draws(TypedDict):
    draws: list[Draw]
    next: str | None


class OwnDraws(TypedDict):
    draws: list[OwnDraw]
    next: str | None


def _has_beacon(asked: bool | None) -> bool:
    try:
        if asked is None:
            return relay.relay_url() is not None
        return asked and bool(relay.require_relay())
    except SetupError as error:
        raise RefusedError(Code.CONFLICT, f"beacon: {error}", "beacon") from None


@routes.add("POST /v1/giveaways", OperatorScope.PROMOTIONS, refusals=[Code.CONFLICT, Code.HOUSE_FROZEN])
async def create_giveaway(call: Call, body: GiveawayRequest) -> Giveaway:
    """Announces a giveaway, which is drawn and paid for every UTC day until it is stopped."""
    prizes, has_beacon = [format_amount(prize) for prize in body.prizes], _has_beacon(body.beacon)
    terms = GiveawayTerms(name=body.name, currency=body.currency, prizes=prizes, beacon=has_beacon)
    return await series.create_giveaway(call.house, terms, body.start, body.reference)


@routes.add("GET /v1/giveaways", Open.ANYONE)
async def list_giveaways(call: Call, page: Paging) -> Giveaways:
    """The most recently made first."""
    return await series.giveaways_page(call.house.store, page)


@routes.add("POST /v1/giveaways/{giveaway_id}/stop", OperatorScope.PROMOTIONS)
async def stop_giveaway(call: Call, giveaway_id: str) -> Giveaway:
    """Opens no more days, and cancels any that has not begun. Today's is still drawn."""
    return await series.end_giveaway(call.house, giveaway_id, cancels_begun_days=False)


@routes.add("POST /v1/giveaways/{giveaway_id}/cancel", OperatorScope.PROMOTIONS)
async def cancel_giveaway(call: Call, giveaway_id: str) -> Giveaway:
    """Opens no more days, and cancels each draw that is not frozen, today's included."""
    return await series.end_giveaway(call.house, giveaway_id, cancels_begun_days=True)


@routes.add("GET /v1/draws", Open.ANYONE)
async def list_draws(call: Call, page: Paging, state: StateFilter = None) -> Draws:
    """Each day of each giveaway, the most recently opened first."""
    found, following = await views.draws_page(call.house.store, state, page)
    return {"draws": [await draw_view(call.house, draw) for draw in found], "next": following}


@routes.add("GET /v1/tickets", PlayerScope.READ)
async def list_tickets(call: Call, page: Paging, state: StateFilter = None) -> OwnDraws:
    """As GET /v1/draws, with the player's own pseudonym and tickets in each draw."""
    found, following = await views.draws_page(call.house.store, state, page)
    return {"draws": [await own_view(call.house, draw, call.player) for draw in found], "next": following}


@routes.add("GET /v1/draws/{draw_id}", Open.ANYONE)
async def get_draw(call: Call, draw_id: str) -> Draw:
    """One draw, as it now stands."""
    return await draw_view(call.house, await find_draw(call.house.store, draw_id))


@routes.add("GET /v1/draws/{draw_id}/file", Open.ANYONE, [JSON_LINES])
async def export_draw(call: Call, draw_id: str) -> StreamingResponse:
    """A file for `cutcard-verify`, with all that the house has signed for the draw so far."""
    draw = await find_draw(call.house.store, draw_id)
    headers = {"Content-Disposition": f'attachment; filename="{draw.id}-{draw.stage.value}.jsonl"'}
    return StreamingResponse(views.draw_file(call.house.store, draw), 200, headers, JSON_LINES)


@routes.add("POST /v1/draws/{draw_id}/cancel", OperatorScope.PROMOTIONS, refusals=[Code.CONFLICT])
async def cancel_draw(call: Call, draw_id: str) -> Draw:
    """Calls off one day whose list is not frozen. The giveaway's other days go on."""
    return await draw_view(call.house, await draws.cancel_draw(call.house, draw_id))
