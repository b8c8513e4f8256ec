"""A seat, and the chain of commitments to its decks.

The store keeps a statement's values rather than its text, and the statement is rebuilt here. These
shapes are signed, so they never change.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

from cutcard.dealer import shapes
from cutcard.dealer.decks import Deck
from cutcard.house.keyring import Keyring
from cutcard.house.signer import Signed, sign
from cutcard.house.state import HouseState
from cutcard.house.tables.table import Rules, stored_rules
from cutcard.store.base import Row, Transaction
from cutcard_verify.protocol.encoding import digest, format_time
from cutcard_verify.protocol.statements import COMMITMENT

SEAT_COLUMNS = "seats.seq AS seat, seats.player, seats.table_id, seats.epoch, game_tables.rules"
_COMMITMENT_COLUMNS = ("number", "deck_hash", "previous", "signing_key", "signature", "time")


def commitment_columns(alias: str) -> str:
    return ", ".join(f"{alias}.{column} AS {alias}_{column}" for column in _COMMITMENT_COLUMNS)


def round_id_for(deck_hash: str) -> str:
    """A round is named after its deck, so the store itself refuses a second round on one deck."""
    return f"rnd_{deck_hash[:24]}"


@dataclass(slots=True)
class Seat:
    seq: int
    house: str
    epoch: int
    player: str
    table: str
    rules: Rules

    @classmethod
    def from_row(cls, row: Row) -> Self:
        rules = stored_rules(row["rules"])
        return cls(row["seat"], row["house_id"], row["epoch"], row["player"], row["table_id"], rules)

    def place_of_deck(self, number: int) -> bytes:
        return f"{self.house} {self.epoch} {self.player} {self.table} {number}".encode()

    def commitment_statement(
        self, number: int, deck_hash: str, previous: str | None, key: str, time: int
    ) -> shapes.Commitment:
        return {
            "type": COMMITMENT,
            "key": key,
            "house": self.house,
            "epoch": format_time(self.epoch),
            "player": self.player,
            "table": self.table,
            "rules": self.rules.digest,
            "number": number,
            "deck_hash": deck_hash,
            "previous": previous,
            "time": format_time(time),
        }


@dataclass
class Commitment:
    number: int
    deck_hash: str
    time: int
    signed: Signed[shapes.Commitment]

    @cached_property
    def digest(self) -> str:
        return digest(self.signed["statement"])

    @classmethod
    def from_row(cls, seat: Seat, row: Row, alias: str) -> Self:
        number, deck_hash, previous, key, signature, time = (
            row[f"{alias}_{name}"] for name in _COMMITMENT_COLUMNS
        )
        statement = seat.commitment_statement(
            number, deck_hash.hex(), previous and previous.hex(), key.hex(), time
        )
        return cls(number, deck_hash.hex(), time, {"statement": statement, "signature": signature.hex()})


async def commit_to_deck(
    transaction: Transaction,
    keys: Keyring,
    house: HouseState,
    seat: Seat,
    number: int,
    previous: str | None,
    now: int,
) -> Commitment:
    """`previous` is the digest of the last deck's record, for which the commitment is the receipt."""
    if seat.epoch != house.epoch:
        raise ValueError("nothing more is signed for an epoch that a restore has ended")
    deck = Deck.shuffle(seat.rules.game.deck)
    deck_hash = deck.hash
    statement = seat.commitment_statement(number, deck_hash, previous, house.signing_key, now)
    signed = await sign(keys, statement)
    transaction.insert(
        "commitments",
        seat=seat.seq,
        number=number,
        deck_hash=bytes.fromhex(deck_hash),
        previous=bytes.fromhex(previous) if previous else None,
        signing_key=bytes.fromhex(house.signing_key),
        time=now,
        signature=bytes.fromhex(signed["signature"]),
    )
    secret = deck.encrypt(keys.deck_key(house.deck_key), seat.place_of_deck(number))
    update = "UPDATE seats SET number = ?, round = ?, deck_key = ?, secret = ? WHERE seq = ?"
    transaction.write(update, number, round_id_for(deck_hash), house.deck_key, secret, seat.seq)
    return Commitment(number, deck_hash, now, signed)
