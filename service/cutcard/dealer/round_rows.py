"""Rounds to and from their rows."""

from typing import cast

from cutcard.base.money import dump_amounts, load_amount, load_amounts
from cutcard.dealer.decks import Deck
from cutcard.dealer.rounds import Round, State
from cutcard.dealer.seats import SEAT_COLUMNS, Commitment, Seat, commitment_columns
from cutcard.dealer.shapes import EitherAcceptance
from cutcard.ledger.balances import BALANCE_COLUMNS, join_balance
from cutcard.players.signatures import PlayerSigned
from cutcard.store.base import Argument, Row, Transaction
from cutcard_verify.games.cards import DECK
from cutcard_verify.protocol.encoding import Json, format_amount

ROUND_COLUMNS = (
    "rounds.seq, rounds.started, rounds.currency, rounds.client_seed_hash, rounds.acceptance_key, "
    "rounds.acceptance_signature, rounds.state, rounds.deadline, rounds.bets, rounds.client_seed, "
    "rounds.dealt, rounds.decision, rounds.returns, rounds.ended, rounds.salt, rounds.deck, "
    "rounds.play_key, rounds.reserved, rounds.nonce, rounds.bet_signature, rounds.decision_signature, "
    f"{SEAT_COLUMNS}, {commitment_columns('own')}, {commitment_columns('receipt')}"
)
ROUND_JOINS = f"""
    FROM rounds
    JOIN seats ON seats.seq = rounds.seat
    JOIN game_tables ON game_tables.id = seats.table_id
    JOIN house ON house.only_row = 1
    JOIN commitments AS own ON own.seat = rounds.seat AND own.number = rounds.number
    LEFT JOIN commitments AS receipt ON receipt.seat = rounds.seat AND receipt.number = rounds.number + 1
    {join_balance("rounds.player", "rounds.currency")}
"""
SELECT_ROUNDS = f"SELECT house.id AS house_id, {ROUND_COLUMNS}, {BALANCE_COLUMNS} {ROUND_JOINS}"

_BYTE_OF_CARD = {card: byte for byte, card in enumerate(DECK)}


def round_from_row(row: Row) -> Round:
    seat = Seat.from_row(row)
    returns = row["returns"]
    found = Round(
        seat,
        Commitment.from_row(seat, row, "own"),
        State(row["state"]),
        row["started"],
        currency=row["currency"] or "",
        bets=load_amounts(row["bets"]),
        client_seed=row["client_seed"],
        deadline=row["deadline"],
        dealt=row["dealt"].split(),
        decision=row["decision"],
        returns=None if returns is None else load_amounts(returns),
        ended=row["ended"],
    )
    if row["bet_signature"] is not None:
        found.reserved = load_amount(row["reserved"])
        bet = found.bet_statement(row["client_seed_hash"].hex(), row["nonce"].hex())
        found.signed_bet = _signed_by_player(bet, row["play_key"], row["bet_signature"])
    if row["client_seed_hash"] is not None:
        statement = found.acceptance_statement(row["acceptance_key"].hex(), row["client_seed_hash"].hex())
        acceptance = {"statement": statement, "signature": row["acceptance_signature"].hex()}
        found.acceptance = cast(EitherAcceptance, acceptance)
    if row["decision_signature"] is not None:
        decision = found.decision_statement(row["decision"], found.bets.get("raise"))
        found.signed_decision = _signed_by_player(decision, row["play_key"], row["decision_signature"])
    if row["receipt_number"] is not None:
        found.deck = Deck(row["salt"].hex(), _unpack_cards(row["deck"]))
        found.receipt = Commitment.from_row(seat, row, "receipt")
    return found


def _signed_by_player(statement: Json, key: bytes, signature: bytes) -> PlayerSigned:
    """Only a statement of exactly these values is ever taken, so this is the one that came."""
    return {"statement": {**statement, "key": key.hex()}, "signature": signature.hex()}


def insert_round(transaction: Transaction, new: Round) -> None:
    columns = _progress(new)
    if new.signed_bet:
        columns["play_key"] = bytes.fromhex(new.signed_bet["statement"]["key"])
        columns["reserved"] = format_amount(new.held)
        columns["nonce"] = bytes.fromhex(new.signed_bet["statement"]["nonce"])
        columns["bet_signature"] = bytes.fromhex(new.signed_bet["signature"])
    if new.acceptance:
        columns["client_seed_hash"] = bytes.fromhex(new.acceptance["statement"]["client_seed_hash"])
        columns["acceptance_key"] = bytes.fromhex(new.acceptance["statement"]["key"])
        columns["acceptance_signature"] = bytes.fromhex(new.acceptance["signature"])
    transaction.insert(
        "rounds",
        id=new.id,
        player=new.seat.player,
        seat=new.seat.seq,
        number=new.commitment.number,
        started=new.started,
        currency=new.currency or None,
        **columns,
    )


def update_round(transaction: Transaction, changed: Round) -> None:
    transaction.update("rounds", changed.id, **_progress(changed))


def _progress(current: Round) -> dict[str, Argument]:
    """The columns that change as a round goes on."""
    signed_decision = current.signed_decision
    return {
        "state": current.state.value,
        "deadline": current.deadline,
        "bets": dump_amounts(current.bets),
        "client_seed": current.client_seed,
        "dealt": " ".join(current.dealt),
        "decision": current.decision,
        "decision_signature": bytes.fromhex(signed_decision["signature"]) if signed_decision else None,
        "returns": None if current.returns is None else dump_amounts(current.returns),
        "ended": current.ended,
        "salt": bytes.fromhex(current.deck.salt) if current.deck else None,
        "deck": _pack_cards(current.deck.text) if current.deck else None,
    }


def _pack_cards(text: str) -> bytes:
    return bytes(map(_BYTE_OF_CARD.__getitem__, text.split()))


def _unpack_cards(packed: bytes) -> str:
    try:
        return " ".join([DECK[byte] for byte in packed])
    except IndexError:
        raise ValueError("its stored deck holds something that is no card") from None
