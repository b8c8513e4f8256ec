"""Each player's counted USD in a period, and their order: most first, then who got there first.

A total was reached when the last round that is still part of it settled. That depends on the rounds
alone, and not on when they were counted. Within one millisecond, the lower player id comes first.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Self

from cutcard.dealer.round_rows import SELECT_ROUNDS, round_from_row
from cutcard.promotions.lookup import Key, rows_by_key
from cutcard.promotions.periods import Period
from cutcard.promotions.unrounded import from_sortable, to_sortable
from cutcard.store.base import Argument, Reader, Row, Transaction

_RANKED = f"FROM period_totals WHERE period = ? AND usd > '{to_sortable(0)}'"
_LAST_REPLAYED = (
    "SELECT MAX(settled) FROM lost_results AS own WHERE player = ? AND settled <= ? AND counted <> '0' "
    "AND NOT EXISTS (SELECT 1 FROM lost_results WHERE round = own.round AND state = 'reversed')"
)


@dataclass(frozen=True, slots=True)
class Standing:
    player: str
    usd: int
    """An unrounded amount, above zero."""
    reached: int

    @classmethod
    def from_row(cls, row: Row) -> Self:
        return cls(row["player"], from_sortable(row["usd"]), row["reached"])


@dataclass(slots=True)
class Gain:
    """What one batch of rounds does to one total."""

    period: Period
    usd: int = 0
    reached: int = 0
    has_reversal: bool = False


async def leaders(reader: Reader, period_id: str, limit: int, offset: int = 0) -> list[Standing]:
    select = f"SELECT * {_RANKED} ORDER BY usd DESC, reached, player LIMIT ? OFFSET ?"
    rows = await reader.rows(select, period_id, limit, offset)
    return [Standing.from_row(row) for row in rows]


async def standing_of(reader: Reader, period_id: str, player: str) -> Standing | None:
    row = await reader.row(f"SELECT * {_RANKED} AND player = ?", period_id, player)
    return Standing.from_row(row) if row else None


async def rank_of(reader: Reader, period_id: str, standing: Standing) -> int:
    select = (
        "SELECT COUNT(*) FROM period_totals WHERE period = ? AND usd >= ? AND player <> ? "
        "AND (usd > ? OR (reached, player) < (?, ?))"
    )
    usd, player = to_sortable(standing.usd), standing.player
    ahead: int = await reader.value(select, period_id, usd, player, usd, standing.reached, player)
    return ahead + 1


async def count_players(reader: Reader, period_id: str) -> int:
    count: int = await reader.value(f"SELECT COUNT(*) {_RANKED}", period_id)
    return count


async def add_gains(transaction: Transaction, gains: Mapping[Key, Gain]) -> None:
    """The keys are a period's id and a player's."""
    stored = await rows_by_key(transaction, "period_totals", ("period", "player"), gains)
    rows: list[tuple[Argument, ...]] = []
    for key, gain in gains.items():
        usd, reached = gain.usd, gain.reached
        if row := stored.get(key):
            usd, reached = usd + from_sortable(row["usd"]), max(reached, row["reached"])
        if gain.has_reversal:
            reached = await _last_counted(transaction, key[1], gain.period.start, reached)
        rows.append((*key, to_sortable(usd), reached))
    await transaction.write_many(
        "INSERT INTO period_totals (period, player, usd, reached) VALUES (?, ?, ?, ?) "
        "ON CONFLICT (period, player) DO UPDATE SET usd = excluded.usd, reached = excluded.reached",
        rows,
    )


async def _last_counted(reader: Reader, player: str, start: int, latest: int) -> int:
    """When the player last settled a round, up to `latest`, ignoring reversed ones and any that count 0."""
    replayed = await reader.value(_LAST_REPLAYED, player, latest)
    start, skipped = max(start, replayed or start), 0
    select = (
        f"{SELECT_ROUNDS} WHERE rounds.player = ? AND rounds.state = 'settled' "
        "AND rounds.ended BETWEEN ? AND ? ORDER BY rounds.ended DESC, rounds.seq DESC LIMIT 1 OFFSET ?"
    )
    while row := await reader.row(select, player, start, latest, skipped):
        found = round_from_row(row)
        if found.game.settle(found.dealt, found.bets, found.decision, str(found.currency)).counted:
            return found.ended or start
        skipped += 1
    return start
