"""What the dealer and the cashier ask before taking money. With no limit or exclusion, it costs no read."""

from cutcard.base.errors import Code, RefusedError
from cutcard.players.player import Player
from cutcard.players.protection.exclusions import FOR_EVER, is_excluded, running_exclusions
from cutcard.players.protection.limits import Limit, limits_in_force
from cutcard.players.protection.pace import longest_pace_s, require_pace
from cutcard.players.protection.usage import limit_with_usage, used_by_deposits, used_by_play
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
    limits = await limits_in_force(transaction, player.id, now) if player.protected else []
    await _require_room(transaction, limits, currency, stake, "bets", now)
    await require_pace(transaction, player.id, longest_pace_s(limits), now)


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
    for limit, used in (await used_by_play(transaction, limits, currency, now)).items():
        if used + stake > limit.amount:
            usage = limit_with_usage(limit, used, now)
            detail = (
                f"This puts {format_amount(stake)} {currency} at stake, and the {usage['kind']} limit of "
                f"{usage['amount']} a {usage['period']} leaves {usage['remaining']} until {usage['resets']}."
            )
            raise RefusedError(Code.PLAYER_LIMIT, detail, member)
