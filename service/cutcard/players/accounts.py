"""Finding accounts, and suspending, reinstating and closing them."""

import re

from cutcard.base.errors import Code, RefusedError
from cutcard.events.record import record_event
from cutcard.house.house import House
from cutcard.house.state import read_state
from cutcard.players.player import find_player
from cutcard.store.base import Argument, Reader, Row, Transaction
from cutcard.store.paging import newest_first
from cutcard.store.references import SPELLINGS, reference_key
from cutcard_verify.protocol.encoding import Json, format_time

_EVENT_TYPES = {"active": "player.reinstated", "suspended": "player.suspended", "closed": "player.closed"}
_MATCHES = (
    "(id = ? OR referral_code = UPPER(?) OR LOWER(name) LIKE LOWER(?) ESCAPE '!' "
    f"OR LOWER(reference) LIKE LOWER(?) ESCAPE '!' OR reference IN ({SPELLINGS}))"
)


async def account_view(reader: Reader, player: str) -> Json:
    await find_player(reader, player)
    (row,) = await reader.rows("SELECT * FROM players WHERE id = ?", player)
    return _view(row)


async def search_accounts(
    house: House, text: str | None, state: str | None, cursor: str | None, limit: int
) -> Json:
    select = "SELECT * FROM players WHERE 1 = 1"
    arguments: list[Argument] = []
    if text := (text or "").strip():
        pattern = "%" + re.sub(r"[!%_]", r"!\g<0>", text) + "%"
        select += f" AND {_MATCHES}"
        arguments += [text, text, pattern, pattern, "players", reference_key(text)]
    if state:
        select += " AND state = ?"
        arguments.append(state)
    # A search may read every player, which must not hold up bets.
    async with house.store.snapshot() as snapshot:
        rows, following = await newest_first(snapshot, select, *arguments, cursor=cursor, limit=limit)
    return {"players": [_view(row) for row in rows], "next": following}


async def change_account_state(house: House, player: str, state: str, reason: str) -> Json:
    async with house.transaction(player) as transaction:
        await read_state(transaction)
        current = (await find_player(transaction, player)).state
        if current != state:
            if current == "closed":
                raise RefusedError(Code.CONFLICT, "This account is closed, which is final.")
            save_account_state(transaction, player, state, reason, house.clock())
        return await account_view(transaction, player)


def save_account_state(transaction: Transaction, player: str, state: str, reason: str, now: int) -> None:
    transaction.write("UPDATE players SET state = ? WHERE id = ?", state, player)
    record_event(transaction, _EVENT_TYPES[state], now, {"player": player, "reason": reason})


def _view(row: Row) -> Json:
    members = ("id", "name", "reference", "referrer", "referral_code", "state")
    return {member: row[member] for member in members} | {"time": format_time(row["time"])}
