"""How much of each limit is used.

A round counts on the day that it ends. Until then its stakes and its held Play bet count in every current
period, as wagered and as lost, so no way of finishing it can pass a limit. `count_play` must run first.
"""

from collections.abc import Sequence

from cutcard.base.clock import DAY_MS
from cutcard.base.money import load_amount, load_amounts
from cutcard.house.tables.table import stored_rules
from cutcard.players.protection.limits import Limit
from cutcard.players.protection.periods import earliest_day, period_days
from cutcard.store.base import Reader


async def used_by_play(reader: Reader, limits: Sequence[Limit], now: int) -> dict[Limit, int]:
    """For wager and loss limits of one player and currency. A loss is negative while the player is ahead."""
    if not limits:
        return {}
    player, currency = limits[0].name.player, limits[0].name.currency
    at_stake = await _at_stake(reader, player, currency)
    rows = await reader.rows(
        "SELECT day, staked, returned FROM play_days WHERE player = ? AND currency = ? AND day >= ?",
        *(player, currency, earliest_day(now)),
    )
    used = {}
    for limit in limits:
        first_day = period_days(limit.name.period, now).start
        days = [row for row in rows if row["day"] >= first_day]
        returned = sum(load_amount(row["returned"]) for row in days) if limit.name.kind == "loss" else 0
        used[limit] = at_stake + sum(load_amount(row["staked"]) for row in days) - returned
    return used


async def used_by_deposits(reader: Reader, limit: Limit, now: int) -> int:
    """A deposit counts only while it is money to bet: not where it was withdraw-only, or is reversed."""
    rows = await reader.rows(
        "SELECT amount FROM deposits WHERE player = ? AND currency = ? AND time >= ? "
        "AND state = 'credited' AND withdraw_only = 0",
        *(limit.name.player, limit.name.currency, period_days(limit.name.period, now).start * DAY_MS),
    )
    return sum(load_amount(row["amount"]) for row in rows)


async def _at_stake(reader: Reader, player: str, currency: str) -> int:
    rows = await reader.rows(
        "SELECT rounds.bets, game_tables.rules FROM seats JOIN rounds ON rounds.id = seats.round "
        "JOIN game_tables ON game_tables.id = seats.table_id "
        "WHERE seats.player = ? AND rounds.currency = ? AND rounds.ended IS NULL",
        *(player, currency),
    )
    unfinished = [(stored_rules(row["rules"]).game, load_amounts(row["bets"])) for row in rows]
    return sum(sum(bets.values()) + game.hold(bets) for game, bets in unfinished)
