"""What the dealer and the cashier ask before taking money. An unprotected player costs them no read."""

from cutcard.base.clock import DAY_MS
from cutcard.base.errors import Code, RefusedError
from cutcard.players.player import Player
from cutcard.players.protection.counting import count_play
from cutcard.players.protection.exclusions import FOR_EVER, is_excluded, running_exclusions
from cutcard.players.protection.limits import PACE, PLAY_KINDS, Limit, limits_in_force
from cutcard.players.protection.pace import house_pace_s, require_pace
from cutcard.players.protection.periods import period_days
from cutcard.players.protection.usage import used_by_deposits, used_by_play
from cutcard.store.base import Reader, Transaction
from cutcard_verify.protocol.encoding import format_amount, format_time


async def require_not_excluded(reader: Reader, player: Player, now: int) -> None:
    if player.protected and (running := await running_exclusions(reader, player.id, now)):
        until = max(running.values())
        length = "for good" if until == FOR_EVER else f"until {format_time(until)}"
        detail = f"This account is excluded from play {length}. It can still finish rounds and withdraw."
        raise RefusedError(Code.ACCOUNT_RESTRICTED, detail)


async def guard_bet(transaction: Transaction, player: Player, currency: str, stake: int, now: int) -> None:
    """`stake` includes the held Play bet."""
    pace_s = house_pace_s()
    if player.protected:
        limits = await limits_in_force(transaction, player.id, now)
        await _require_room(transaction, limits, currency, stake, "bets", now)
        pace_s = max([pace_s, *(limit.amount for limit in limits if limit.name.kind == PACE)])
    await require_pace(transaction, player.id, pace_s, now)


async def guard_raise(transaction: Transaction, player: Player, currency: str, stake: int, now: int) -> None:
    if player.protected:
        limits = await limits_in_force(transaction, player.id, now)
        await _require_room(transaction, limits, currency, stake, "amount", now)


async def is_withdraw_only(reader: Reader, player: Player, currency: str, amount: int, now: int) -> bool:
    """Whether a deposit that has arrived must not become money to bet."""
    if not player.protected:
        return player.state == "closed"
    for limit in await limits_in_force(reader, player.id, now):
        applies = (limit.name.kind, limit.name.currency) == ("deposit", currency)
        if applies and await used_by_deposits(reader, limit, now) + amount > limit.amount:
            return True
    return await is_excluded(reader, player.id, now)


async def _require_room(
    transaction: Transaction, limits: list[Limit], currency: str, stake: int, member: str, now: int
) -> None:
    on_play = [limit for limit in limits if limit.name.kind in PLAY_KINDS]
    if not on_play:
        return
    # Whatever the currency, so that uncounted rounds never pile up.
    await count_play(transaction, on_play[0].name.player)
    applying = [limit for limit in on_play if limit.name.currency == currency]
    for limit, used in (await used_by_play(transaction, applying, now)).items():
        if used + stake > limit.amount:
            name = limit.name
            resets = format_time(period_days(name.period, now).stop * DAY_MS)
            detail = (
                f"This puts {format_amount(stake)} {currency} at stake, and the {name.kind} limit of "
                f"{format_amount(limit.amount)} a {name.period} leaves "
                f"{format_amount(max(0, limit.amount - used))} until {resets}."
            )
            raise RefusedError(Code.PLAYER_LIMIT, detail, member)
