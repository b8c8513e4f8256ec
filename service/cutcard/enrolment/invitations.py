"""One-time links by which the operator hands an account to a phrase. Only a token's hash is stored."""

import secrets
from dataclasses import dataclass
from typing import Annotated

from cutcard.base.clock import DAY_MS
from cutcard.base.errors import Code, RefusedError
from cutcard.base.fields import TimeText, TypedDict, about
from cutcard.enrolment.key_changes import (
    AccountKeys,
    account_keys,
    pending_change,
    require_no_change,
    save_change,
)
from cutcard.house.house import House
from cutcard.house.state import require_in_service
from cutcard.ledger.statements import last_entry_number
from cutcard.players.api_keys.keys import Caller, hash_key, require_standing_in
from cutcard.players.player import find_player
from cutcard.store.base import Reader, Transaction
from cutcard_verify.protocol.encoding import format_time

LIFETIME_MS = DAY_MS


class NewInvitation(TypedDict):
    invitation: Annotated[str, about("The token, shown once. Whoever has it can take the account.")]
    path: Annotated[str, about("Put this after the casino's address.", examples=["#/join/cci_3f9a"])]
    expires: TimeText


class UsableInvitation(TypedDict):
    replaces_keys: bool
    expires: TimeText


@dataclass(slots=True)
class Invitation:
    hash: bytes
    player: str
    replaces_keys: bool
    expires: int
    is_used: bool


async def invite(house: House, caller: Caller, player_id: str, replaces_keys: bool) -> NewInvitation:
    """An account has one link at a time, so that a lost one is ended by making another."""
    async with house.transaction(player_id) as transaction:
        await require_in_service(transaction)
        has_keys = (await find_player(transaction, player_id)).play_key is not None
        if has_keys or await last_entry_number(transaction, player_id):
            require_standing_in(caller)
        if replaces_keys != has_keys:
            reason = "has keys, so it must be true" if has_keys else "has no keys to replace"
            raise RefusedError(Code.CONFLICT, f"replaces_keys: this account {reason}.", "replaces_keys")
        await require_no_change(transaction, player_id)
        token, expires = f"cci_{secrets.token_hex(32)}", house.clock() + LIFETIME_MS
        transaction.upsert(
            "invitations",
            {"player": player_id},
            hash=hash_key(token),
            replaces_keys=int(replaces_keys),
            expires=expires,
            used_by=None,
        )
    return {"invitation": token, "path": f"#/join/{token}", "expires": format_time(expires)}


async def cancel_invitation(house: House, player: str) -> AccountKeys:
    """Ends the account's link, and a change of keys that it has started."""
    async with house.transaction(player) as transaction:
        await require_in_service(transaction)
        await find_player(transaction, player)
        if await transaction.row("SELECT 1 FROM invitations WHERE player = ?", player):
            transaction.write("DELETE FROM invitations WHERE player = ?", player)
        if change := await pending_change(transaction, player):
            save_change(transaction, change, "stopped", house.clock())
        return await account_keys(house, transaction, player)


async def check_invitation(house: House, token: str) -> UsableInvitation:
    invitation = await find_invitation(house.store, token, None, house.clock())
    return {"replaces_keys": invitation.replaces_keys, "expires": format_time(invitation.expires)}


async def find_invitation(reader: Reader, token: str, withdrawal_key: str | None, now: int) -> Invitation:
    """One that can still be used, or that this very key has used."""
    row = await reader.row(
        "SELECT hash, player, replaces_keys, expires, used_by, play_key FROM invitations "
        "JOIN players ON players.id = invitations.player WHERE hash = ?",
        hash_key(token),
    )
    if row is None:
        raise no_such_invitation()
    is_used, replaces_keys = row["used_by"] is not None, bool(row["replaces_keys"])
    if is_used and row["used_by"] != withdrawal_key:
        raise no_such_invitation()
    # The player may have taken up keys by another way since it was made.
    if not is_used and (row["expires"] <= now or replaces_keys != (row["play_key"] is not None)):
        raise no_such_invitation()
    return Invitation(row["hash"], row["player"], replaces_keys, row["expires"], is_used)


def mark_used(transaction: Transaction, invitation: Invitation, withdrawal_key: str) -> None:
    transaction.write("UPDATE invitations SET used_by = ? WHERE hash = ?", withdrawal_key, invitation.hash)


def forget_invitations(transaction: Transaction) -> None:
    """After a restore, when a link that looks unused may have been used or ended."""
    transaction.write("DELETE FROM invitations")


def no_such_invitation() -> RefusedError:
    detail = "invitation: this link has been used, has expired or is unknown. Ask for a new one."
    return RefusedError(Code.NOT_FOUND, detail, "invitation")
