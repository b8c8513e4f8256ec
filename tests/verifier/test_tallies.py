"""What the report counts and lists when there is more than one of a thing."""

from contextlib import closing

import pytest

from cutcard_verify.checks import Keyring, check_proof
from cutcard_verify.history.findings import Place
from cutcard_verify.history.judge import Judge
from cutcard_verify.history.summary import summarize
from cutcard_verify.protocol.signatures import fingerprint
from tests.verifier.house import EXPIRED, RESHUFFLED, VOIDED, house
from tests.verifier.running import run_on, verify

OTHER_HASH = "ab" * 32
LATER = "2026-06-01T00:00:00.000Z"


@pytest.fixture
def judge():
    with closing(Judge(Keyring([house().public_key]))) as opened:
        yield opened


def test_each_distinct_line_is_counted_once_as_what_it_is_even_when_it_fails():
    good = house().chain(2)
    edited = [house().proof(commitment=OTHER_HASH) for _ in range(2)]
    signed = [proof["commitment"] for proof in good]
    forged = [house().proof()["commitment"] | {"signature": "00"} for _ in range(3)]
    for lines in (good + edited + signed + forged, forged + signed + edited + good):
        verdict = verify(lines * 2)
        assert (verdict.report["proofs"], verdict.report["statements"]) == (4, 5)
        assert verdict.errors == ["link"] * 2 + ["signature"] * 3


def test_a_warning_counts_every_round_that_earns_it():
    proofs = [house().proof(**EXPIRED, sealed=False) for _ in range(2)]
    assert verify(proofs).warnings == {"expired": 2, "unsealed": 2}


def test_only_good_decks_are_counted_and_only_played_ones_are_totalled():
    proofs = [house().proof(**changes) for changes in ({}, {}, VOIDED, RESHUFFLED, {"returns": {}})]
    assert "  Decks   2 settled, 1 voided, 1 reshuffled" in run_on(proofs)[1].splitlines()
    assert verify(proofs).report["money"] == {"USDT": {"rounds": 2, "staked": "40", "returned": "60"}}


def test_the_report_names_every_trusted_key_and_every_house():
    proofs = [house().proof(commit={"house": name}) for name in ("west", "east")]
    report = verify([*proofs, house().rotation(house("second"))]).report
    assert report["keys"] == [fingerprint(each.public_key) for each in (house(), house("second"))]
    assert report["houses"] == ["east", "west"]


def test_problems_are_listed_by_file_and_line(judge):
    judge.add(Place("b", 2), house().proof(commitment=OTHER_HASH))
    judge.add(Place("b", 1), house().proof(returns={}))
    judge.add(Place("a", 3), house().proof(returns={}))
    judge.add(Place("b", 4), {})
    judge.add(Place("a", 5), {})
    findings = judge.finish()
    assert [error.place for error in findings.errors] == [("a", 3), ("b", 1), ("b", 2)]
    assert [problem.place for problem in findings.unreadable] == [("a", 5), ("b", 4)]


def test_a_proof_and_its_summary_are_one_proof(judge):
    proofs = house().chain(2)
    for proof in proofs:
        judge.add(Place("a", 1), summarize(check_proof(proof, Keyring([house().public_key]))))
    judge.add(Place("a", 2), proofs[0])
    findings = judge.finish()
    assert (findings.proofs, findings.money["USDT"].rounds, findings.unreadable) == (2, 2, [])


def test_a_repeated_proof_is_explained_once():
    assert run_on([house().proof()] * 2, "--explain")[1].count("By itself, this proof holds.") == 1


def test_every_gap_is_counted_and_the_first_ten_are_listed(judge):
    for line, proof in enumerate(house().chain(23)[::2], start=1):
        judge.add(Place("a", line), proof)
    findings = judge.finish()
    assert findings.warnings["gap"] == 11
    assert findings.gaps == [("three-card", number, number) for number in range(2, 21, 2)]


def test_one_seats_decks_neither_open_nor_fill_a_gap_in_anothers():
    assert verify([house().proof(), house().proof(commit={"number": 9})]).warnings == {}
    first, _, third = house().chain(3)
    assert verify([first, house().proof(commit={"number": 2}), third]).warnings == {"gap": 1}


def test_each_forked_deck_of_each_seat_is_an_error():
    proofs = [*house().chain(2), house().proof()]
    rivals = [house().resign(proof["commitment"], time=LATER) for proof in proofs]
    assert verify(proofs + rivals).errors == ["fork"] * 3


def test_two_endings_of_one_deck_are_a_fork_and_no_reuse_of_its_seed():
    first = house().proof(client_seed="7", commit={"player": "p"})
    same_deck = {name: first["record"][name] for name in ("salt", "deck", "client_seed")}
    second = house().proof(**same_deck, commit={"player": "p"}, time=LATER)
    verdict = verify([first, second])
    assert (verdict.errors, verdict.warnings) == (["fork"], {})


def test_an_acceptance_of_another_deck_contradicts_no_proof():
    verdict = verify([house().proof(), house().proof()["acceptance"]])
    assert (verdict.errors, verdict.warnings) == ([], {"unsettled": 1})


@pytest.mark.parametrize("changes", [{"commit": {"deck_hash": OTHER_HASH}}, {"accept": {"currency": "BTC"}}])
def test_a_contradicted_acceptance_does_not_hide_an_earlier_error(changes):
    proof = house().proof(**changes)
    rival = house().acceptance(proof["record"], bets={"ante": "99"})
    (alone,), (together,) = (verify(lines).report["errors"] for lines in ([proof], [proof, rival]))
    assert (together["code"], together["message"]) == (alone["code"], alone["message"])


def test_reversing_a_round_that_is_not_in_the_totals_takes_nothing_from_them():
    voided, short = house().proof(**VOIDED), house().proof(returns={})
    verdict = verify([house().proof(), voided, short, house().reversal(voided), house().reversal(short)])
    assert (verdict.errors, verdict.warnings) == (["payout"], {"voided": 2})
    assert verdict.report["money"] == {"USDT": {"rounds": 1, "staked": "20", "returned": "30"}}


def test_decks_that_follow_each_other_are_not_listed_among_the_gaps():
    first, second, _, fourth = house().chain(4)
    listed = [
        line.strip() for line in run_on([first, second, fourth])[1].splitlines() if "three-card:" in line
    ]
    assert listed == ["three-card: deck 3"]


def test_a_number_among_the_lines_is_counted_as_unreadable(judge):
    judge.add(Place("a", 1), 7)
    findings = judge.finish()
    assert (findings.unreadable_count, findings.proofs, findings.statements) == (1, 0, 0)
