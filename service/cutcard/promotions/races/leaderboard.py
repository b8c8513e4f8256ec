"""A race's standings as players and the operator see them.

Excluded players keep their rank, so that a running race tells nobody of an exclusion. They are passed over
at the close.
"""

from dataclasses import dataclass
from typing import Self

from cutcard.house.house import House
from cutcard.promotions.periods import PeriodState, pseudonym
from cutcard.promotions.prizes import prizes_of_period
from cutcard.promotions.races.races import Race, find_race
from cutcard.promotions.standings import Standing, count_players, leaders, rank_of, standing_of
from cutcard.promotions.unrounded import format_unrounded
from cutcard.store.base import Reader
from cutcard.store.paging import Page, read_cursor
from cutcard_verify.protocol.encoding import Json, format_amount, format_time


@dataclass(frozen=True, slots=True)
class _Board:
    race: Race
    awarded: dict[str, int]

    @classmethod
    async def load(cls, reader: Reader, race_id: str) -> Self:
        race = await find_race(reader, race_id)
        return cls(race, {prize.player: prize.amount for prize in await prizes_of_period(reader, race_id)})

    def entry(self, rank: int, standing: Standing) -> Json:
        prize = self._prize(rank, standing.player)
        return {
            "rank": rank,
            "pseudonym": pseudonym(self.race.period.id, standing.player),
            "counted_usd": format_unrounded(standing.usd),
            "reached": format_time(standing.reached),
            "prize": None if prize is None else format_amount(prize),
        }

    def _prize(self, rank: int, player: str) -> int | None:
        if self.race.period.state is not PeriodState.OPEN:
            return self.awarded.get(player)
        prizes = self.race.plan.prizes
        return prizes[rank - 1] if rank <= len(prizes) else None


async def leaderboard_view(house: House, race_id: str, player: str, limit: int) -> Json:
    """Takes no snapshot, since pages poll this, and snapshots are few and may be held by long exports."""
    store = house.store
    board = await _Board.load(store, race_id)
    top = list(enumerate(await leaders(store, race_id, limit), start=1))
    own = next(((rank, standing) for rank, standing in top if standing.player == player), None)
    if own is None and (standing := await standing_of(store, race_id, player)):
        own = await rank_of(store, race_id, standing), standing
    return {
        "race": board.race.view(house.clock()),
        "players": await count_players(store, race_id),
        "leaders": [board.entry(*ranked) for ranked in top],
        "you": board.entry(*own) if own else None,
    }


async def standings_page(house: House, race_id: str, page: Page) -> Json:
    board = await _Board.load(house.store, race_id)
    offset = read_cursor(page.cursor, "cursor", 0)
    standings = await leaders(house.store, race_id, page.limit + 1, offset)
    return {
        "race": board.race.view(house.clock()),
        "standings": [
            {"player": standing.player, **board.entry(rank, standing)}
            for rank, standing in enumerate(standings[: page.limit], start=offset + 1)
        ],
        "next": str(offset + page.limit) if len(standings) > page.limit else None,
    }
