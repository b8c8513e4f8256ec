"""Moves seats off retired keys, a few at a time, under their players' locks.

A deck under a retired deck key is encrypted again. An unplayed deck that a leaked key encrypted or signed
is reshuffled, with its proof, and its account's statement is signed again. An unfinished round is never
ended here: that is the operator's decision.
"""

from cutcard.dealer.seating import discard_deck
from cutcard.dealer.step import SeatStep, load_seat
from cutcard.enrolment.statements import current_statement
from cutcard.house.house import House
from cutcard.house.key_changes import key_changes, leaked_keys
from cutcard.house.state import require_in_service
from cutcard.recovery.house_keys.events import DECK_REPLACED, DeckReplacedData

# Each may cost a signature, during which these players take no bet, and on SQLite nobody does.
_SEATS_AT_ONCE = 20
_LOCK = "key-sweep"


async def sweep_seats(house: House) -> bool:
    """Moves the next few seats. True where more may wait."""
    sweep = await house.store.row("SELECT successor, last_seat FROM key_sweep")
    if sweep is None:
        return False
    successor, last_seat = sweep
    seats = await house.store.rows(
        "SELECT seq, player, table_id FROM seats WHERE seq > ? AND epoch = (SELECT epoch FROM house) "
        f"ORDER BY seq LIMIT {_SEATS_AT_ONCE}",
        last_seat,
    )
    # Another node may have gone further, or another rotation have begun the sweep again.
    unchanged = "WHERE successor = ? AND last_seat = ?"
    async with house.transaction(_LOCK, *(seat["player"] for seat in seats)) as transaction:
        await require_in_service(transaction)
        leaked = leaked_keys(await key_changes(transaction))
        for row in seats:
            if seat := await load_seat(house, transaction, row["player"], row["table_id"]):
                await _move(seat, leaked)
                if leaked and seat.step.player.play_key:
                    await current_statement(house, transaction, row["player"])
        if seats:
            transaction.write(
                f"UPDATE key_sweep SET last_seat = ? {unchanged}", seats[-1]["seq"], successor, last_seat
            )
        else:
            transaction.write(f"DELETE FROM key_sweep {unchanged}", successor, last_seat)
    return True


async def _move(seat: SeatStep, leaked: set[str]) -> None:
    step, deck_key = seat.step, seat.step.row["deck_key"]
    if seat.unfinished_round is None and leaked & {deck_key, seat.commitment.signed["statement"]["key"]}:
        await discard_deck(seat)
        data = DeckReplacedData(
            player=step.seat.player, table=step.seat.table, deck_hash=seat.commitment.deck_hash
        )
        DECK_REPLACED.record(step.transaction, step.now, data)
    # A deck that leaked mid-round keeps its key, which is how the operator's report finds the round.
    elif deck_key != step.house.deck_key and deck_key not in leaked:
        place = step.seat.place_of_deck(seat.commitment.number)
        secret = step.open_deck(seat.commitment).encrypt(step.keys.deck_key(step.house.deck_key), place)
        update = "UPDATE seats SET deck_key = ?, secret = ? WHERE seq = ?"
        step.transaction.write(update, step.house.deck_key, secret, step.seat.seq)
