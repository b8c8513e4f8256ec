"""A player, as the other subjects see one."""

from dataclasses import dataclass
from typing import Self

from cutcard.base.errors import Code, RefusedError
from cutcard.store.base import Reader, Row, Transaction
from cutcard_verify.protocol.encoding import format_time

PLAYER_COLUMNS = (
    "players.id AS player_id, players.referrer, players.state AS player_state, players.protected, "
    "players.play_key AS player_play_key, players.withdrawal_key AS player_withdrawal_key"
)


@dataclass(slots=True)
class Player:
    id: str
    referrer: str | None
    state: str
    """`active`, `suspended` or `closed`."""
    protected: bool
    play_key: str | None
    withdrawal_key: str | None
    """Ed25519 public keys, in hex. An account has both or neither."""

    @classmethod
    def from_row(cls, row: Row) -> Self:
        return cls(
            row["player_id"],
            row["referrer"],
            row["player_state"],
            bool(row["protected"]),
            row["player_play_key"],
            row["player_withdrawal_key"],
        )


async def find_player(reader: Reader, player_id: str) -> Player:
    row = await reader.row(f"SELECT {PLAYER_COLUMNS} FROM players WHERE id = ?", player_id)
    if row is None:
        raise RefusedError(Code.NOT_FOUND, "There is no such player.")
    return Player.from_row(row)


async def require_steady_keys(reader: Reader, player_id: str) -> None:
    """For a withdrawal. While an account's keys are being changed, it is not known whose the money is."""
    query = "SELECT effective FROM player_key_changes WHERE player = ? AND state = 'pending'"
    if effective := await reader.value(query, player_id):
        detail = (
            f"This account's keys are being changed. Its withdrawals wait until {format_time(effective)}."
        )
        raise RefusedError(Code.ACCOUNT_RESTRICTED, detail)


def mark_protected(transaction: Transaction, player_id: str) -> None:
    transaction.write("UPDATE players SET protected = 1 WHERE id = ?", player_id)
