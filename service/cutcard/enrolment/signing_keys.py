"""Gives an account its keys, and finds the account that a key signs in to."""

from dataclasses import dataclass
from typing import Self

from cutcard.base.errors import Code, RefusedError
from cutcard.enrolment.events import KEYS_REGISTERED, KeysData
from cutcard.enrolment.statements import SignedAccount, current_statement, issue_statement
from cutcard.house.house import House
from cutcard.players.player import Player, find_player
from cutcard.store.base import Reader, Transaction
from cutcard_verify.protocol.player_signatures import is_usable_key


def usable_key(key: str) -> str:
    if not is_usable_key(key):
        raise ValueError("this is not an Ed25519 public key that only its holder can sign for")
    return key


@dataclass(frozen=True, slots=True)
class SigningKeys:
    play: str
    withdrawal: str

    @classmethod
    def of(cls, player: Player) -> Self | None:
        if player.play_key is None or player.withdrawal_key is None:
            return None
        return cls(player.play_key, player.withdrawal_key)

    def __contains__(self, key: object) -> bool:
        return key in (self.play, self.withdrawal)

    @property
    def locks(self) -> list[str]:
        """Held while the keys are claimed."""
        return [f"signing-key:{self.play}", f"signing-key:{self.withdrawal}"]

    def facts(self, player: str) -> KeysData:
        return {"player": player, "play_key": self.play, "withdrawal_key": self.withdrawal}


async def register_keys(house: House, player: str, keys: SigningKeys) -> SignedAccount:
    async with house.transaction(player, *keys.locks) as transaction:
        statement = await current_statement(house, transaction, player)
        if statement is None:
            # A node whose clock is behind must not date this claim before another account's.
            now = max(house.clock(), await _last_claimed(transaction, keys) + 1)
            return await set_first_keys(house, transaction, player, keys, None, now)
        if SigningKeys.of(await find_player(transaction, player)) != keys:
            detail = "This account has other signing keys. Only its operator can start a change of keys."
            raise RefusedError(Code.CONFLICT, detail)
        return statement


async def set_first_keys(
    house: House, transaction: Transaction, player: str, keys: SigningKeys, terms: str | None, now: int
) -> SignedAccount:
    # Its deck is still the seat's current one, so the statement would disown that round.
    unfinished = await transaction.value(
        "SELECT rounds.id FROM seats JOIN rounds ON rounds.id = seats.round "
        "WHERE seats.player = ? AND rounds.deadline IS NOT NULL",
        player,
    )
    if unfinished:
        raise RefusedError(Code.ROUND_OPEN, f"Finish round {unfinished} before taking up signing keys.")
    claim_keys(transaction, player, keys, now)
    KEYS_REGISTERED.record(transaction, now, {**keys.facts(player), "terms": terms})
    return await put_in_force(house, transaction, player, keys)


async def put_in_force(
    house: House, transaction: Transaction, player: str, keys: SigningKeys
) -> SignedAccount:
    transaction.update("players", player, play_key=keys.play, withdrawal_key=keys.withdrawal)
    return await issue_statement(house, transaction, player)


def claim_keys(transaction: Transaction, player: str, keys: SigningKeys, time: int) -> None:
    """The first claim stands. Only one that a restore lost can come later and yet be earlier."""
    for key in {keys.play, keys.withdrawal}:
        transaction.write(
            "INSERT INTO key_owners (public_key, player, time) VALUES (?, ?, ?) ON CONFLICT (public_key) "
            "DO UPDATE SET player = excluded.player, time = excluded.time "
            "WHERE excluded.time < key_owners.time",
            key,
            player,
            time,
        )


async def _last_claimed(reader: Reader, keys: SigningKeys) -> int:
    select = "SELECT MAX(time) FROM key_owners WHERE public_key IN (?, ?)"
    return await reader.value(select, keys.play, keys.withdrawal) or 0


async def key_owner(reader: Reader, key: str) -> str | None:
    owner: str | None = await reader.value("SELECT player FROM key_owners WHERE public_key = ?", key)
    return owner


async def require_unclaimed(reader: Reader, player: str, keys: SigningKeys) -> None:
    """By any other account, since these keys would sign in to that one."""
    for key in (keys.withdrawal, keys.play):
        if await key_owner(reader, key) not in (None, player):
            raise keys_are_taken()


def keys_are_taken() -> RefusedError:
    return RefusedError(Code.CONFLICT, "These keys have been used for an account here. Make a new phrase.")
