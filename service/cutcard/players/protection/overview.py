"""All that protects one player, with how much of each limit is used."""

from cutcard.base.clock import DAY_MS
from cutcard.house.house import House
from cutcard.players.player import find_player
from cutcard.players.protection.counting import count_play
from cutcard.players.protection.exclusions import MOST_DAYS, running_exclusions
from cutcard.players.protection.limits import PACE, PLAY_KINDS, Limit, limits_in_force
from cutcard.players.protection.pace import house_pace_s
from cutcard.players.protection.periods import period_days
from cutcard.players.protection.usage import used_by_deposits, used_by_play
from cutcard.store.base import Reader, Transaction
from cutcard_verify.protocol.encoding import Json, format_amount, format_time


async def protection_view(house: House, player: str) -> Json:
    async with house.store.transaction(player) as transaction:
        await find_player(transaction, player)
        now = house.clock()
        limits = await limits_in_force(transaction, player, now)
        used = await _usage(transaction, player, limits, now)
        paces = [limit for limit in limits if limit.name.kind == PACE]
        return {
            "limits": [_limit_view(limit, used[limit], now) for limit in limits if limit in used],
            "paces": [pace.view() for pace in paces],
            "seconds_between_rounds": max([house_pace_s(), *(pace.amount for pace in paces)]),
            **await exclusions_view(transaction, player, now),
        }


async def exclusions_view(reader: Reader, player: str, now: int) -> Json:
    running = await running_exclusions(reader, player, now)
    return {f"{kind}_until": format_time(running[kind]) if kind in running else None for kind in MOST_DAYS}


async def _usage(transaction: Transaction, player: str, limits: list[Limit], now: int) -> dict[Limit, int]:
    on_deposits = [limit for limit in limits if limit.name.kind == "deposit"]
    used = {limit: await used_by_deposits(transaction, limit, now) for limit in on_deposits}
    on_play = [limit for limit in limits if limit.name.kind in PLAY_KINDS]
    if on_play:
        await count_play(transaction, player)
    for currency in {limit.name.currency for limit in on_play}:
        applying = [limit for limit in on_play if limit.name.currency == currency]
        used |= await used_by_play(transaction, applying, now)
    return used


def _limit_view(limit: Limit, used: int, now: int) -> Json:
    return limit.view() | {
        "used": format_amount(max(0, used)),
        "remaining": format_amount(max(0, limit.amount - used)),
        "resets": format_time(period_days(limit.name.period, now).stop * DAY_MS),
    }
