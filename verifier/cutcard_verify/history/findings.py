"""What a run of the verifier found."""

from collections import Counter
from dataclasses import dataclass, field
from typing import NamedTuple

from cutcard_verify.protocol.encoding import Json

MAXIMUM_LISTED = 10_000
"""Of each error code, and of unreadable lines. The rest are only counted."""

WARNINGS = {
    "uncut": "rounds dealt with no client seed, so the house could have stacked the deck",
    "unsealed": "rounds cut but not sealed, so the house could have seen the outcome and refused the bet",
    "seed-reused": "decks cut with the same seed as another, which the house may have known in advance",
    "gap": "decks with no proof, though a later deck of the same seat is here",
    "voided": "rounds that the operator voided or reversed",
    "expired": "rounds that expired unfinished",
    "unsettled": "accepted bets with no proof; ask for it unless the round is still open",
    "restored": "houses with more than one epoch, which means a restore from a backup",
    "unknown-rules": "tables whose rules are not the ones that Cutcard ships under that id",
    "rekeyed": "players with more than one play key or withdrawal key; check that each is the player's own",
    "dated-ahead": "signed rounds voided or expired at a future time, so the house may not have waited",
    "unproved": "the file reports a fault that signatures cannot show",
}
DRAW_WARNINGS = {
    "draw-no-beacon": "draws with no beacon, which a house with shill players could steer",
    "draw-beacon-unchecked": "draws whose beacon signature was not checked; install cutcard-verify[beacon]",
    "draw-late": "draws whose list named another beacon round than their opening did",
    "draw-withheld": "draws with a prize that was not paid, as the house says that its winner was excluded",
    "draw-cancelled": "draws that the operator cancelled",
    "draw-unfinished": "draws with no result; ask for it unless it is still to come",
    "draw-restored": "draws whose result was signed again after a restore from a backup",
}
MONEY_WARNINGS = {"unsigned-debit": "times that the house took money which the player did not sign for"}
EVERY_WARNING = WARNINGS | DRAW_WARNINGS | MONEY_WARNINGS


class Place(NamedTuple):
    file: str
    line: int
    """From 1; 0 for the file as a whole."""


class Problem(NamedTuple):
    place: Place
    code: str
    message: str


class Complaint(NamedTuple):
    """What an evidence line says. Nobody signed it."""

    place: Place
    code: str
    summary: str


class Debit(NamedTuple):
    place: Place
    player: str
    currency: str
    amount: int
    cause: str
    reason: str


@dataclass(slots=True)
class Money:
    rounds: int = 0
    staked: int = 0
    returned: int = 0

    def add(self, rounds: int, staked: int, returned: int) -> None:
        self.rounds += rounds
        self.staked += staked
        self.returned += returned


@dataclass(slots=True)
class Findings:
    proofs: int = 0
    """Distinct and readable, whether or not they passed. So are `statements`, the house's bare ones."""
    statements: int = 0
    other_lines: int = 0
    """Readable lines that the house did not sign: a player's statements, entries and the like."""
    complaints: list[Complaint] = field(default_factory=list)
    keys: tuple[str, ...] = ()
    houses: list[str] = field(default_factory=list)
    endings: Counter[str] = field(default_factory=Counter)
    """Of the proofs that passed their own checks."""
    signed_rounds: Counter[str] = field(default_factory=Counter)
    """Those of them that a player signed, by the key."""
    money: dict[str, Money] = field(default_factory=dict)
    """By currency, over those proofs' rounds, less the voided and the reversed."""
    errors: list[Problem] = field(default_factory=list)
    error_counts: Counter[str] = field(default_factory=Counter)
    unreadable: list[Problem] = field(default_factory=list)
    unreadable_count: int = 0
    warnings: Counter[str] = field(default_factory=Counter)
    gaps: list[tuple[str, int, int]] = field(default_factory=list)
    """The first few stretches of decks with no proof: table, first number, last number."""
    changed_keys: list[tuple[str, str, list[str]]] = field(default_factory=list)
    """The first few behind `rekeyed`: player, kind of key, keys."""
    unknown_rules: dict[tuple[str, str], Json | None] = field(default_factory=dict)
    """By table and digest: the rules document, where a proof carried it."""
    draws: list[Json] = field(default_factory=list)
    """Those that passed their checks."""
    entries: int = 0
    """Distinct ledger entries that lead to a signed statement."""
    debits: list[Debit] = field(default_factory=list)
    inclusions: list[Json] = field(default_factory=list)
    """Each player's newest, of those that lead to their root."""
    bank_statements: list[Json] = field(default_factory=list)

    def add_debit(self, debit: Debit) -> None:
        self.warnings["unsigned-debit"] += 1
        if len(self.debits) < MAXIMUM_LISTED:
            self.debits.append(debit)

    def add_error(self, place: Place, code: str, message: str) -> None:
        self.error_counts[code] += 1
        if self.error_counts[code] <= MAXIMUM_LISTED:
            self.errors.append(Problem(place, code, message))

    def add_unreadable(self, place: Place, message: str) -> None:
        self.unreadable_count += 1
        if self.unreadable_count <= MAXIMUM_LISTED:
            self.unreadable.append(Problem(place, "unreadable", message))

    def raised_warnings(self) -> dict[str, int]:
        return {code: self.warnings[code] for code in EVERY_WARNING if self.warnings[code]}

    def exit_status(self, *, strict: bool) -> int:
        if self.errors or (strict and self.raised_warnings()):
            return 1
        return 2 if self.unreadable or not (self.proofs or self.statements or self.other_lines) else 0
