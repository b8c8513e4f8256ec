"""A round: what became of one deck, and the documents that show it."""

from dataclasses import dataclass, field
from enum import StrEnum
from functools import cached_property
from typing import cast

from cutcard.dealer import shapes
from cutcard.dealer.decks import Deck
from cutcard.dealer.seats import Commitment, Seat, round_id_for
from cutcard.ledger.balances import Balance
from cutcard.ledger.wallet import Reservation
from cutcard.players.signatures import PlayerSigned
from cutcard_verify.games.game import Game
from cutcard_verify.protocol.encoding import Json, digest, format_amount, format_amounts, format_time
from cutcard_verify.protocol.statements import (
    ACCEPTANCE,
    ACCEPTANCE_V2,
    BET,
    DECISION,
    PROOF,
    PROOF_V2,
    RECORD,
    RECORD_V2,
)


class State(StrEnum):
    SEALED = "sealed"
    OPEN = "open"
    SETTLED = "settled"
    EXPIRED = "expired"
    VOIDED = "voided"
    REVERSED = "reversed"
    RESHUFFLED = "reshuffled"
    """A deck thrown away unplayed. It has a proof, but the API never shows it as a round."""


@dataclass(repr=False)
class Round:
    seat: Seat
    commitment: Commitment
    state: State
    started: int
    currency: str = ""
    """Empty for a reshuffled deck."""
    bets: dict[str, int] = field(default_factory=dict)
    client_seed: str | None = None
    signed_bet: PlayerSigned | None = None
    reserved: int | None = None
    """Set with `signed_bet`: what the player asked the house to hold for the Play or the Raise."""
    acceptance: shapes.EitherAcceptance | None = None
    deadline: int | None = None
    dealt: list[str] = field(default_factory=list)
    decision: shapes.Decision | None = None
    signed_decision: PlayerSigned | None = None
    returns: dict[str, int] | None = None
    ended: int | None = None
    deck: Deck | None = None
    """Set with `receipt` when the deck is revealed. A round that a restore cut short has neither."""
    receipt: Commitment | None = None

    @property
    def id(self) -> str:
        return round_id_for(self.commitment.deck_hash)

    @property
    def game(self) -> Game:
        return self.seat.rules.game

    @property
    def is_unfinished(self) -> bool:
        return self.ended is None

    @property
    def client_seed_hash(self) -> str | None:
        return self.acceptance["statement"]["client_seed_hash"] if self.acceptance else None

    @property
    def opening_bets(self) -> dict[str, int]:
        return {name: amount for name, amount in self.bets.items() if name in self.game.opening_bets}

    @property
    def play_key(self) -> str | None:
        """A round stays with the key that signed its bet, whatever keys the account has later."""
        return self.signed_bet["statement"]["key"] if self.signed_bet else None

    @property
    def held(self) -> int:
        return self.game.hold(self.bets) if self.reserved is None else self.reserved

    @property
    def reservation(self) -> Reservation:
        """The stakes, and what is held for the bet still to come. That bet takes the hold before any more."""
        staked, opening = sum(self.bets.values()), sum(self.opening_bets.values())
        return Reservation(held=self.held, in_play=max(opening, staked - self.held))

    @property
    def actions(self) -> tuple[str, ...]:
        if self.state is State.OPEN:
            return self.game.choices(self.dealt, self.bets)
        return ("deal",) if self.state is State.SEALED else ()

    def unreserved_part_of(self, bets: dict[str, int]) -> int:
        """What the balance must still cover, for a decision that would make these the round's bets."""
        return max(0, sum(bets.values()) - sum(self.bets.values()) - self.held)

    def is_overdue(self, now: int) -> bool:
        return self.deadline is not None and now >= self.deadline

    def bet_statement(self, client_seed_hash: str | None, nonce: str) -> Json:
        """What the player signs to make this bet, but for their key."""
        return {
            "type": BET,
            "commitment": self.commitment.digest,
            "currency": self.currency,
            "bets": format_amounts(self.opening_bets),
            "client_seed_hash": client_seed_hash,
            "reserved": format_amount(self.held),
            "nonce": nonce,
        }

    def decision_statement(self, decision: str, amount: int | None) -> Json:
        """What the player signs to decide so on the cards that were shown, but for their key."""
        return {
            "type": DECISION,
            "acceptance": self.acceptance_digest,
            "dealt": " ".join(self.game.shown(self.dealt)),
            "decision": decision,
            "amount": None if amount is None else format_amount(amount),
        }

    def acceptance_statement(
        self, key: str, client_seed_hash: str
    ) -> shapes.Acceptance | shapes.AcceptanceV2:
        accepted: shapes.AcceptedBet = {
            "key": key,
            "commitment": self.commitment.digest,
            "currency": self.currency,
            "bets": format_amounts(self.opening_bets),
            "client_seed_hash": client_seed_hash,
            "time": format_time(self.started),
        }
        if self.signed_bet is None:
            return {"type": ACCEPTANCE, **accepted}
        reserved, bet = format_amount(self.held), digest(self.signed_bet)
        return {"type": ACCEPTANCE_V2, **accepted, "reserved": reserved, "bet": bet}

    @cached_property
    def acceptance_digest(self) -> str | None:
        return digest(self.acceptance["statement"]) if self.acceptance else None

    @cached_property
    def record(self) -> shapes.Record | shapes.RecordV2:
        if self.deck is None or self.ended is None or self.returns is None:
            raise ValueError("only a revealed deck has a record")
        outcome: shapes.Outcome = {
            "commitment": self.commitment.digest,
            "acceptance": self.acceptance_digest,
            "ending": cast(shapes.Ending, "settled" if self.state is State.REVERSED else self.state.value),
            "salt": self.deck.salt,
            "deck": self.deck.text,
            "client_seed": self.client_seed,
            "dealt": " ".join(self.dealt),
            "currency": self.currency or None,
            "bets": format_amounts(self.bets),
            "decision": self.decision,
            "returns": format_amounts(self.returns),
            "time": format_time(self.ended),
        }
        if self.signed_bet is None:
            return {"type": RECORD, **outcome}
        signed_decision = digest(self.signed_decision) if self.signed_decision else None
        return {"type": RECORD_V2, **outcome, "signed_decision": signed_decision}

    def proof(self) -> shapes.Proof | shapes.ProofV2:
        if self.receipt is None:
            raise ValueError("only a revealed deck has a proof")
        proof: Json = {
            "type": PROOF,
            "rules": self.game.document,
            "commitment": self.commitment.signed,
            "acceptance": self.acceptance,
            "record": self.record,
            "receipt": self.receipt.signed,
        }
        if self.signed_bet is None:
            return cast(shapes.Proof, proof)
        proof |= {"type": PROOF_V2, "bet": self.signed_bet, "decision": self.signed_decision}
        return cast(shapes.ProofV2, proof)

    def view(self, balance: Balance) -> shapes.Round:
        return cast(shapes.Round, {**self.public_view(), "balance": balance.view()})

    def public_view(self) -> shapes.PublicRound:
        """All that whoever has the round's seed may see."""
        return {
            "id": self.id,
            "table": self.seat.table,
            "number": self.commitment.number,
            "deck_hash": self.commitment.deck_hash,
            "state": cast(shapes.RoundState, self.state.value),
            "time": format_time(self.started),
            "deadline": None if self.deadline is None else format_time(self.deadline),
            "currency": self.currency,
            "bets": format_amounts(self.bets),
            "cards": self.game.layout(self.dealt),
            "spread": self.game.spread(self.dealt),
            "actions": cast("list[shapes.ActionName]", list(self.actions)),
            "decision": self.decision,
            "bet": self.signed_bet,
            "reserved": None if self.reserved is None else format_amount(self.reserved),
            "acceptance": self.acceptance,
            "returns": None if self.returns is None else format_amounts(self.returns),
            "proof": self.proof() if self.receipt else None,
        }
