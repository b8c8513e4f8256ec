"""How much of each limit is used, and the overview that shows it.

A round counts on the day that it ends. Until then, its stakes and all that it holds count as both wagered
and lost, in every current period. So however the round ends, it cannot take the player past a limit.
"""

from typing import Annotated

from cutcard.base.clock import DAY_MS
from cutcard.base.fields import AmountText, TimeText, about
from cutcard.base.money import load_amount, load_amounts
from cutcard.house.house import House
from cutcard.house.tables.table import stored_rules
from cutcard.players.player import find_player
from cutcard.players.protection.counting import count_play
from cutcard.players.protection.events import LimitFacts, PaceFacts
from cutcard.players.protection.exclusions import Exclusions, exclusions_view
from cutcard.players.protection.limits import PACE, PLAY_KINDS, Limit, limits_in_force
from cutcard.players.protection.pace import longest_pace_s
from cutcard.players.protection.periods import earliest_day, period_days
from cutcard.store.base import Reader, Transaction
from cutcard_verify.protocol.encoding import format_amount, format_time


class LimitWithUsage(LimitFacts):
    used: Annotated[AmountText, about("Unfinished rounds count as lost, their held Play bets too.")]
    remaining: Annotated[AmountText, about("Under a loss limit, the period's net winnings add to it.")]
    resets: TimeText


class Protection(Exclusions):
    limits: list[LimitWithUsage]
    paces: list[PaceFacts]
    seconds_between_rounds: Annotated[int, about("The longest of `paces` and the house's own.")]


async def protection_view(house: House, player: str) -> Protection:
    async with house.store.transaction(player) as transaction:
        await find_player(transaction, player)
        now = house.clock()
        limits = await limits_in_force(transaction, player, now)
        used = {
            limit: await used_by_deposits(transaction, limit, now)
            for limit in limits
            if limit.name.kind == "deposit"
        }
        for currency in {limit.name.currency for limit in limits if limit.name.kind in PLAY_KINDS}:
            used |= await used_by_play(transaction, limits, currency, now)
        return {
            "limits": [limit_with_usage(limit, used[limit], now) for limit in limits if limit in used],
            "paces": [limit.pace_facts() for limit in limits if limit.name.kind == PACE],
            "seconds_between_rounds": longest_pace_s(limits),
            **await exclusions_view(transaction, player, now),
        }


def limit_with_usage(limit: Limit, used: int, now: int) -> LimitWithUsage:
    return {
        **limit.limit_facts(),
        "used": format_amount(max(0, used)),
        "remaining": format_amount(max(0, limit.amount - used)),
        "resets": format_time(period_days(limit.name.period, now).stop * DAY_MS),
    }


async def used_by_play(
    transaction: Transaction, limits: list[Limit], currency: str, now: int
) -> dict[Limit, int]:
    """For a player's wager and loss limits in this currency. A loss is negative while they are ahead."""
    on_play = [limit for limit in limits if limit.name.kind in PLAY_KINDS]
    if not on_play:
        return {}
    player = on_play[0].name.player
    # Even where no limit is in this currency, so that uncounted rounds never pile up.
    await count_play(transaction, player)
    applying = [limit for limit in on_play if limit.name.currency == currency]
    if not applying:
        return {}
    at_stake = await _at_stake(transaction, player, currency)
    select = "SELECT day, staked, returned FROM play_days WHERE player = ? AND currency = ? AND day >= ?"
    rows = await transaction.rows(select, player, currency, earliest_day(now))
    used = {}
    for limit in applying:
        first_day = period_days(limit.name.period, now).start
        days = [row for row in rows if row["day"] >= first_day]
        returned = sum(load_amount(row["returned"]) for row in days) if limit.name.kind == "loss" else 0
        used[limit] = at_stake + sum(load_amount(row["staked"]) for row in days) - returned
    return used


async def used_by_deposits(reader: Reader, limit: Limit, now: int) -> int:
    """Counts only the deposits that became money to bet: not those that are withdraw-only, or reversed."""
    start = period_days(limit.name.period, now).start * DAY_MS
    select = (
        "SELECT amount FROM deposits WHERE player = ? AND currency = ? AND time >= ? "
        "AND state = 'credited' AND withdraw_only = 0"
    )
    rows = await reader.rows(select, limit.name.player, limit.name.currency, start)
    return sum(load_amount(row["amount"]) for row in rows)


async def _at_stake(reader: Reader, player: str, currency: str) -> int:
    select = (
        "SELECT bets, reserved, game_tables.rules FROM seats JOIN rounds ON rounds.id = seats.round "
        "JOIN game_tables ON game_tables.id = seats.table_id "
        "WHERE seats.player = ? AND rounds.currency = ? AND rounds.ended IS NULL"
    )
    at_stake = 0
    for row in await reader.rows(select, player, currency):
        game, bets = stored_rules(row["rules"]).game, load_amounts(row["bets"])
        held = game.hold(bets) if row["reserved"] is None else load_amount(row["reserved"])
        at_stake += sum(bets.values()) + held
    return at_stake
