"""A round: what became of one deck, and the documents that show it."""

from dataclasses import dataclass, field
from enum import StrEnum
from functools import cached_property
from typing import cast

from cutcard.dealer import shapes
from cutcard.dealer.decks import Deck
from cutcard.dealer.seats import Commitment, Seat, round_id_for
from cutcard.house.signer import Signed
from cutcard.ledger.balances import Balance
from cutcard.ledger.wallet import Reservation
from cutcard_verify.games.game import Game
from cutcard_verify.protocol.encoding import digest, format_amounts, format_time
from cutcard_verify.protocol.statements import ACCEPTANCE, PROOF, RECORD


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
    acceptance: Signed[shapes.Acceptance] | None = None
    deadline: int | None = None
    dealt: list[str] = field(default_factory=list)
    decision: shapes.Decision | None = None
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
    def reservation(self) -> Reservation:
        """The stakes, and what is held for the bet still to come. That bet takes the hold before any more."""
        held, staked, opening = self.game.hold(self.bets), sum(self.bets.values()), self.opening_bets
        return Reservation(held=held, in_play=max(sum(opening.values()), staked - held))

    @property
    def actions(self) -> tuple[str, ...]:
        if self.state is State.OPEN:
            return self.game.choices(self.dealt, self.bets)
        return ("deal",) if self.state is State.SEALED else ()

    def unreserved_part_of(self, bets: dict[str, int]) -> int:
        """What the balance must still cover, for a decision that would make these the round's bets."""
        return max(0, sum(bets.values()) - sum(self.bets.values()) - self.game.hold(self.bets))

    def is_overdue(self, now: int) -> bool:
        return self.deadline is not None and now >= self.deadline

    def acceptance_statement(self, key: str, client_seed_hash: str) -> shapes.Acceptance:
        return {
            "type": ACCEPTANCE,
            "key": key,
            "commitment": digest(self.commitment.signed["statement"]),
            "currency": self.currency,
            "bets": format_amounts(self.opening_bets),
            "client_seed_hash": client_seed_hash,
            "time": format_time(self.started),
        }

    @cached_property
    def record(self) -> shapes.Record:
        if self.deck is None or self.ended is None or self.returns is None:
            raise ValueError("only a revealed deck has a record")
        return {
            "type": RECORD,
            "commitment": digest(self.commitment.signed["statement"]),
            "acceptance": digest(self.acceptance["statement"]) if self.acceptance else None,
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

    def proof(self) -> shapes.Proof:
        if self.receipt is None:
            raise ValueError("only a revealed deck has a proof")
        return {
            "type": PROOF,
            "rules": self.game.document,
            "commitment": self.commitment.signed,
            "acceptance": self.acceptance,
            "record": self.record,
            "receipt": self.receipt.signed,
        }

    def view(self, balance: Balance) -> shapes.Round:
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
            "acceptance": self.acceptance,
            "returns": None if self.returns is None else format_amounts(self.returns),
            "proof": self.proof() if self.receipt else None,
            "balance": balance.view(),
        }
