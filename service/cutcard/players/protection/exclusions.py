"""Cool-off and self-exclusion. Either can be lengthened, and nobody can shorten one."""

from typing import Annotated

from cutcard.base.clock import DAY_MS
from cutcard.base.errors import Code, RefusedError
from cutcard.base.fields import TimeText, TypedDict, about
from cutcard.house.house import House
from cutcard.house.state import require_in_service
from cutcard.players.player import find_player, mark_protected
from cutcard.players.protection.events import EXCLUSION_STARTED, ExclusionData, ExclusionKind, Setter
from cutcard.store.base import Reader, Transaction
from cutcard_verify.protocol.encoding import format_time, parse_time

MOST_DAYS: dict[ExclusionKind, int] = {"cool_off": 42, "self_exclusion": 3660}
FOR_EVER = parse_time("9999-12-31T00:00:00.000Z")


class Exclusions(TypedDict):
    cool_off_until: TimeText | None
    self_exclusion_until: Annotated[TimeText | None, about("In the year 9999 where it is permanent.")]


async def is_excluded(reader: Reader, player: str, now: int) -> bool:
    """Whether the player must be left out of promotions: cooling off, self-excluded, or closed."""
    select = (
        "SELECT 1 FROM players WHERE id = ? AND (state = 'closed' "
        "OR EXISTS (SELECT 1 FROM exclusions WHERE player = players.id AND until > ?))"
    )
    return await reader.row(select, player, now) is not None


async def running_exclusions(reader: Reader, player: str, now: int) -> dict[str, int]:
    """When each kind that is in force ends."""
    rows = await reader.rows("SELECT kind, until FROM exclusions WHERE player = ? AND until > ?", player, now)
    return {row["kind"]: row["until"] for row in rows}


async def exclusions_view(reader: Reader, player: str, now: int) -> Exclusions:
    ends = {kind: format_time(end) for kind, end in (await running_exclusions(reader, player, now)).items()}
    return {"cool_off_until": ends.get("cool_off"), "self_exclusion_until": ends.get("self_exclusion")}


async def start_exclusion(
    house: House, player: str, kind: ExclusionKind, set_by: Setter, days: int | None, until: int | None
) -> None:
    """Give `days` or `until`. With neither, the exclusion is permanent."""
    async with house.transaction(player) as transaction:
        await require_in_service(transaction)
        await find_player(transaction, player)
        now = house.clock()
        if until is not None and not now < until <= now + MOST_DAYS[kind] * DAY_MS:
            detail = f"until: give a time within the next {MOST_DAYS[kind]} days."
            raise RefusedError(Code.INVALID_REQUEST, detail, "until")
        end = now + days * DAY_MS if days else until or FOR_EVER
        running = (await running_exclusions(transaction, player, now)).get(kind, 0)
        if end < running:
            detail = f"One already runs until {format_time(running)}, and nobody can shorten it."
            raise RefusedError(Code.CONFLICT, detail)
        await exclude(transaction, player, kind, end, set_by, now)


async def exclude(
    transaction: Transaction, player: str, kind: ExclusionKind, until: int, set_by: Setter, now: int
) -> None:
    """Does nothing where one of this kind already lasts as long."""
    if until <= (await running_exclusions(transaction, player, now)).get(kind, now):
        return
    transaction.upsert("exclusions", {"player": player, "kind": kind}, until=until)
    mark_protected(transaction, player)
    data = ExclusionData(player=player, kind=kind, until=format_time(until), set_by=set_by)
    EXCLUSION_STARTED.record(transaction, now, data)
