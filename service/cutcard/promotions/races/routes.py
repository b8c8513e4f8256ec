"""The Bet Race."""

from typing import Literal

from pydantic import BaseModel, Field

from cutcard.base.errors import Code
from cutcard.base.fields import AmountText, Body, Currency, PositiveAmount, Reference, Text, Time, TimeText
from cutcard.http.access import Open
from cutcard.http.call import Call, Reply
from cutcard.http.queries import DEFAULT_LIMIT, Limit, Paging
from cutcard.http.routing import Routes
from cutcard.players.api_keys.keys import OperatorScope, PlayerScope
from cutcard.promotions.periods import PeriodState, Pseudonym
from cutcard.promotions.races import races
from cutcard.promotions.races.leaderboard import leaderboard_view, standings_page
from cutcard.promotions.races.shapes import RaceFacts
from cutcard.promotions.unrounded import UsdText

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


class Race(RaceFacts):
    id: str
    state: Literal["scheduled", "running", "counting", "closed", "cancelled"]
    waiting_rounds: int = Field(description="Rounds that the standings lack, for want of a USD rate.")


class Races(BaseModel):
    races: list[Race]
    next: str | None


class RaceEntry(BaseModel):
    rank: int
    pseudonym: Pseudonym
    counted_usd: UsdText
    reached: TimeText = Field(description="When this total was reached. The earlier wins a tie.")
    prize: AmountText | None = Field(description="This rank's prize; once the race is closed, what was won.")


class Leaderboard(BaseModel):
    race: Race
    players: int = Field(description="How many have a rank.")
    leaders: list[RaceEntry]
    you: RaceEntry | None = Field(description="Null until one of your rounds has counted.")


class NamedRaceEntry(RaceEntry):
    player: str


class RaceStandings(BaseModel):
    race: Race
    standings: list[NamedRaceEntry]
    next: str | None


async def _race_exists(call: Call) -> None:
    await races.find_race(call.house.store, call.path_params["race_id"])


@routes.add("POST /v1/races", OperatorScope.PROMOTIONS, Race, refusals=[Code.CONFLICT])
async def create_race(call: Call, body: RaceRequest) -> Reply:
    """Announces a race. It closes and pays by itself."""
    plan = races.RacePlan(body.name, body.start, body.end, body.currency, tuple(body.prizes))
    return Reply((await races.create_race(call.house, plan, body.reference)).view(call.house.clock()))


@routes.add("GET /v1/races", Open.ANYONE, Races)
async def list_races(call: Call, page: Paging, state: PeriodState | None = None) -> Reply:
    """The most recently made first. `open` stands for scheduled, running and counting."""
    return Reply(await races.races_page(call.house, state, page))


@routes.add("GET /v1/races/{race_id}", Open.ANYONE, Race, exists=_race_exists)
async def get_race(call: Call, race_id: str) -> Reply:
    """One race, as it now stands."""
    return Reply((await races.find_race(call.house.store, race_id)).view(call.house.clock()))


@routes.add("GET /v1/races/{race_id}/leaderboard", PlayerScope.READ, Leaderboard, exists=_race_exists)
async def get_leaderboard(call: Call, race_id: str, limit: Limit = DEFAULT_LIMIT) -> Reply:
    """The leaders under their pseudonyms, and the player's own rank."""
    return Reply(await leaderboard_view(call.house, race_id, call.player, limit))


@routes.add("GET /v1/races/{race_id}/standings", OperatorScope.PROMOTIONS, RaceStandings, exists=_race_exists)
async def get_standings(call: Call, race_id: str, page: Paging) -> Reply:
    """Every rank, with its player's id."""
    return Reply(await standings_page(call.house, race_id, page))


@routes.add(
    "POST /v1/races/{race_id}/cancel",
    OperatorScope.PROMOTIONS,
    Race,
    exists=_race_exists,
    refusals=[Code.CONFLICT],
)
async def cancel_race(call: Call, race_id: str) -> Reply:
    """Ends a race that has not closed. Nobody wins it."""
    return Reply((await races.cancel_race(call.house, race_id)).view(call.house.clock()))
