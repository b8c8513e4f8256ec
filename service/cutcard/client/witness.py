"""Checks what the house signs, obeys the trust rules, and stops play with the evidence saved."""

import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TypeVar

from cutcard.client import evidence
from cutcard.client.errors import (
    BreachError,
    CheatingError,
    StoppedError,
    SurpriseError,
    reading_replies,
    safe_to_print,
)
from cutcard.client.identity import Identity
from cutcard.client.journal import Journal
from cutcard.client.pins import Pins
from cutcard.client.transport import Transport
from cutcard.client.trust.replies import judge_failed_check
from cutcard.client.trust.seats import judge_epoch
from cutcard.client.trust.verdicts import Verdict
from cutcard_verify.checks import CheckError, Proof
from cutcard_verify.checks.conduct import check_conduct
from cutcard_verify.checks.proof import authenticate
from cutcard_verify.protocol.encoding import Json, format_time
from cutcard_verify.protocol.signatures import fingerprint, load_public_key
from cutcard_verify.protocol.statements import ROTATION

Result = TypeVar("Result")

_LINES_KEPT = 100


def now_ms() -> int:
    return time.time_ns() // 1_000_000


class Witness:
    def __init__(self, transport: Transport, pins: Pins, journal: Journal, identity: Identity) -> None:
        self.transport = transport
        self.pins = pins
        self.journal = journal
        self.identity = identity
        self.exhibits: Json = {}
        """The latest reply of each kind, for the evidence."""
        self.lines: deque[Json] = deque(maxlen=_LINES_KEPT)
        """The latest signed lines of this step, for the evidence."""
        self.enclose: Callable[[str, list[Json]], tuple[list[Json], str]] = lambda *_: ([], "")
        """From a stop's code and signed lines, gives more lines for its evidence, and a remark."""
        self._table: str | None = None
        self._listed_keys: list[str] = []
        """The house's own list, oldest first, which vouches for nothing."""

    @contextmanager
    def checking(self, table: str | None = None) -> Iterator[None]:
        """Wraps every step of play. It raises if play has stopped, and stops play if a check fails."""
        if self.journal.stop:
            raise self._stopped(self.journal.stop)
        self._begin_step(table)
        with reading_replies():
            try:
                yield
            except BreachError as breach:
                message = f"The house broke its word ({breach.code}): {breach}."
                raise self.stop(breach.code, message, is_cheating=True) from None

    def obey(self, verdict: Verdict) -> Verdict:
        """Stops play at a fault or a surprise."""
        if verdict.kind == "fault":
            raise BreachError(str(verdict.code), verdict.message)
        if verdict.kind == "surprise":
            raise self.stop(str(verdict.code), verdict.message)
        return verdict

    def acknowledge(self) -> None:
        journal = self.journal
        stop, journal.stop = journal.stop or {}, None
        seat = journal.seats.get(stop.get("table") or "")
        if seat and seat.wager and stop["code"] == "clock":
            seat.wager.confirmed = True
        if stop.get("cheating"):
            # The house contradicted this seat and ledger, so both are fetched again.
            journal.ledger = None
            if seat and stop.get("relayable"):
                seat.wager = None  # The deck stays, so that its proof is fetched once a relay has ended it.
            else:
                journal.seats.pop(stop["table"], None)
            if stop["code"] == "epoch":
                journal.epoch, journal.seats = None, {}
            if stop["code"] == "account":
                journal.account = None
        journal.save()

    def check_statement(self, signed: Json, statement_type: str) -> None:
        self._verify(signed, lambda: self.pins.keyring.check_statement(signed, statement_type))

    def check_past_statement(self, signed: Json, statement_type: str) -> None:
        """For what may have been signed before the pin was changed."""
        self._verify(signed, lambda: self.pins.keyring_with_former.check_statement(signed, statement_type))

    def trusts(self, signed: Json) -> bool:
        """Whether it names a key in use, and not a former one."""
        key = signed["statement"]["key"]
        if key not in self.pins.keyring.fingerprints:
            self._follow_rotations()
        return key in self.pins.keyring.fingerprints

    def is_before_pins(self, signed: Json) -> bool:
        """Whether it names a key that the player never pinned, though they did pin a later one."""
        key = signed["statement"]["key"]
        if self.trusts(signed) or key in self.pins.keyring_with_former.fingerprints:
            return False
        return key in self._listed_keys and self._listed_keys[-1] in self.pins.keyring.fingerprints

    def check_epoch(self, epoch: str, commitment: Json | None = None) -> None:
        journal = self.journal
        verdict = judge_epoch(journal.epoch, epoch)
        if commitment and verdict.kind != "go-on":
            journal.append(commitment)
        if verdict.code == "restored":
            lost = {table: seat for table, seat in journal.seats.items() if seat.wager}
            for seat in lost.values():
                self.lines.extend(evidence.signed_lines(journal, seat))
            if lost:
                void = f"The unfinished round at {', '.join(lost)} is void, and will have no proof."
                verdict = verdict._replace(message=f"{verdict.message} {void}")
            self.exhibits["ledger_before_restore"] = journal.ledger
            journal.epoch, journal.ledger, journal.seats = epoch, None, {}
        self.obey(verdict)
        journal.epoch = epoch

    def take_proof(self, value: Json) -> Proof:
        """Keeps a proof once it is authentic, and then checks the house's conduct in it."""
        self.exhibits["proof"] = value
        proof = self._verify(value, lambda: authenticate(value, self.pins.keyring_with_former))
        self.journal.append(value)
        self._verify(value, lambda: check_conduct(proof))
        return proof

    def stop(self, code: str, message: str, *, is_cheating: bool = False) -> StoppedError:
        """Saves the evidence and the state. Once the stop is acknowledged, play goes on from that state."""
        message = safe_to_print(message)
        path = self._write_evidence(code, message)
        self.journal.stop = stop = {
            "code": code,
            "message": message,
            "cheating": is_cheating,
            "table": self._table,
            "evidence": path.name,
            "relayable": bool(self._relay_line()) and "proof" not in self.exhibits,
        }
        self.journal.save()
        # Only now is the house asked for more, so that it cannot keep a stop from being saved by stalling.
        enclosed, remark = self.enclose(code, self._signed_lines())
        if enclosed or remark:
            stop["message"] = message = f"{message} {remark}".rstrip()
            self._write_evidence(code, message, enclosed, path)
            self.journal.save()
        return self._stopped(stop)

    def report_stall(self, table: str) -> Path | None:
        """The evidence of an unfinished signed round, where the house has been sent its seed."""
        self._begin_step(table)
        if relay := self._relay_line():
            step = "decision" if relay["signed"] else "seed"
            summary = f"Round {relay['round']} is unfinished, though the player has sent its {step}."
            return self._write_evidence("stalled", safe_to_print(summary))
        return None

    def _begin_step(self, table: str | None) -> None:
        self._table, self.exhibits = table, {}
        self.lines.clear()

    def _verify(self, line: Json, check: Callable[[], Result]) -> Result:
        try:
            result = self._with_rotations(check)
        except CheckError as error:
            known = {*self._listed_keys, *self.pins.keyring.fingerprints}
            verdict = judge_failed_check(error.code, published=_signers(line) <= known)
            self.obey(verdict._replace(message=f"{verdict.message}: {error}"))
            raise
        self.lines.append(line)
        return result

    def _with_rotations(self, check: Callable[[], Result]) -> Result:
        try:
            return check()
        except CheckError as error:
            if error.code != "untrusted-key":
                raise
        self._follow_rotations()
        return check()

    def _follow_rotations(self) -> None:
        published = self.transport.get("/v1/keys")
        for keyring in (self.pins.keyring, self.pins.keyring_with_former):
            keyring.follow(published["rotations"])
        self._listed_keys = [fingerprint(load_public_key(key["pem"])) for key in published["keys"]]
        for rotation in published["rotations"]:
            with suppress(CheckError):
                self.pins.keyring_with_former.check_statement(rotation, ROTATION)
                if rotation not in self.journal.rotations:
                    self.journal.append(rotation)
                    self.journal.rotations.append(rotation)

    def _relay_line(self) -> Json | None:
        seat = self.journal.seats.get(self._table or "")
        url = self.transport.url.copy_with(username=None, password=None, query=None, fragment=None)
        return evidence.relay_line(self.journal, seat, str(url)) if seat else None

    def _signed_lines(self) -> list[Json]:
        journal = self.journal
        seat = journal.seats.get(self._table or "")
        of_seat = evidence.signed_lines(journal, seat) if seat else []
        return list(filter(None, [*journal.rotations, journal.account, *of_seat, *self.lines]))

    def _write_evidence(
        self, code: str, summary: str, enclosed: Iterable[Json] = (), path: Path | None = None
    ) -> Path:
        journal, now = self.journal, format_time(now_ms())
        seat = journal.seats.get(self._table or "")
        seen = {
            "time": now,
            "play_key": self.identity.play and self.identity.play.key.hex,
            "seat": seat and evidence.describe_seat(seat),
            "replies": evidence.quote_replies(self.exhibits | {"ledger_position": journal.ledger}),
        }
        lines = [*self._signed_lines(), *enclosed, self._relay_line()]
        path = path or journal.folder / f"evidence-{now.replace(':', '')}.jsonl"
        keys = self.pins.keyring_with_former
        evidence.write_evidence(path, code, summary, seen, list(filter(None, lines)), keys)
        return path

    def _stopped(self, stop: Json) -> StoppedError:
        kind = CheatingError if stop["cheating"] else SurpriseError
        return kind(stop["message"], stop["code"], self.journal.folder / stop["evidence"])


def _signers(line: Json) -> set[str]:
    """The house's keys that a well-shaped Signed or proof names."""
    parts = [line] if "statement" in line else [line["commitment"], line["acceptance"], line["receipt"]]
    return {part["statement"]["key"] for part in parts if part}
