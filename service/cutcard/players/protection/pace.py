"""The least time from one of a player's bets to the next, at any table."""

from functools import cache

from pydantic import Field

from cutcard.base.clock import SECOND_MS
from cutcard.base.errors import Code, RefusedError
from cutcard.base.settings import EnvironmentSettings, read_settings
from cutcard.players.protection.limits import PACE, Limit
from cutcard.store.base import Reader

LONGEST_PACE_S = 3600


class PaceSettings(EnvironmentSettings):
    seconds_between_rounds: int = Field(0, ge=0, le=LONGEST_PACE_S)


@cache
def house_pace_s() -> int:
    return read_settings(PaceSettings).seconds_between_rounds


def longest_pace_s(limits: list[Limit]) -> int:
    return max([house_pace_s(), *(limit.amount for limit in limits if limit.name.kind == PACE)])


async def require_pace(reader: Reader, player: str, seconds: int, now: int) -> None:
    if not seconds:
        return
    select = "SELECT started FROM rounds WHERE player = ? AND state <> 'reshuffled' ORDER BY seq DESC LIMIT 1"
    last_bet = await reader.value(select, player)
    if last_bet is not None and (wait_ms := last_bet + seconds * SECOND_MS - now) > 0:
        wait_s = (wait_ms + SECOND_MS - 1) // SECOND_MS
        detail = f"Rounds start at least {seconds} s apart. Bet again in {wait_s} s."
        raise RefusedError(Code.PLAYER_LIMIT, detail, retry_after_s=wait_s)
