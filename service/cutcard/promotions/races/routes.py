"""The Bet Race."""

from pydantic import Field, StrictBool

from cutcard.base.errors import Code
from cutcard.base.fields import Body, Currency, PositiveAmount, Reference, Text, Time
from cutcard.http.access import Open
from cutcard.http.call import REPLY_HEADERS, Call
from cutcard.http.queries import DEFAULT_LIMIT, Limit, Paging
from cutcard.http.routing import Routes
from cutcard.players.api_keys.keys import OperatorScope, PlayerScope
from cutcard.promotions.events import PrizeTable
from cutcard.promotions.periods import PeriodState
from cutcard.promotions.progress import COUNTING_LOCK
from cutcard.promotions.races import races, series
from cutcard.promotions.races.leaderboard import (
    Leaderboard,
    PublicLeaderboard,
    RaceStandings,
    find_public_race,
    leaderboard_view,
    public_leaderboard,
    standings_page,
)
from cutcard.promotions.races.races import Race, RacePlan, Races
from cutcard.promotions.races.schedule import Repeat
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
    repeat: Repeat | None = Field(
        None,
        description="Runs it again at the same times until it is stopped. "
        "With no `start`, each race begins as the last ends.",
    )
    public: StrictBool = Field(False, description="Lets anyone read its leaderboard, with no key.")


class RaceVisibilityRequest(Body):
    public: StrictBool


async def _race_exists(call: Call) -> None:
    await races.find_race(call.house.store, call.path_params["race_id"], call.house.clock())


async def _is_public(call: Call) -> None:
    await find_public_race(call.house, call.path_params["race_or_series_id"])


@routes.add("POST /v1/races", OperatorScope.PROMOTIONS, refusals=[Code.CONFLICT])
async def create_race(call: Call, body: RaceRequest) -> Race:
    """Announces a race. It closes and pays by itself."""
    table = PrizeTable(name=body.name, currency=body.currency, prizes=list(map(format_amount, body.prizes)))
    plan = RacePlan(table, body.start, body.end, body.repeat, body.public)
    return await races.create_race(call.house, plan, body.reference)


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


@routes.add("GET /v1/public/leaderboards/{race_or_series_id}", Open.ANYONE, exists=_is_public)
async def get_public_leaderboard(
    call: Call, race_or_series_id: str, limit: Limit = DEFAULT_LIMIT
) -> PublicLeaderboard:
    """A public race's leaders, which a page on any site may read. A series gives its current race."""
    # Set first, so that the page can read a 404 too.
    call.scope[REPLY_HEADERS] = [*call.scope.get(REPLY_HEADERS, ()), (b"access-control-allow-origin", b"*")]
    return await public_leaderboard(call.house, race_or_series_id, limit)


@routes.add("GET /v1/races/{race_id}/standings", OperatorScope.PROMOTIONS, exists=_race_exists)
async def get_standings(call: Call, race_id: str, page: Paging) -> RaceStandings:
    """Every rank, with its player's id."""
    return await standings_page(call.house, race_id, page)


@routes.add("POST /v1/races/{race_id}/cancel", OperatorScope.PROMOTIONS, refusals=[Code.CONFLICT])
async def cancel_race(call: Call, race_id: str) -> Race:
    """Ends a race that has not closed. Nobody wins it. If it repeats, the next one still runs."""
    return await races.cancel_race(call.house, race_id)


@routes.add("POST /v1/races/{race_id}/stop", OperatorScope.PROMOTIONS, refusals=[Code.CONFLICT])
async def stop_race(call: Call, race_id: str) -> Race:
    """Stops this race's series. A race that has begun runs to its end, and the others are cancelled."""
    return await series.stop_repeating(call.house, race_id)


@routes.add("POST /v1/races/{race_id}/visibility", OperatorScope.PROMOTIONS, exists=_race_exists)
async def set_race_visibility(call: Call, race_id: str, body: RaceVisibilityRequest) -> Race:
    """Makes the leaderboard public or private, for the race's whole series."""
    async with call.house.transaction(COUNTING_LOCK) as transaction:
        return await races.set_visibility(transaction, race_id, body.public, call.house.clock())
