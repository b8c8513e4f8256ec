"""The teller's own copy of each player's withdrawal key, since an intruder could change the store's."""

from collections.abc import Iterator

from cutcard_teller.alerts import Alert
from cutcard_teller.state import HOUR_MS, State

WAIT_MS = 72 * HOUR_MS

_OF_PLAYER = "FROM player_keys WHERE network = ? AND player = ?"


def hear_of_key(state: State, player: str, key: str, time: int) -> None:
    """A player's first key is trusted at once, and any other 72 hours after it was first heard of."""
    trusted_from = time + WAIT_MS if has_keys(state, player) else 0
    state.write(
        "INSERT OR IGNORE INTO player_keys VALUES (?, ?, ?, ?)", state.network, player, key, trusted_from
    )


def forget_new_key(state: State, player: str, key: str) -> None:
    """Never a player's only key, or the next would be trusted at once."""
    if state.row(f"SELECT 1 {_OF_PLAYER} AND key != ?", state.network, player, key):
        state.write(f"DELETE {_OF_PLAYER} AND key = ? AND trusted_from > 0", state.network, player, key)


def forget_other_keys(state: State, player: str, key: str) -> None:
    state.write(f"DELETE {_OF_PLAYER} AND key != ?", state.network, player, key)


def has_keys(state: State, player: str) -> bool:
    return state.row(f"SELECT 1 {_OF_PLAYER}", state.network, player) is not None


def is_trusted(state: State, player: str, key: str) -> bool:
    select = f"SELECT 1 {_OF_PLAYER} AND key = ? AND trusted_from <= ?"
    return state.row(select, state.network, player, key, state.clock()) is not None


def waiting_keys(state: State) -> Iterator[Alert]:
    """The wait protects a player only if somebody hears of it."""
    select = "SELECT DISTINCT player FROM player_keys WHERE network = ? AND trusted_from > ?"
    for row in state.rows(select, state.network, state.clock()):
        message = (
            f"{row['player']} has a new withdrawal key. If you did not expect that, suspend the account."
        )
        yield Alert("key-changing", message)
