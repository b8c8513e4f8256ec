"""Sitting down at a table, and asking for another deck."""

from typing import cast

from cutcard.base.errors import Code, RefusedError
from cutcard.dealer import shapes, transitions
from cutcard.dealer.deadlines import end_overdue_round
from cutcard.dealer.round_rows import insert_round
from cutcard.dealer.rounds import Round, State
from cutcard.dealer.seats import Commitment, Seat, commit_to_deck
from cutcard.dealer.step import SeatStep, load_round, load_seat, load_used_deck
from cutcard.house.house import House
from cutcard.house.state import read_state
from cutcard.house.tables.table import Table
from cutcard.store.base import Transaction


def stale_deck() -> RefusedError:
    detail = "deck_hash: this is not the seat's current deck. Take the seat again to see which is."
    return RefusedError(Code.STALE_DECK, detail, "deck_hash")


async def take_seat(house: House, player: str, table_id: str) -> shapes.Seat:
    table = house.table(table_id)
    async with house.transaction(player) as transaction:
        seat = await load_seat(house, transaction, player, table.id)
        if seat is None:
            return {"commitment": (await _new_seat(house, transaction, player, table)).signed, "round": None}
        if seat.unfinished_round is None:
            return {"commitment": seat.commitment.signed, "round": None}
        step, unfinished = await load_round(house, transaction, player, seat.unfinished_round)
        await end_overdue_round(step, unfinished)
        if unfinished.receipt:
            return {"commitment": unfinished.receipt.signed, "round": None}
        return {"commitment": seat.commitment.signed, "round": step.view(unfinished)}


async def reshuffle(house: House, player: str, table_id: str, deck_hash: str) -> shapes.Shuffle:
    table = house.table(table_id)
    async with house.transaction(player) as transaction:
        seat = await load_seat(house, transaction, player, table.id)
        if seat and seat.offers(deck_hash):
            return _shuffle_view(await discard_deck(seat))
        used = await load_used_deck(house, transaction, player, table.id, deck_hash)
        if used and used[1].state is State.RESHUFFLED:
            return _shuffle_view(used[1])
        if used and used[1].is_unfinished:
            raise RefusedError(Code.ROUND_OPEN, f"Finish round {used[1].id} before shuffling.", "deck_hash")
        raise stale_deck()


def _shuffle_view(discarded: Round) -> shapes.Shuffle:
    # With no bet there is nothing for the player to sign.
    return {"proof": cast(shapes.Proof, discarded.proof())}


async def discard_deck(seat: SeatStep) -> Round:
    """Reveals the seat's unplayed deck, and commits to another."""
    step = seat.step
    discarded = Round(step.seat, seat.commitment, State.RESHUFFLED, step.now, returns={}, ended=step.now)
    await transitions.reveal(step, discarded, step.open_deck(seat.commitment))
    insert_round(step.transaction, discarded)
    return discarded


async def _new_seat(house: House, transaction: Transaction, player: str, table: Table) -> Commitment:
    state = await read_state(transaction)
    insert = (
        "INSERT INTO seats (player, table_id, epoch, number, round, deck_key, secret) "
        "VALUES (?, ?, ?, 0, '', '', ?) RETURNING seq"
    )
    seq = await transaction.value(insert, player, table.id, state.epoch, b"")
    seat = Seat(seq, state.id, state.epoch, player, table.id, table.rules)
    return await commit_to_deck(transaction, house.keys, state, seat, 1, None, house.clock())
