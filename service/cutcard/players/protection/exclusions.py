"""Cool-off and self-exclusion. Either can be lengthened, and nobody can shorten one."""

from cutcard.base.clock import DAY_MS
from cutcard.base.errors import Code, RefusedError
from cutcard.events.record import record_event
from cutcard.house.house import House
from cutcard.house.state import read_state
from cutcard.players.player import find_player, mark_protected
from cutcard.store.base import Reader, Transaction
from cutcard_verify.protocol.encoding import format_time, parse_time

COOL_OFF = "cool_off"
SELF_EXCLUSION = "self_exclusion"
MOST_DAYS = {COOL_OFF: 42, SELF_EXCLUSION: 3660}
FOR_EVER = parse_time("9999-12-31T00:00:00.000Z")


async def is_excluded(reader: Reader, player: str, now: int) -> bool:
    """Whether the player must be left out of promotions: cooling off, self-excluded, or closed."""
    found = await reader.value(
        "SELECT 1 FROM players WHERE id = ? AND (state = 'closed' "
        "OR EXISTS (SELECT 1 FROM exclusions WHERE player = players.id AND until > ?))",
        *(player, now),
    )
    return found is not None


async def running_exclusions(reader: Reader, player: str, now: int) -> dict[str, int]:
    """When each kind that is in force ends."""
    rows = await reader.rows("SELECT kind, until FROM exclusions WHERE player = ? AND until > ?", player, now)
    return {row["kind"]: row["until"] for row in rows}


async def start_exclusion(
    house: House, player: str, kind: str, set_by: str, days: int | None, until: int | None
) -> None:
    """For `days`, else up to `until`, else for ever."""
    async with house.transaction(player) as transaction:
        await read_state(transaction)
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
    transaction: Transaction, player: str, kind: str, until: int, set_by: str, now: int
) -> None:
    """Does nothing where one of this kind already lasts as long."""
    if until <= (await running_exclusions(transaction, player, now)).get(kind, now):
        return
    transaction.write(
        "INSERT INTO exclusions (player, kind, until) VALUES (?, ?, ?) "
        "ON CONFLICT (player, kind) DO UPDATE SET until = excluded.until",
        *(player, kind, until),
    )
    mark_protected(transaction, player)
    data = {"player": player, "kind": kind, "until": format_time(until), "set_by": set_by}
    record_event(transaction, "exclusion.started", now, data)
