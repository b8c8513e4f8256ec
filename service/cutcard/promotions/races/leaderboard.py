"""A race's standings as the public, players and the operator see them.

Excluded players keep their rank, so that a running race tells nobody of an exclusion. They are passed over
at the close.
"""

from typing import Annotated

from cutcard.base.errors import Code, RefusedError
from cutcard.base.fields import AmountText, TimeText, TypedDict, about
from cutcard.house.house import House
from cutcard.promotions.periods import Pseudonym, pseudonym
from cutcard.promotions.prizes import prizes_of_period
from cutcard.promotions.races.races import Race, find_race
from cutcard.promotions.races.series import current_race
from cutcard.promotions.standings import Standing, count_players, leaders, rank_of, standing_of
from cutcard.promotions.unrounded import UsdText, format_unrounded
from cutcard.store.paging import Page, read_cursor
from cutcard_verify.protocol.encoding import format_time


class PublicRaceEntry(TypedDict):
    rank: int
    pseudonym: Pseudonym
    counted_usd: UsdText
    prize: Annotated[AmountText | None, about("This rank's prize; once the race is closed, what was won.")]


class RaceEntry(PublicRaceEntry):
    reached: Annotated[TimeText, about("When this total was reached. The earlier wins a tie.")]


class PublicLeaderboard(TypedDict):
    race: Race
    players: Annotated[int, about("How many have a rank.")]
    leaders: list[PublicRaceEntry]


class Leaderboard(TypedDict):
    race: Race
    players: Annotated[int, about("How many have a rank.")]
    leaders: list[RaceEntry]
    you: Annotated[RaceEntry | None, about("Null until one of your rounds has counted.")]


class NamedRaceEntry(RaceEntry):
    player: str


class RaceStandings(TypedDict):
    race: Race
    standings: list[NamedRaceEntry]
    next: str | None


async def leaderboard_view(house: House, race_id: str, player: str, limit: int) -> Leaderboard:
    """Pages poll this, so it takes no snapshot: there are few, and long exports may hold them all."""
    store = house.store
    race, awarded = await _race_and_awards(house, race_id)
    top = list(enumerate(await leaders(store, race_id, limit), start=1))
    own = next(((rank, standing) for rank, standing in top if standing.player == player), None)
    if own is None and (standing := await standing_of(store, race_id, player)):
        own = await rank_of(store, race_id, standing), standing
    return {
        "race": race,
        "players": await count_players(store, race_id),
        "leaders": [_entry(race, awarded, rank, standing) for rank, standing in top],
        "you": _entry(race, awarded, *own) if own else None,
    }


async def find_public_race(house: House, race_or_series: str) -> str:
    race_id = await current_race(house.store, race_or_series, house.clock()) or race_or_series
    if not await house.store.row("SELECT 1 FROM races WHERE id = ? AND is_public = 1", race_id):
        raise RefusedError(Code.NOT_FOUND, "No public race or series has that id.")
    return race_id


async def public_leaderboard(house: House, race_or_series: str, limit: int) -> PublicLeaderboard:
    race, awarded = await _race_and_awards(house, await find_public_race(house, race_or_series))
    top = enumerate(await leaders(house.store, race["id"], limit), start=1)
    return {
        "race": race,
        "players": await count_players(house.store, race["id"]),
        "leaders": [_public_entry(race, awarded, rank, standing) for rank, standing in top],
    }


async def standings_page(house: House, race_id: str, page: Page) -> RaceStandings:
    race, awarded = await _race_and_awards(house, race_id)
    offset = read_cursor(page.cursor, "cursor", 0)
    standings = await leaders(house.store, race_id, page.limit + 1, offset)
    return {
        "race": race,
        "standings": [
            {"player": standing.player, **_entry(race, awarded, rank, standing)}
            for rank, standing in enumerate(standings[: page.limit], start=offset + 1)
        ],
        "next": str(offset + page.limit) if len(standings) > page.limit else None,
    }


async def _race_and_awards(house: House, race_id: str) -> tuple[Race, dict[str, str]]:
    race = await find_race(house.store, race_id, house.clock())
    return race, {prize["player"]: prize["amount"] for prize in await prizes_of_period(house.store, race_id)}


def _entry(race: Race, awarded: dict[str, str], rank: int, standing: Standing) -> RaceEntry:
    return {**_public_entry(race, awarded, rank, standing), "reached": format_time(standing.reached)}


def _public_entry(race: Race, awarded: dict[str, str], rank: int, standing: Standing) -> PublicRaceEntry:
    """It does not say when the player last played."""
    offered = race["prizes"][rank - 1] if rank <= len(race["prizes"]) else None
    return {
        "rank": rank,
        "pseudonym": pseudonym(race["id"], standing.player),
        "counted_usd": format_unrounded(standing.usd),
        "prize": awarded.get(standing.player) if race["state"] in ("closed", "cancelled") else offered,
    }
