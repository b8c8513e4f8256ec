"""Asks the house to sign its side of a stop, so that the evidence fails offline or shows a refusal."""

from contextlib import suppress

from cutcard.client import evidence
from cutcard.client.errors import RefusedError, UnreachableError, reading_replies
from cutcard.client.signed_ledger import Stretch, fetch_evidence
from cutcard.client.trust.statements import judge_signing
from cutcard.client.witness import Witness
from cutcard_verify.checks.errors import MONEY_HOUSE_ERRORS, blame_for
from cutcard_verify.protocol.encoding import Json
from cutcard_verify.protocol.statements import BALANCES

_MONEY_FAULTS = ("balance", *MONEY_HOUSE_ERRORS)
_TOO_LONG = "The house's evidence is too long for this file: save it apart, and verify the two together."


def gather(
    witness: Witness,
    code: str,
    lines: list[Json],
    last_good: Json | None,
    followed: tuple[Json, Stretch] | None,
) -> tuple[list[Json], str]:
    """What to add to the evidence's `lines`, and to its summary.

    `followed` has the entries that a failed check of a statement went by, and where they begin.
    """
    with witness.transport.briefly(retries=2 if code in _MONEY_FAULTS else 0):
        added = list(filter(None, [last_good, _fresh_statement(witness)]))
        if code not in _MONEY_FAULTS:
            return added, ""
        start = followed[0] if followed else _start_before_round(witness, last_good)
        if followed and code != "balance":
            added += followed[1].entries
        try:
            with reading_replies():
                export = fetch_evidence(witness.transport, start)
        except (RefusedError, UnreachableError):
            export = []
    blamed = _blamed(witness, [*lines, *added, *(export or ())])
    # A spoilt export would pass for a file that the player had tampered with.
    if export and ("house" in blamed or not blamed):
        added += export
        answered = _closes_export(witness, export[-1])
    else:
        answered = False
    if export is None:
        return added, _TOO_LONG
    return added, judge_signing(code, answered, proved="house" in blamed).message


def _fresh_statement(witness: Witness) -> Json | None:
    with suppress(RefusedError, UnreachableError), reading_replies():
        signed: Json = witness.transport.get("/v1/statement")["statement"]
        witness.trusts(signed)  # This follows any rotation that leads to its key.
        witness.pins.keyring.check_statement(signed, BALANCES)
        if not signed["statement"]["covers"]:
            witness.journal.append(signed)
            return signed
    return None


def _start_before_round(witness: Witness, last_good: Json | None) -> Json | None:
    """The last good statement, unless a round that is yet to be checked had ended by then."""
    if last_good is None or last_good["statement"]["epoch"] != witness.journal.epoch:
        return None
    statement: Json = last_good["statement"]
    for table, seat in witness.journal.seats.items():
        if seat.wager and statement["decks"].get(table, 1) > seat.commitment["statement"]["number"]:
            return None
    return statement


def _closes_export(witness: Witness, signed: Json) -> bool:
    statement = signed.get("statement", {})
    return bool(statement.get("covers")) and statement.get("player") == witness.identity.player


def _blamed(witness: Witness, lines: list[Json]) -> set[str]:
    findings = evidence.verify(lines, witness.pins.keyring_with_former)
    return {*map(blame_for, findings.error_counts), *(["file"] if findings.unreadable else [])}
