"""Shuffles a seat's next deck and commits the house to it."""

from cutcard.dealer.decks import Deck
from cutcard.dealer.seats import Commitment, Seat, round_id_for
from cutcard.house.keyring import Keyring
from cutcard.house.state import HouseState
from cutcard.store.base import Transaction
from cutcard_verify.protocol.encoding import Json
from cutcard_verify.protocol.signatures import sign


def commit_to_deck(
    transaction: Transaction,
    keys: Keyring,
    house: HouseState,
    seat: Seat,
    number: int,
    previous: str | None,
    now: int,
) -> Commitment:
    """`previous` is the digest of the last deck's record, for which the commitment is the receipt.

    The signature is most of a round's cost, and is there only once the transaction has ended.
    """
    if seat.epoch != house.epoch:
        raise ValueError("nothing more is signed for an epoch that a restore has ended")
    deck = Deck.shuffle(seat.rules.game.deck)
    deck_hash = deck.hash
    statement = seat.commitment_statement(number, deck_hash, previous, house.signing_key, now)
    commitment: Json = {"statement": statement}
    key = keys.signing_key(house.signing_key).private

    def add_signature() -> bytes:
        signature = sign(key, statement)
        commitment["signature"] = signature.hex()
        return signature

    transaction.write_computed(
        "INSERT INTO commitments (seat, number, deck_hash, previous, signing_key, time, signature) "
        "VALUES (?, ?, ?, ?, ?, ?, ?)",
        *(seat.seq, number, bytes.fromhex(deck_hash), bytes.fromhex(previous) if previous else None),
        *(bytes.fromhex(house.signing_key), now),
        last=add_signature,
    )
    secret = deck.encrypt(keys.deck_key(house.deck_key), seat.place_of_deck(number))
    transaction.write(
        "UPDATE seats SET number = ?, round = ?, deck_key = ?, secret = ? WHERE seq = ?",
        *(number, round_id_for(deck_hash), house.deck_key, secret, seat.seq),
    )
    return Commitment(number, deck_hash, now, commitment)
