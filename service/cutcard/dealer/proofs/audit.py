"""Every seat's chain is whole: each past deck has a proof that a player's verifier accepts."""

from collections.abc import AsyncIterator

import orjson
from cryptography.exceptions import InvalidTag

from cutcard.audit.matching import Audit
from cutcard.base.errors import SetupError
from cutcard.dealer.decks import Deck
from cutcard.dealer.round_rows import SELECT_ROUNDS, round_from_row
from cutcard.dealer.rounds import Round, State
from cutcard.dealer.seats import SEAT_COLUMNS, Commitment, Seat, commitment_columns, round_id_for
from cutcard.house.public_keys import published_keys
from cutcard.store.base import Row
from cutcard_verify.checks import CheckError, Keyring, UnreadableError, check_proof
from cutcard_verify.checks.consent import check_accepted_bet
from cutcard_verify.protocol.encoding import digest, format_time
from cutcard_verify.protocol.signatures import load_public_key
from cutcard_verify.protocol.statements import (
    ACCEPTANCE,
    ACCEPTANCE_V2,
    COMMITMENT,
    EXPIRY_MS,
    REVERSAL,
    ROTATION,
)

_SELECT_SEATS = f"""
    SELECT house.id AS house_id, house.epoch AS house_epoch, {SEAT_COLUMNS}, {commitment_columns("own")},
        seats.number, seats.round, seats.deck_key, seats.secret, revealed.decks, newest.number AS newest,
        unfinished.client_seed, unfinished.dealt
    FROM seats
    JOIN house ON house.only_row = 1
    JOIN game_tables ON game_tables.id = seats.table_id
    LEFT JOIN commitments AS own ON own.seat = seats.seq AND own.number = seats.number
    LEFT JOIN commitments AS newest ON newest.seat = seats.seq AND newest.number = seats.number + 1
    LEFT JOIN rounds AS unfinished ON unfinished.id = seats.round AND unfinished.state = 'open'
    LEFT JOIN (
        SELECT seat, COUNT(DISTINCT number) AS decks FROM rounds WHERE salt IS NOT NULL GROUP BY seat
    ) AS revealed ON revealed.seat = seats.seq
"""
# The last deck that each key signed for at each seat. A null key stands for the unsigned rounds.
_SELECT_SIGNERS = """
    SELECT seats.player, table_id, epoch, play_key, MAX(rounds.number) AS number
    FROM rounds JOIN seats ON seats.seq = rounds.seat WHERE state <> 'reshuffled'
    GROUP BY seats.player, table_id, epoch, play_key
"""


async def check(audit: Audit) -> AsyncIterator[str]:
    published = await published_keys(audit.snapshot)
    trusted = Keyring(load_public_key(key["pem"]) for key in published["keys"])
    for rotation in published["rotations"]:
        try:
            trusted.check_statement(rotation, ROTATION)
        except (CheckError, UnreadableError) as error:
            yield f"A key rotation does not verify: {error}."
    async for row in audit.snapshot.stream(_SELECT_SEATS):
        audit.counts["seats"] += 1
        try:
            _check_seat(audit, trusted, row)
        except (ValueError, SetupError) as error:
            yield f"The seat of {row['player']} at {row['table_id']}, at deck {row['number']}: {error}."
    async for finding in _check_rounds(audit, trusted):
        yield finding
    async for finding in _check_signers(audit):
        yield finding


def _check_seat(audit: Audit, trusted: Keyring, row: Row) -> None:
    if row["own_number"] is None or row["newest"] is not None:
        raise ValueError("it is not at its newest commitment")
    if (row["decks"] or 0) != row["number"] - 1:
        raise ValueError(f"its chain has a gap, with {row['decks'] or 0} decks revealed")
    seat = Seat.from_row(row)
    commitment = Commitment.from_row(seat, row, "own")
    trusted.check_statement(commitment.signed, COMMITMENT)
    if seat.epoch != row["house_epoch"]:
        return
    try:
        key = audit.keys.deck_key(row["deck_key"])
        deck = Deck.decrypt(row["secret"], key, seat.place_of_deck(commitment.number))
    except InvalidTag:
        raise ValueError("its unplayed deck does not decrypt") from None
    if deck.hash != commitment.deck_hash or row["round"] != round_id_for(deck.hash):
        raise ValueError("its unplayed deck is not the one committed to")
    cards = deck.cut(row["client_seed"])
    if row["dealt"] is not None and row["dealt"].split() != seat.rules.game.shown(cards):
        raise ValueError("its open round shows cards that its deck and seed do not give")


async def _check_rounds(audit: Audit, trusted: Keyring) -> AsyncIterator[str]:
    epoch = await audit.snapshot.value("SELECT epoch FROM house")
    seen = 0
    async for row in audit.snapshot.stream(f"{SELECT_ROUNDS} ORDER BY rounds.seq"):
        seen += 1
        try:
            current = round_from_row(row)
            _check_round(audit, trusted, current, epoch)
            if current.state is State.REVERSED:
                await _check_reversal(audit, trusted, current)
        except (ValueError, AttributeError) as error:
            name = round_id_for(row["own_deck_hash"].hex())
            yield f"{name}, deck {row['own_number']} of {row['player']} at {row['table_id']}: {error}."
    if missing := await audit.snapshot.value("SELECT COUNT(*) FROM rounds") - seen:
        yield f"{missing} rounds have lost their seat or their commitment."


def _check_round(audit: Audit, trusted: Keyring, current: Round, epoch: int) -> None:
    # Deadlines alone decide which rounds expire, and which a restore refunds.
    if bool(current.actions) != (current.deadline is not None):
        raise ValueError(f"it is {current.state.value}, and has {'no' if current.actions else 'a'} deadline")
    if current.signed_bet and current.is_overdue(current.started + EXPIRY_MS - 1):
        raise ValueError("it is signed, and its deadline is less than 90 days after its bet")
    if current.receipt:
        audit.counts["proofs"] += 1
        check_proof(current.proof(), trusted)
        return
    was_cut_short = current.state is State.VOIDED and current.seat.epoch != epoch
    if not (current.actions or was_cut_short):
        raise ValueError(f"it is {current.state.value}, and has no proof")
    if current.acceptance:
        trusted.check_statement(current.acceptance, ACCEPTANCE_V2 if current.signed_bet else ACCEPTANCE)
        if current.signed_bet:
            check_accepted_bet(dict(current.signed_bet), dict(current.acceptance["statement"]))


async def _check_signers(audit: Audit) -> AsyncIterator[str]:
    """A proof stands alone, so only the account statements can say whether, and by whom, a bet is signed."""
    async for row in audit.snapshot.stream(_SELECT_SIGNERS):
        stored = await audit.snapshot.rows(
            "SELECT signed FROM account_statements WHERE player = ?", row["player"]
        )
        statements = (orjson.loads(each["signed"])["statement"] for each in stored)
        accounts = [account for account in statements if account["epoch"] == format_time(row["epoch"])]
        deck = f"Deck {row['number']} of {row['player']} at {row['table_id']}"
        if row["play_key"] is None:
            if any(account["decks"].get(row["table_id"], 0) <= row["number"] for account in accounts):
                yield f"{deck} took an unsigned bet after the account had signing keys."
        elif all(account["play_key"] != row["play_key"].hex() for account in accounts):
            yield f"{deck} took a bet signed by a key that no account statement names."


async def _check_reversal(audit: Audit, trusted: Keyring, current: Round) -> None:
    stored = await audit.snapshot.value("SELECT signed FROM reversals WHERE round = ?", current.id)
    if stored is None:
        # A restore lost the signed reversal, and signs nothing more for the round.
        if await audit.snapshot.row("SELECT 1 FROM lost_results WHERE round = ?", current.id):
            return
        raise ValueError("it is reversed, and no reversal was signed")
    reversal = orjson.loads(stored)
    trusted.check_statement(reversal, REVERSAL)
    if reversal["statement"]["record"] != digest(current.record):
        raise ValueError("its reversal is for another record")
