"""Checks what the house signs, and stops play, with the evidence saved, when something is wrong."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict
from typing import Any, TypeVar

from cutcard.client import files
from cutcard.client.errors import (
    BreachError,
    CheatingError,
    StoppedError,
    SurpriseError,
    reading_replies,
    require,
)
from cutcard.client.journal import Journal, Seat
from cutcard.client.pins import Pins
from cutcard.client.transport import Transport
from cutcard_verify.checks import CheckError, Proof
from cutcard_verify.checks.conduct import check_conduct
from cutcard_verify.checks.proof import authenticate
from cutcard_verify.protocol.encoding import Json, digest, format_time
from cutcard_verify.protocol.statements import COMMITMENT, ROTATION

Result = TypeVar("Result")

_UNTRUSTED_KEY = (
    "No pinned key vouches for the house's signature: {}. Either this is not the house, or it has replaced "
    "a key that leaked. Get its key from the operator by another way, and pin that with --house-key."
)


def now_ms() -> int:
    return time.time_ns() // 1_000_000


class Witness:
    def __init__(self, transport: Transport, pins: Pins, journal: Journal) -> None:
        self.transport = transport
        self.pins = pins
        self.journal = journal
        self.exhibits: Json = {}
        """The latest reply of each kind, for the evidence."""

    @contextmanager
    def checking(self, table: str | None = None) -> Iterator[None]:
        """Wraps every step of play. It raises if play has stopped, and stops play if a check fails."""
        if self.journal.stop:
            raise self._stopped(self.journal.stop)
        self.exhibits = {}
        with reading_replies():
            try:
                yield
            except (BreachError, CheckError) as breach:
                if breach.code == "untrusted-key":
                    raise self.stop(breach.code, _UNTRUSTED_KEY.format(breach), table) from None
                message = f"The house broke its word ({breach.code}): {breach}."
                raise self.stop(breach.code, message, table, is_cheating=True) from None

    def acknowledge(self) -> None:
        stop, self.journal.stop = self.journal.stop, None
        if stop and stop["cheating"]:
            # The house contradicted this seat and ledger, so both are fetched again.
            self.journal.seats.pop(stop["table"], None)
            self.journal.ledger = None
            if stop["code"] == "epoch":
                self.journal.epoch, self.journal.seats = None, {}
        self.journal.save()

    def check_statement(self, signed: Json, statement_type: str) -> None:
        self._with_rotations(lambda: self.pins.keyring.check_statement(signed, statement_type))

    def check_past_statement(self, signed: Json, statement_type: str) -> None:
        """For what may have been signed before the pin was changed."""
        self._with_rotations(lambda: self.pins.keyring_with_former.check_statement(signed, statement_type))

    def trusts(self, key: str) -> bool:
        if key not in self.pins.keyring.fingerprints:
            self._follow_rotations()
        return key in self.pins.keyring.fingerprints

    def check_commitment(self, signed: Json, table: str) -> None:
        self.check_past_statement(signed, COMMITMENT)
        statement = signed["statement"]
        wanted = {"house": self.pins.house, "player": self.pins.player, "table": table}
        for name, value in wanted.items():
            require(
                statement[name] == value, name, f"the deck is for the {name} {statement[name]}, not {value}"
            )
        rules = digest(self.journal.rules[table])
        require(statement["rules"] == rules, "rules", f"the deck is under other rules than those of {table}")

    def check_epoch(self, epoch: str, commitment: Json | None = None) -> None:
        """A restore rewrites the seats and the ledger, which must not be taken for cheating."""
        journal, pinned = self.journal, self.journal.epoch
        if pinned is None or pinned == epoch:
            journal.epoch = epoch
            return
        if commitment:
            journal.append(commitment)
        require(epoch > pinned, "epoch", f"it went back from the epoch {pinned} to {epoch}")
        lost = [table for table, seat in journal.seats.items() if seat.wager]
        self.exhibits["ledger_before_restore"] = journal.ledger
        journal.epoch, journal.ledger, journal.seats = epoch, None, {}
        message = f"The house was restored from a backup at {epoch}, and may have lost rounds and money."
        if lost:
            message += f" The unfinished round at {', '.join(lost)} is void, and will have no proof."
        raise self.stop("restored", f"{message} Check your balances against the journal.")

    def take_proof(self, value: Json, commitment: Json) -> Proof:
        """Checks the proof of the deck that `commitment` is for. Once it is authentic, it is kept."""
        self.exhibits["proof"] = value
        proof = self._with_rotations(lambda: authenticate(value, self.pins.keyring_with_former))
        self.journal.append(value)
        is_ours = proof.commitment == commitment["statement"]
        require(is_ours, "fork", "it revealed a deck other than the one that it had committed to")
        check_conduct(proof)
        return proof

    def _with_rotations(self, check: Callable[[], Result]) -> Result:
        try:
            return check()
        except CheckError as error:
            if error.code != "untrusted-key":
                raise
        self._follow_rotations()
        return check()

    def _follow_rotations(self) -> None:
        published = self.transport.get("/v1/keys")["rotations"]
        for keyring in (self.pins.keyring, self.pins.keyring_with_former):
            keyring.follow(published)
        trusted = []
        for rotation in published:
            with suppress(CheckError):
                self.pins.keyring_with_former.check_statement(rotation, ROTATION)
                trusted.append(rotation)
        if digest(trusted) != self.journal.rotations:
            self.journal.append(*trusted)
            self.journal.rotations = digest(trusted)

    def stop(
        self, code: str, message: str, table: str | None = None, *, is_cheating: bool = False
    ) -> StoppedError:
        """Saves the evidence and the state. Once the stop is acknowledged, play goes on from that state."""
        time_text = format_time(now_ms())
        name = f"evidence-{time_text.replace(':', '')}.json"
        stop = {"code": code, "message": message, "cheating": is_cheating, "table": table, "evidence": name}
        self.journal.stop = stop
        seat = self.journal.seats.get(table or "")
        evidence = {"type": "cutcard.client-evidence.v1", "time": time_text, **stop}
        evidence |= {"seat": seat and _without_secrets(seat), "ledger": self.journal.ledger}
        files.write_document(self.journal.folder / name, evidence | {"replies": self.exhibits})
        self.journal.save()
        return self._stopped(stop)

    def _stopped(self, stop: Json) -> StoppedError:
        kind = CheatingError if stop["cheating"] else SurpriseError
        return kind(stop["message"], stop["code"], self.journal.folder / stop["evidence"])


def _without_secrets(seat: Seat) -> dict[str, Any]:
    """Evidence is made to be shared, and a seed that was never sent must stay unknown."""
    saved = asdict(seat)
    if seat.wager and not seat.wager.seed_sent:
        saved["wager"]["seed"] = None
    return saved
