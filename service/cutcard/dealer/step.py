"""One step at one seat: all that it depends on, read in one statement under the player's lock."""

from dataclasses import dataclass
from typing import Self

from cutcard.base.errors import Code, RefusedError
from cutcard.dealer import shapes
from cutcard.dealer.decks import Deck
from cutcard.dealer.round_rows import ROUND_COLUMNS, ROUND_JOINS, round_from_row
from cutcard.dealer.rounds import Round, State
from cutcard.dealer.seats import SEAT_COLUMNS, Commitment, Seat, commitment_columns, round_id_for
from cutcard.house.house import House
from cutcard.house.keyring import Keyring
from cutcard.house.state import HOUSE_COLUMNS, HouseState
from cutcard.ledger.balances import join_balance
from cutcard.ledger.wallet import WALLET_COLUMNS, Wallet, wallet_from_row
from cutcard.players.player import PLAYER_COLUMNS, Player
from cutcard.store.base import Row, Transaction

_STEP_COLUMNS = f"{HOUSE_COLUMNS}, {PLAYER_COLUMNS}, {WALLET_COLUMNS}, seats.deck_key, seats.secret"
_SELECT_SEAT = f"""
    SELECT {_STEP_COLUMNS}, {SEAT_COLUMNS}, {commitment_columns("own")},
        game_tables.closed AS table_closed, rounds.id AS unfinished_round
    FROM seats
    JOIN house ON house.only_row = 1 AND house.epoch = seats.epoch
    JOIN players ON players.id = seats.player
    JOIN game_tables ON game_tables.id = seats.table_id
    JOIN commitments AS own ON own.seat = seats.seq AND own.number = seats.number
    LEFT JOIN rounds ON rounds.id = seats.round
    {join_balance("seats.player", "?")}
    WHERE seats.player = ? AND seats.table_id = ?
"""
_SELECT_ROUND = f"""
    SELECT {_STEP_COLUMNS}, {ROUND_COLUMNS} {ROUND_JOINS}
    JOIN players ON players.id = rounds.player
    WHERE rounds.id = ? AND rounds.player = ?
"""


@dataclass(slots=True, repr=False)
class Step:
    transaction: Transaction
    keys: Keyring
    house: HouseState
    player: Player
    seat: Seat
    now: int
    row: Row

    @classmethod
    def load(cls, house: House, transaction: Transaction, row: Row, seat: Seat, not_before: int) -> Self:
        # A clock that is set back must not date a statement before the one that it follows.
        now = max(house.clock(), not_before)
        return cls(transaction, house.keys, HouseState.from_row(row), Player.from_row(row), seat, now, row)

    def wallet(self, currency: str) -> Wallet:
        """In the currency that the step was loaded for."""
        return wallet_from_row(self.transaction, self.player.id, currency, self.row)

    def open_deck(self, commitment: Commitment) -> Deck:
        """The seat's current deck, which `commitment` must be for."""
        key = self.keys.deck_key(self.row["deck_key"])
        return Deck.decrypt(self.row["secret"], key, self.seat.place_of_deck(commitment.number))

    def view(self, current: Round) -> shapes.Round:
        return current.view(self.wallet(current.currency).balance)


@dataclass(slots=True, repr=False)
class SeatStep:
    step: Step
    commitment: Commitment
    unfinished_round: str | None
    table_is_closed: bool

    def offers(self, deck_hash: str) -> bool:
        return self.commitment.deck_hash == deck_hash and self.unfinished_round is None


async def load_seat(
    house: House, transaction: Transaction, player: str, table: str, currency: str | None = None
) -> SeatStep | None:
    row = await transaction.row(_SELECT_SEAT, currency, player, table)
    if row is None:
        return None
    seat = Seat.from_row(row)
    commitment = Commitment.from_row(seat, row, "own")
    step = Step.load(house, transaction, row, seat, commitment.time)
    return SeatStep(step, commitment, row["unfinished_round"], bool(row["table_closed"]))


def no_such_round() -> RefusedError:
    return RefusedError(Code.NOT_FOUND, "There is no such round.")


async def load_round(
    house: House, transaction: Transaction, player: str, round_id: str
) -> tuple[Step, Round]:
    """A round of this player's, and never a reshuffled deck."""
    loaded = await _load(house, transaction, player, round_id)
    if loaded is None or loaded[1].state is State.RESHUFFLED:
        raise no_such_round()
    return loaded


async def load_used_deck(
    house: House, transaction: Transaction, player: str, table: str, deck_hash: str
) -> tuple[Step, Round] | None:
    """What became of one of this seat's decks, where it has been bet on or reshuffled."""
    loaded = await _load(house, transaction, player, round_id_for(deck_hash))
    if loaded and (loaded[1].seat.table, loaded[1].commitment.deck_hash) == (table, deck_hash):
        return loaded
    return None


async def _load(
    house: House, transaction: Transaction, player: str, round_id: str
) -> tuple[Step, Round] | None:
    row = await transaction.row(_SELECT_ROUND, round_id, player)
    if row is None:
        return None
    found = round_from_row(row)
    return Step.load(house, transaction, row, found.seat, found.ended or found.started), found
