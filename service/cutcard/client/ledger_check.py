"""Reads the player's ledger past the trust rules. A position is a ledger cursor with the balances at it."""

from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass, field

from cutcard.client.errors import StoppedError
from cutcard.client.journal import Wager
from cutcard.client.models import LedgerEntry, entry_from
from cutcard.client.transport import segment
from cutcard.client.trust.money import is_of_round, judge_ledger, judge_reversal
from cutcard.client.trust.verdicts import Verdict
from cutcard.client.witness import Witness
from cutcard_verify.checks import Proof
from cutcard_verify.protocol.encoding import (
    Json,
    digest,
    format_amount,
    format_time,
    parse_amounts,
    parse_time,
)
from cutcard_verify.protocol.statements import REVERSAL

_PAGE = 1000
_OTHER_CHANGES_KEPT = 100


@dataclass
class Reading:
    """What a stretch of the ledger showed."""

    position: Json
    others: deque[LedgerEntry] = field(default_factory=lambda: deque(maxlen=_OTHER_CHANGES_KEPT))
    surprises: list[Verdict] = field(default_factory=list)


def position(witness: Witness) -> Json:
    if witness.journal.ledger is None:
        reply = witness.transport.get("/v1/balances")
        witness.journal.ledger = {"cursor": reply["ledger_cursor"], "balances": reply["balances"]}
    return witness.journal.ledger


def read_balances(witness: Witness) -> tuple[Json, Reading]:
    """The house's figures by currency, once the ledger has borne them out."""
    start = position(witness)
    balances = witness.transport.get("/v1/balances")["balances"]
    return balances, _read(witness, start, balances, None)


def read_round(witness: Witness, wager: Wager, proof: Proof, balance: Json) -> Reading:
    """Checks that the round moved the money that its proof says."""
    proved = {
        "id": wager.round,
        **{name: proof.record[name] for name in ("currency", "bets", "returns")},
        "held": wager.reserved or format_amount(proof.game.hold(parse_amounts(wager.bets))),
        "adopted": wager.begun_elsewhere or wager.seed is None,
    }
    reading = _read(witness, wager.ledger, {wager.currency: balance}, proved)
    if wager.ledger != position(witness):
        return _read(witness, position(witness), {}, None, wager.round)
    return reading


def advance(witness: Witness, reading: Reading, *verdicts: Verdict) -> StoppedError | None:
    """Saves the new position. A reversal, or a surprise of the caller's, stops play in that same save."""
    witness.journal.ledger = reading.position
    if surprises := [each for each in (*verdicts, *reading.surprises) if each.kind == "surprise"]:
        return witness.stop(str(surprises[0].code), " ".join(each.message for each in surprises))
    witness.journal.save()
    return None


def _read(
    witness: Witness, start: Json, claimed: Json, proved: Json | None, round_id: str | None = None
) -> Reading:
    witness.exhibits["claimed_balances"] = claimed
    reading = Reading({"cursor": start["cursor"], "balances": dict(start["balances"])})
    entries = _entries(witness, reading, proved["id"] if proved else round_id)
    witness.obey(judge_ledger(start["balances"], entries, claimed, proved))
    return reading


def _entries(witness: Witness, reading: Reading, round_id: str | None) -> Iterator[Json]:
    """Fills `reading` as it goes."""
    position = reading.position
    for page in pages_after(witness, position["cursor"]):
        for entry in page["entries"]:
            yield entry
            position["balances"][entry["currency"]] = entry["balance"]
            if not is_of_round(entry, round_id):
                reading.others.append(entry_from(entry))
            if entry["cause"] == "reversal" and entry["subject"].startswith("rnd_"):
                reading.surprises.append(_keep_reversal(witness, entry["subject"]))
        position["cursor"] = page["next"]


def pages_after(witness: Witness, cursor: str) -> Iterator[Json]:
    """A page at a time, since another device may have written a great many entries."""
    while True:
        page = witness.exhibits["ledger"] = witness.transport.get("/v1/ledger", after=cursor, limit=_PAGE)
        yield page
        if len(page["entries"]) < _PAGE or page["next"] == cursor:
            return
        cursor = page["next"]


def _keep_reversal(witness: Witness, round_id: str) -> Verdict:
    record = witness.transport.get(f"/v1/rounds/{segment(round_id)}")["proof"]["record"]
    span = {"from": record["time"], "to": format_time(parse_time(record["time"]) + 1)}
    wanted = digest(record)

    def find(lines: Iterator[Json]) -> Json | None:
        return next((line for line in lines if line.get("statement", {}).get("record") == wanted), None)

    if reversal := witness.transport.read_lines("/v1/proofs", find, **span):
        witness.check_past_statement(reversal, REVERSAL)
        witness.journal.append(reversal)
    verdict = judge_reversal(round_id, wanted, reversal and reversal["statement"])
    return verdict if verdict.kind == "surprise" else witness.obey(verdict)
