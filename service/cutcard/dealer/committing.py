"""Shuffles a seat's next deck and commits the house to it."""

from cutcard.dealer.decks import Deck
from cutcard.dealer.seats import Commitment, Seat, round_id_for
from cutcard.house.keyring import Keyring
from cutcard.house.signer import sign
from cutcard.house.state import HouseState
from cutcard.store.base import Transaction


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
