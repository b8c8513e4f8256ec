"""Takes lines one at a time, then holds them against each other.

The codes found never depend on the order of the lines: one whose key is not yet trusted waits until every
rotation is in. A line that fails a `file` check is evidence of nothing else, and a repeated one counts once.
"""

import time
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterator
from typing import Any

from cutcard_verify.checks.conduct import is_dated_ahead
from cutcard_verify.checks.consent import check_accepted_bet
from cutcard_verify.checks.errors import CheckError, UnreadableError, require_shape
from cutcard_verify.checks.keyring import Keyring
from cutcard_verify.checks.proof import Proof, authenticate, seat_of
from cutcard_verify.draws.judge import DrawJudge
from cutcard_verify.draws.members import DRAW_STATEMENTS
from cutcard_verify.games.shipped import SHIPPED_RULES
from cutcard_verify.history.accounts import Accounts
from cutcard_verify.history.findings import MAXIMUM_LISTED, Complaint, Findings, Money, Place
from cutcard_verify.history.index import Index
from cutcard_verify.history.summary import Seat, Summary, summarize
from cutcard_verify.money.judge import MoneyJudge
from cutcard_verify.money.lines import Round
from cutcard_verify.money.members import MONEY_LINES, MONEY_STATEMENTS
from cutcard_verify.protocol import schema, statements
from cutcard_verify.protocol.encoding import Json, digest, parse_time

Observer = Callable[[Place, Proof, tuple[str, str] | None], None]
"""Told of each distinct proof that the house has signed, with the error that it shows by itself."""

_SHIPPED_DIGESTS = {table: digest(rules) for table, rules in SHIPPED_RULES.items()}
_LISTED_CAUSES = 10
_CONTRADICTED = "the house signed an acceptance of this deck that its record does not name"
_UNSIGNED = "the player did not sign this bet, though the house had promised to take only signed ones"


class Judge:
    def __init__(
        self,
        keyring: Keyring,
        observer: Observer | None = None,
        *,
        player: str | None = None,
        player_keys: Collection[str] = (),
        now: int | None = None,
        checks_beacon: bool = True,
    ) -> None:
        """With `player_keys`, a bet that another key signed fails. `now` is in Unix milliseconds."""
        self.findings = Findings()
        self._keyring = keyring
        self._observer = observer
        self._player_keys = player_keys
        self._now = time.time_ns() // 10**6 if now is None else now
        self._index = Index()
        self._accounts = Accounts()
        self._draws = DrawJudge(player, checks_beacon)
        self._money = MoneyJudge(self.findings, self._rounds_of, self._accounts.withdrawal_keys)
        self._seen: set[bytes] = set()
        self._seats: dict[Seat, int] = {}
        self._seats_of_players: defaultdict[tuple[str, str], list[Seat]] = defaultdict(list)

    def close(self) -> None:
        self._index.close()
        self._draws.close()

    def add(self, place: Place, value: Any) -> None:
        """Take a JSON value, or the Summary of a proof that was checked against the same keys."""
        try:
            if _statement_type(value) == statements.ROTATION:
                self._keyring.follow([value])
            self._check(place, value)
        except UnreadableError as error:
            self.findings.add_unreadable(place, str(error))
        except CheckError as error:
            if error.code == "untrusted-key":
                self._index.postpone(place, value)
            else:
                self._reject(place, value, error)

    def finish(self) -> Findings:
        for place, value in self._index.postponed():
            try:
                self._check(place, value)
            except CheckError as error:
                self._reject(place, value, error)
        self._money.finish(self._seen)
        self._seen.clear()
        self._find_errors()
        self._find_warnings()
        self._draws.finish(self.findings)
        if self.findings.errors:
            del self.findings.warnings["unproved"]
        for currency, staked, returned in self._index.reversed_money():
            self.findings.money[currency].add(-1, -int(staked), -int(returned))
        self.findings.keys = self._keyring.fingerprints
        self.findings.errors.sort()
        self.findings.unreadable.sort(key=lambda problem: problem.place)
        return self.findings

    def _check(self, place: Place, value: Any) -> None:
        if isinstance(value, Summary):
            self._add_proof(place, self._hold_to_player_keys(value))
        elif _type_of(value) in schema.UNSIGNED:
            self._add_unsigned(place, value)
        elif _type_of(value) in MONEY_LINES:
            require_shape(MONEY_LINES[value["type"]], value)
            self.findings.other_lines += 1
            self._money.add_line(place, value)
        elif _statement_type(value) in schema.PLAYER_SIGNED:
            self._add_player_signed(value)
        elif _is_proof(value):
            proof = authenticate(value, self._keyring)
            summary = self._hold_to_player_keys(summarize(proof))
            if self._add_proof(place, summary) and self._observer:
                self._observer(place, proof, summary.failure)
        else:
            self._add_statement(place, value, bytes.fromhex(self._keyring.check_statement(value)))

    def _hold_to_player_keys(self, proof: Summary) -> Summary:
        if proof.failure or not self._player_keys or proof.player_key in (None, *self._player_keys):
            return proof
        message = f"the bet is signed by the key {proof.player_key}, which is not one that you gave"
        return proof._replace(failure=("player-key", message))

    def _is_new(self, identity: bytes) -> bool:
        before = len(self._seen)
        self._seen.add(identity)
        return len(self._seen) > before

    def _reject(self, place: Place, value: Json, error: CheckError) -> None:
        if self._is_new(b"bad" + bytes.fromhex(digest(value))):
            self.findings.proofs += _is_proof(value)
            self.findings.statements += not _is_proof(value)
            self.findings.add_error(place, error.code, error.message)

    def _add_unsigned(self, place: Place, line: Json) -> None:
        require_shape(schema.UNSIGNED[line["type"]], line)
        self.findings.other_lines += 1
        if line["type"] != statements.EVIDENCE:
            return
        if self._is_new(b"complaint" + bytes.fromhex(digest([line["code"], line["summary"]]))):
            self.findings.warnings["unproved"] += 1
            if len(self.findings.complaints) < MAXIMUM_LISTED:
                self.findings.complaints.append(Complaint(place, line["code"], line["summary"]))

    def _add_player_signed(self, signed: Json) -> None:
        """Anybody can write such a line, so it matters only where the house names it."""
        name = signed["statement"]["type"]
        require_shape(schema.PLAYER_SIGNED[name], signed)
        self.findings.other_lines += 1
        if name == statements.BET and self._is_new(bet_digest := bytes.fromhex(digest(signed))):
            self._index.add_bare_bet(bet_digest, signed)
        elif name == statements.WITHDRAWAL:
            self._money.add_request(signed)

    def _add_statement(self, place: Place, signed: Json, statement_digest: bytes) -> None:
        if not self._is_new(statement_digest):
            return
        self.findings.statements += 1
        statement = signed["statement"]
        match statement["type"]:
            case statements.COMMITMENT:
                seat = self._note_seat(seat_of(statement), statement["rules"], rules=None)
                self._index.add_at(place, "bare_commitments", seat, statement["number"], statement_digest)
            case statements.ACCEPTANCE | statements.ACCEPTANCE_V2:
                self._index.add("bare_acceptances", bytes.fromhex(statement["commitment"]), statement_digest)
                if "bet" in statement:
                    self._index.add_accepted_bet(place, statement_digest, statement)
            case statements.ACCOUNT:
                self._accounts.add(statement)
            case statements.REVERSAL:
                self._index.add("reversals", bytes.fromhex(statement["record"]))
            case name if name in DRAW_STATEMENTS:
                self._draws.add(place, statement, statement_digest.hex())
            case name if name in MONEY_STATEMENTS:
                self._money.add_statement(place, statement, statement_digest.hex())

    def _add_proof(self, place: Place, proof: Summary) -> bool:
        """False for a repeat. A receipt identifies its proof: it signs for a record that names the rest."""
        if not self._is_new(b"proof" + proof.receipt):
            return False
        self.findings.proofs += 1
        if proof.weakness:
            self.findings.warnings[proof.weakness] += 1
        if proof.ending == "expired":
            self.findings.warnings["expired"] += 1
        if proof.player_key:
            self._add_signed_round(proof, proof.player_key)
        unsigned_bet = proof.player_key is None and proof.ending != "reshuffled"
        seat = self._note_seat(proof.seat, proof.rules_digest, proof.rules)
        digests = proof.commitment, proof.acceptance, proof.record, proof.receipt
        outcome = proof.ending == "voided", *(proof.failure or (None, None)), proof.round_id, proof.time
        # Amounts go as text, since SQLite has 64 bits.
        money = proof.currency, str(proof.staked), str(proof.returned), self._total(proof)
        self._index.add_at(
            place, "proofs", seat, proof.number, *digests, proof.seed, unsigned_bet, *outcome, *money
        )
        return True

    def _add_signed_round(self, proof: Summary, player_key: str) -> None:
        self._accounts.add_play_key(proof.seat, player_key)
        if not proof.failure:
            self.findings.signed_rounds[player_key] += 1
        if is_dated_ahead(proof.ending, proof.time, self._now):
            self.findings.warnings["dated-ahead"] += 1

    def _total(self, proof: Summary) -> bool:
        """Add a good proof to the totals. True where a reversal would have money to take back."""
        if not proof.failure:
            self.findings.endings[proof.ending] += 1
        if proof.failure or proof.ending in ("reshuffled", "voided"):
            return False
        if proof.currency not in self.findings.money:
            self.findings.money[proof.currency] = Money()
        self.findings.money[proof.currency].add(1, proof.staked, proof.returned)
        return True

    def _rounds_of(self, house: str, player: str) -> Iterator[Round]:
        for seat in self._seats_of_players[house, player]:
            _, epoch, _, table = seat
            for place, row in self._index.rounds_at(self._seats[seat]):
                number, commitment, round_id, ended, currency, staked, returned = row
                net = int(returned) - int(staked)
                yield Round(
                    place, epoch, table, number, commitment, round_id, parse_time(ended), currency, net
                )

    def _note_seat(self, seat: Seat, rules_digest: str, rules: Json | None) -> int:
        table, unknown = seat[3], self.findings.unknown_rules
        if _SHIPPED_DIGESTS.get(table) != rules_digest:
            unknown[table, rules_digest] = rules or unknown.get((table, rules_digest))
        if seat not in self._seats:
            self._seats[seat] = len(self._seats)
            self._seats_of_players[seat[0], seat[2]].append(seat)
        return self._seats[seat]

    def _find_errors(self) -> None:
        seats = list(self._seats)
        for seat, first in enumerate(map(self._accounts.first_signed_deck, seats)):
            if first is not None:
                self._index.add("first_signed_decks", seat, first)
        for place, (code, message, contradicted) in self._index.failed_proofs():
            if contradicted:
                self.findings.add_error(place, "acceptance", _CONTRADICTED)
            else:
                self.findings.add_error(place, code or "consent", message or _UNSIGNED)
        for place, bet, acceptance in self._index.bets_without_proofs():
            try:
                check_accepted_bet(bet, acceptance)
            except CheckError as error:
                self.findings.add_error(place, error.code, error.message)
        for place, seat, number in self._index.forks():
            _, _, player, table = seats[seat]
            message = f"the house signed different commitments for deck {number} of {player} at {table}"
            self.findings.add_error(place, "fork", message)

    def _find_warnings(self) -> None:
        findings, seats = self.findings, list(self._seats)
        findings.warnings.update(self._index.warning_counts())
        for seat, first, last in self._index.gaps():
            findings.warnings["gap"] += last - first + 1
            if len(findings.gaps) < _LISTED_CAUSES:
                findings.gaps.append((seats[seat][3], first, last))
        named = {seat[:2] for seat in seats} | self._accounts.epochs() | self._money.epochs
        epochs = Counter(house for house, _ in named)
        findings.houses = sorted(epochs)
        findings.warnings["restored"] = sum(count > 1 for count in epochs.values())
        findings.warnings["unknown-rules"] = len(findings.unknown_rules)
        changed = list(self._accounts.changed_keys())
        findings.warnings["rekeyed"] = len({(house, player) for house, player, _, _ in changed})
        findings.changed_keys = [(player, kind, keys) for _, player, kind, keys in changed[:_LISTED_CAUSES]]


def _is_proof(value: Any) -> bool:
    return type(value) is dict and "statement" not in value and ("record" in value or "receipt" in value)


def _type_of(value: Any) -> str | None:
    name = value.get("type") if type(value) is dict else None
    return name if type(name) is str else None


def _statement_type(value: Any) -> str | None:
    return _type_of(value.get("statement")) if type(value) is dict else None
