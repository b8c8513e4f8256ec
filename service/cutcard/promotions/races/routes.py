"""The Bet Race."""

from pydantic import Field

from cutcard.base.errors import Code
from cutcard.base.fields import Body, Currency, PositiveAmount, Reference, Text, Time
from cutcard.http.access import Open
from cutcard.http.call import Call
from cutcard.http.queries import DEFAULT_LIMIT, Limit, Paging
from cutcard.http.routing import Routes
from cutcard.players.api_keys.keys import OperatorScope, PlayerScope
from cutcard.promotions.events import PrizeTable
from cutcard.promotions.periods import PeriodState
from cutcard.promotions.races import races
from cutcard.promotions.races.leaderboard import Leaderboard, RaceStandings, leaderboard_view, standings_page
from cutcard.promotions.races.races import Race, Races
from cutcard_verify.protocol.encoding import format_amount

routes = Routes("Promotions")


class RaceRequest(Body):
    name: Text = Field(examples=["Weekend race"])
    start: Time | None = Field(None, description="Never in the past. Leave it out to start at once.")
    end: Time
    currency: Currency = Field(description="Of the prizes. Rounds in every currency count.")
    prizes: list[PositiveAmount] = Field(
        min_length=1, max_length=races.MOST_PLACES, description="First place first."
    )
    reference: Reference = Field(description="Names one race in the whole store, which makes a repeat safe.")


async def _race_exists(call: Call) -> None:
    await races.find_race(call.house.store, call.path_params["race_id"], call.house.clock())


@routes.add("POST /v1/races", OperatorScope.PROMOTIONS, refusals=[Code.CONFLICT])
async def create_race(call: Call, body: RaceRequest) -> Race:
    """Announces a race. It closes and pays by itself."""
    table = PrizeTable(name=body.name, currency=body.currency, prizes=list(map(format_amount, body.prizes)))
    return await races.create_race(call.house, table, body.start, body.end, body.reference)


@routes.add("GET /v1/races", Open.ANYONE)
async def list_races(call: Call, page: Paging, state: PeriodState | None = None) -> Races:
    """The most recently made first. `open` stands for scheduled, running and counting."""
    return await races.races_page(call.house, state, page)


@routes.add("GET /v1/races/{race_id}", Open.ANYONE)
async def get_race(call: Call, race_id: str) -> Race:
    """One race, as it now stands."""
    return await races.find_race(call.house.store, race_id, call.house.clock())


@routes.add("GET /v1/races/{race_id}/leaderboard", PlayerScope.READ, exists=_race_exists)
async def get_leaderboard(call: Call, race_id: str, limit: Limit = DEFAULT_LIMIT) -> Leaderboard:
    """The leaders under their pseudonyms, and the player's own rank."""
    return await leaderboard_view(call.house, race_id, call.player, limit)


@routes.add("GET /v1/races/{race_id}/standings", OperatorScope.PROMOTIONS, exists=_race_exists)
async def get_standings(call: Call, race_id: str, page: Paging) -> RaceStandings:
    """Every rank, with its player's id."""
    return await standings_page(call.house, race_id, page)


@routes.add("POST /v1/races/{race_id}/cancel", OperatorScope.PROMOTIONS, refusals=[Code.CONFLICT])
async def cancel_race(call: Call, race_id: str) -> Race:
    """Ends a race that has not closed. Nobody wins it."""
    return await races.cancel_race(call.house, race_id)
