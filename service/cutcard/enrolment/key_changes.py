"""Replaces the keys of a player who has lost their phrase, slowly enough for the old key to object."""

from dataclasses import dataclass
from typing import Annotated, Literal, Self

from cutcard.base.clock import HOUR_MS
from cutcard.base.errors import Code, RefusedError
from cutcard.base.fields import HashText, TimeText, TypedDict, about
from cutcard.base.identifiers import new_id
from cutcard.enrolment.events import CHANGE_COMPLETED, CHANGE_STARTED, CHANGE_STOPPED
from cutcard.enrolment.signing_keys import SigningKeys, claim_keys, put_in_force
from cutcard.enrolment.statements import SignedAccount, current_statement
from cutcard.house.house import House
from cutcard.house.state import read_state, require_in_service
from cutcard.players.api_keys.keys import revoke_all_keys
from cutcard.players.player import find_player
from cutcard.players.signatures import PlayerSigned, check_signed
from cutcard.store.base import Reader, Row, Transaction
from cutcard_verify.protocol.encoding import format_time
from cutcard_verify.protocol.statements import STOP_KEY_CHANGE

WAIT_MS = 72 * HOUR_MS
ChangeState = Literal["pending", "stopped", "completed"]
_EVENT_TYPES = {"pending": CHANGE_STARTED, "stopped": CHANGE_STOPPED, "completed": CHANGE_COMPLETED}


class PendingKeyChange(TypedDict):
    id: str
    play_key: HashText
    withdrawal_key: HashText
    effective: Annotated[TimeText, about("When these keys replace the account's, unless it is stopped.")]


class AccountKeys(TypedDict):
    account: Annotated[SignedAccount | None, about("Null where the account has no signing keys.")]
    change: PendingKeyChange | None


@dataclass(slots=True)
class Change:
    id: str
    player: str
    keys: SigningKeys
    effective: int
    state: ChangeState = "pending"

    @classmethod
    def from_row(cls, row: Row) -> Self:
        keys = SigningKeys(row["play_key"], row["withdrawal_key"])
        return cls(row["id"], row["player"], keys, row["effective"], row["state"])

    def view(self) -> PendingKeyChange:
        return {
            "id": self.id,
            "play_key": self.keys.play,
            "withdrawal_key": self.keys.withdrawal,
            "effective": format_time(self.effective),
        }


async def find_change(reader: Reader, change_id: str) -> Change | None:
    row = await reader.row("SELECT * FROM player_key_changes WHERE id = ?", change_id)
    return Change.from_row(row) if row else None


async def pending_change(reader: Reader, player: str) -> Change | None:
    row = await reader.row("SELECT * FROM player_key_changes WHERE player = ? AND state = 'pending'", player)
    return Change.from_row(row) if row else None


async def require_no_change(reader: Reader, player: str) -> None:
    if await pending_change(reader, player):
        raise RefusedError(Code.CONFLICT, "A change of this account's keys is under way. Stop it first.")


async def account_keys(house: House, transaction: Transaction, player: str) -> AccountKeys:
    change = await pending_change(transaction, player)
    statement = await current_statement(house, transaction, player)
    return {"account": statement, "change": change.view() if change else None}


async def read_account_keys(house: House, player: str) -> AccountKeys:
    async with house.transaction(player) as transaction:
        await find_player(transaction, player)
        return await account_keys(house, transaction, player)


def start_change(transaction: Transaction, player: str, keys: SigningKeys, now: int) -> None:
    # At once, since whoever can read the account sees the new keys, and could claim them for another.
    claim_keys(transaction, player, keys, now)
    save_change(transaction, Change(new_id("chg"), player, keys, now + WAIT_MS), "pending", now)


def save_change(transaction: Transaction, change: Change, state: ChangeState, now: int) -> None:
    change.state = state
    transaction.upsert(
        "player_key_changes",
        {"id": change.id},
        player=change.player,
        play_key=change.keys.play,
        withdrawal_key=change.keys.withdrawal,
        effective=change.effective,
        state=state,
    )
    facts = change.keys.facts(change.player)
    _EVENT_TYPES[state].record(
        transaction, now, {**facts, "change": change.id, "effective": format_time(change.effective)}
    )


async def stop_change(house: House, signed: PlayerSigned) -> AccountKeys:
    """By the old withdrawal key. A play secret cannot, or its thief could keep the owner out for good."""
    change_id = signed["statement"].get("change")
    is_an_id = isinstance(change_id, str) and change_id.isidentifier()
    named = await find_change(house.store, str(change_id)) if is_an_id else None
    if named is None:
        raise RefusedError(Code.NOT_FOUND, "There is no such change of keys.")
    async with house.transaction(named.player) as transaction:
        await require_in_service(transaction)
        change = await find_change(transaction, named.id) or named
        if change.state == "completed":
            raise RefusedError(Code.CONFLICT, "This change has taken effect. Ask the operator for help.")
        player = await find_player(transaction, change.player)
        expected = {"type": STOP_KEY_CHANGE, "house": house.id, "change": change.id}
        check_signed(signed, player.withdrawal_key, expected)
        if change.state == "pending":
            save_change(transaction, change, "stopped", house.clock())
        return await account_keys(house, transaction, player.id)


async def complete_change(house: House, transaction: Transaction, change: Change) -> None:
    now = house.clock()
    save_change(transaction, change, "completed", now)
    await put_in_force(house, transaction, change.player, change.keys)
    await revoke_all_keys(transaction, change.player, now)


async def complete_if_due(house: House, transaction: Transaction, player: str) -> None:
    """Never while the house is frozen: the restore may have lost the word that stopped it."""
    change = await pending_change(transaction, player)
    if change and change.effective <= house.clock() and not (await read_state(transaction)).frozen:
        await complete_change(house, transaction, change)


async def complete_due_changes(house: House) -> None:
    due = await house.store.rows(
        "SELECT player FROM player_key_changes WHERE state = 'pending' AND effective <= ?", house.clock()
    )
    for (player,) in due:
        async with house.transaction(player) as transaction:
            await complete_if_due(house, transaction, player)


def restart_waits(transaction: Transaction, now: int) -> None:
    """After a restore, so that an old key which had stopped a change has time to do so again."""
    transaction.write("UPDATE player_key_changes SET effective = ? WHERE state = 'pending'", now + WAIT_MS)
