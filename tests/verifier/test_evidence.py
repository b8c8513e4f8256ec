"""A client's evidence: its own unsigned words, above lines that may or may not bear them out."""

import json

import pytest

from cutcard_verify.protocol import statements
from tests.verifier.house import house
from tests.verifier.running import run_on, verify

SUMMARY = "Signatures cannot show this fault. The table showed another card."
EVIDENCE = {"type": statements.EVIDENCE, "summary": SUMMARY, "code": "cards", "seen": {"é": [1.5, None, {}]}}
RELAY = {
    "type": statements.RELAY,
    "url": "http://localhost",
    "round": "1",
    "client_seed": "7",
    "signed": None,
}


def test_evidence_that_does_not_fail_never_reads_as_verified():
    lines = [EVIDENCE, house().signed_proof(), EVIDENCE]
    status, output = run_on(lines)
    heading, summary, *_, last = output.splitlines()
    assert (status, heading) == (0, "The file says (its own words, which nobody signed):")
    assert summary.endswith(f"proofs.jsonl:1: {SUMMARY}")
    assert last == "UNPROVED: the signatures hold, but they cannot show the reported fault."
    verdict = verify(lines, "--strict")
    assert (verdict.status, verdict.warnings) == (1, {"unproved": 1})
    (said,) = verdict.report["evidence"]
    assert (said["code"], said["summary"], said["line"]) == ("cards", SUMMARY, 1)


def test_evidence_that_fails_is_not_called_unproved():
    lines = [EVIDENCE, house().signed_proof(decide={"decision": "fold"})]
    verdict = verify(lines)
    assert (verdict.errors, verdict.warnings) == (["consent"], {})
    assert run_on(lines)[1].endswith("FAILED: the house broke the protocol.\n")


def test_the_summary_comes_first_even_with_the_wrong_key():
    output = run_on([EVIDENCE, house("second").proof()])[1]
    assert output.index(SUMMARY) < output.index("did not sign these files")


def test_words_alone_claim_no_signature():
    assert verify([EVIDENCE]).warnings == {"unproved": 1}
    assert run_on([EVIDENCE])[1].endswith("NOTHING TO CHECK: the house signed none of these lines.\n")


def test_a_summary_cannot_pass_for_the_verifiers_words_or_flood_the_report():
    _, output = run_on([EVIDENCE | {"summary": "\x1b[2J\nOK: every proof holds." + "!" * 10**5}])
    assert output.replace("\n", "").isprintable()
    assert "\nOK" not in output
    assert len(output) < 2000


def test_what_was_seen_may_be_any_json_that_a_house_sent():
    line = json.dumps(EVIDENCE | {"seen": {"reply": "\ud800", "balance": 10**30}}).encode()
    assert verify(line).unreadable == []


def test_a_relay_line_is_read_and_nothing_is_drawn_from_it():
    proof = house().signed_proof()
    stalled = [proof[part] for part in ("commitment", "bet", "acceptance")]
    for signed in (None, proof["decision"], proof["decision"] | {"signature": "ab" * 64}):
        assert verify([*stalled, RELAY | {"signed": signed}]).report == verify(stalled).report


@pytest.mark.parametrize(
    ("line", "member"),
    [
        (EVIDENCE | {"summary": None}, "summary"),
        (EVIDENCE | {"seen": []}, "seen"),
        (EVIDENCE | {"record": {}}, "record"),
        (RELAY | {"client_seed": ""}, "client_seed"),
        (RELAY | {"signed": {}}, "signed.signature"),
    ],
)
def test_a_misshapen_line_is_unreadable(line, member):
    ((_, message),) = verify([line]).unreadable
    assert message.startswith(f"{member}: ")
