"""Finding accounts, and suspending, reinstating and closing them."""

import re
from typing import Literal

import orjson

from cutcard.base.errors import Code, RefusedError
from cutcard.base.fields import TimeText, TypedDict
from cutcard.house.house import House
from cutcard.house.state import require_in_service
from cutcard.players.events import CLOSED, REINSTATED, SUSPENDED
from cutcard.players.player import find_player
from cutcard.store.base import Reader, Row, Transaction
from cutcard.store.paging import Page, matching, newest_first
from cutcard.store.references import SPELLINGS, reference_key
from cutcard_verify.protocol.encoding import format_time

AccountState = Literal["active", "suspended", "closed"]
_EVENT_TYPES = {"active": REINSTATED, "suspended": SUSPENDED, "closed": CLOSED}
_MATCHES = (
    "(id = ? OR referral_code = UPPER(?) OR LOWER(name) LIKE LOWER(?) ESCAPE '!' "
    f"OR LOWER(reference) LIKE LOWER(?) ESCAPE '!' OR reference IN ({SPELLINGS}))"
)


class Account(TypedDict):
    id: str
    name: str | None
    reference: str | None
    referrer: str | None
    referral_code: str
    state: AccountState
    time: TimeText


class Accounts(TypedDict):
    players: list[Account]
    next: str | None


async def account_view(reader: Reader, player: str) -> Account:
    await find_player(reader, player)
    (row,) = await reader.rows("SELECT * FROM players WHERE id = ?", player)
    return _view(row)


async def restriction_reason(reader: Reader, account: Account) -> str | None:
    """Why the account is suspended or closed. Only the event that reported it has the reason."""
    if account["state"] == "active":
        return None
    # Events that have their place in the feed are in one index, and the rest in another.
    select = "SELECT seq, data FROM events WHERE type = ? AND data LIKE ? AND position IS"
    arguments = [_EVENT_TYPES[account["state"]].name, f'%"player":"{account["id"]}"%']
    row = await reader.row(
        f"{select} NOT NULL UNION ALL {select} NULL ORDER BY seq DESC LIMIT 1", *arguments, *arguments
    )
    return orjson.loads(row["data"])["reason"] if row else None


async def search_accounts(house: House, text: str | None, state: str | None, page: Page) -> Accounts:
    select, arguments = matching("players", state=state)
    if text := (text or "").strip():
        pattern = "%" + re.sub(r"[!%_]", r"!\g<0>", text) + "%"
        select += f" AND {_MATCHES}"
        arguments += [text, text, pattern, pattern, "players", reference_key(text)]
    # A search may read every player, which must not hold up bets.
    async with house.store.snapshot() as snapshot:
        rows, following = await newest_first(snapshot, select, *arguments, page=page)
    return {"players": [_view(row) for row in rows], "next": following}


async def change_account_state(house: House, player: str, state: AccountState, reason: str) -> Account:
    async with house.transaction(player) as transaction:
        await require_in_service(transaction)
        current = (await find_player(transaction, player)).state
        if current != state:
            if current == "closed":
                raise RefusedError(Code.CONFLICT, "This account is closed, which is final.")
            save_account_state(transaction, player, state, reason, house.clock())
        return await account_view(transaction, player)


def save_account_state(transaction: Transaction, player: str, state: str, reason: str, now: int) -> None:
    transaction.write("UPDATE players SET state = ? WHERE id = ?", state, player)
    _EVENT_TYPES[state].record(transaction, now, {"player": player, "reason": reason})


def _view(row: Row) -> Account:
    return {
        "id": row["id"],
        "name": row["name"],
        "reference": row["reference"],
        "referrer": row["referrer"],
        "referral_code": row["referral_code"],
        "state": row["state"],
        "time": format_time(row["time"]),
    }
