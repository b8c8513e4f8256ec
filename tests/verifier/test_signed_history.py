"""Signed rounds held against account statements, a player's own keys, a journal and the clock."""

from contextlib import closing

import pytest

from cutcard_verify.checks import Keyring
from cutcard_verify.history.findings import Place
from cutcard_verify.history.judge import Judge
from cutcard_verify.protocol import statements
from cutcard_verify.protocol.encoding import parse_time
from tests.verifier.house import EXPIRED, NEVER_DEALT, NINETY_DAYS_ON, RESHUFFLED, VOIDED, house, player
from tests.verifier.running import run_on, verify

LATER = "2026-06-01T00:00:00.000Z"
BAD_SIGNATURE = {"signature": "ab" * 64}
DAY_MS = 24 * 60 * 60 * 1000
OTHER_KEY = player("second").key


def errors_in_either_order(lines, *options):
    forwards, backwards = (verify(each, *options) for each in (lines, lines[::-1] * 2))
    assert (forwards.errors, forwards.unreadable) == (backwards.errors, [])
    return forwards.errors


@pytest.mark.parametrize(
    ("account", "errors"),
    [
        ({"decks": {"three-card": 6}}, []),
        ({"decks": {"three-card": 5}}, ["consent"]),
        ({"decks": {"three-card": 4}}, ["consent"]),
        ({"decks": {"red-dog": 6}}, ["consent"]),
        ({"decks": {}}, ["consent"]),
        ({"house": "another"}, []),
        ({"epoch": LATER}, []),
        ({"player": "another"}, []),
    ],
)
def test_an_account_statement_forbids_unsigned_bets_from_its_decks_on(account, errors):
    proof = house().proof(commit={"number": 5})
    assert errors_in_either_order([proof, house().account(proof, **account)]) == errors


def test_a_later_account_statement_takes_no_promise_back():
    proof = house().proof()
    later = house().account(proof, decks={"three-card": 9}, time=LATER)
    assert errors_in_either_order([house().account(proof), proof, later]) == ["consent"]


@pytest.mark.parametrize(
    ("changes", "errors"), [(RESHUFFLED, []), (VOIDED, ["consent"]), ({"returns": {}}, ["payout"])]
)
def test_only_an_unsigned_bet_with_no_earlier_error_breaks_the_promise(changes, errors):
    proof = house().proof(**changes)
    assert errors_in_either_order([proof, house().account(proof)]) == errors


def test_an_account_statement_that_fails_is_evidence_of_nothing():
    proof = house().proof()
    forged = house("second").account(proof), house().account(proof) | {"signature": "00"}
    assert errors_in_either_order([proof, *forged]) == ["signature", "untrusted-key"]


def test_an_account_statement_of_a_rotated_key_counts():
    proof = house().proof()
    lines = [proof, house("second").account(proof), house().rotation(house("second"))]
    assert errors_in_either_order(lines) == ["consent"]


def test_an_account_statement_alone_shows_a_restore():
    proof = house().signed_proof()
    assert verify([proof, house().account(proof, epoch=LATER)]).warnings == {"restored": 1}


@pytest.mark.parametrize(
    ("keys", "errors"),
    [
        ([], []),
        ([player().key], []),
        ([f" {player().key.upper()}\n"], []),
        ([OTHER_KEY, player().key], []),
        ([OTHER_KEY], ["player-key"]),
    ],
)
def test_a_bet_must_be_signed_by_one_of_the_keys_given(keys, errors):
    options = [f"--player-key={key}" for key in keys]
    assert errors_in_either_order([house().signed_proof(), house().proof()], *options) == errors


def test_another_key_accuses_nobody_and_hides_no_other_finding():
    stranger = house().signed_proof()
    (error,) = verify([stranger], "--player-key", OTHER_KEY).report["errors"]
    assert (error["blame"], player().key in error["message"]) == ("file", True)
    assert "another key signed" in run_on([stranger], "--player-key", OTHER_KEY)[1].splitlines()[-1]
    rival = house().resign(stranger["commitment"], time=LATER)
    lines = [stranger, rival, house().signed_proof(returns={})]
    assert verify(lines, "--player-key", OTHER_KEY).errors == ["fork", "payout", "player-key"]


@pytest.mark.parametrize("typed", ["ccs_" + "ab" * 32, "ab" * 31, "twelve words"])
def test_what_is_no_public_key_is_refused_and_not_quoted(typed, capsys):
    with pytest.raises(SystemExit, match="2"):
        run_on([], "--player-key", typed)
    shown = capsys.readouterr().err
    assert "64 hex digits" in shown
    assert typed not in shown


@pytest.mark.parametrize(
    ("account", "count"),
    [
        ({"time": LATER}, 0),
        ({"play_key": OTHER_KEY}, 1),
        ({"withdrawal_key": OTHER_KEY}, 1),
        ({"play_key": OTHER_KEY, "withdrawal_key": OTHER_KEY}, 1),
        ({"play_key": OTHER_KEY, "epoch": LATER}, 1),
        ({"play_key": OTHER_KEY, "player": "another"}, 0),
        ({"play_key": OTHER_KEY, "house": "another"}, 0),
    ],
)
def test_a_player_with_several_keys_is_a_warning(account, count):
    proof = house().signed_proof()
    verdict = verify([house().account(proof), house().account(proof, **account)])
    assert (verdict.status, verdict.warnings.get("rekeyed", 0)) == (0, count)


def test_a_round_invented_with_another_key_warns_and_the_report_lists_both():
    invented = house().signed_proof(by=player("second"))
    lines = [invented, house().account(invented)]
    assert verify(lines).warnings == {"rekeyed": 1}
    assert all(
        f"play key {key}" in run_on(lines)[1].partition("Warnings")[2] for key in (player().key, OTHER_KEY)
    )


@pytest.mark.parametrize(
    ("make", "changes", "is_watched"),
    [
        (house().signed_proof, EXPIRED, True),
        (house().signed_proof, NEVER_DEALT, True),
        (house().signed_proof, {}, False),
        (house().proof, EXPIRED, False),
    ],
)
@pytest.mark.parametrize("ahead", [DAY_MS, DAY_MS + 1])
def test_a_signed_void_or_expiry_over_a_day_ahead_is_a_warning(make, changes, is_watched, ahead):
    with closing(Judge(Keyring([house().public_key]), now=parse_time(NINETY_DAYS_ON) - ahead)) as judge:
        judge.add(Place("a", 1), make(**changes | {"time": NINETY_DAYS_ON}))
        findings = judge.finish()
    assert (findings.errors, findings.warnings["dated-ahead"]) == ([], is_watched and ahead > DAY_MS)


def test_the_command_goes_by_the_machines_clock():
    proof = house().signed_proof(**EXPIRED | {"time": "9999-01-01T00:00:00.000Z"})
    assert verify([proof]).warnings == {"expired": 1, "dated-ahead": 1}


def test_a_journal_agrees_with_its_proof():
    proof = house().signed_proof()
    journal = [
        house().account(proof),
        *(proof[part] for part in ("commitment", "bet", "acceptance", "decision")),
    ]
    assert verify(journal).warnings == {"unsettled": 1}
    verdict = verify([*journal, proof], "--strict")
    assert (verdict.status, verdict.report["statements"], verdict.report["signed_rounds"]) == (0, 3, 1)


def test_a_bare_acceptance_of_either_version_contradicts_a_proof_of_either():
    signed, unsigned = house().signed_proof(decide=None), house().proof()
    moved = house().resign(signed["acceptance"], commitment=unsigned["record"]["commitment"])
    for lines in (
        [signed, house().resign(signed["acceptance"], reserved="0")],
        [signed, house().acceptance(signed["record"])],
        [unsigned, moved, house().account(unsigned)],
    ):
        assert errors_in_either_order(lines) == ["acceptance"]


def test_a_players_statement_that_the_house_does_not_name_is_evidence_of_nothing():
    proof = house().signed_proof()
    withdrawal = dict.fromkeys(("house", "player", "currency", "address", "reference", "amount", "fee"), "0")
    unnamed = [
        proof["bet"] | BAD_SIGNATURE,
        player("second").sign(statements.BET, proof["bet"]["statement"] | {"key": OTHER_KEY}),
        player().sign(statements.DECISION, proof["decision"]["statement"] | {"decision": "fold"}),
        player().sign(statements.WITHDRAWAL, withdrawal),
    ]
    assert verify([proof, proof["acceptance"], *unnamed], "--strict").status == 0
    assert run_on(unnamed) == (0, "NOTHING TO CHECK: the house signed none of these lines.\n")
    assert verify([proof["bet"] | {"note": ""}]).unreadable == [(1, "note: is not a known member")]


@pytest.mark.parametrize("bet", [BAD_SIGNATURE, {"reserved": "0"}])
def test_a_bare_bet_is_held_against_the_acceptance_that_names_it(bet):
    proof = house().signed_proof(bet=bet)
    assert errors_in_either_order([proof["bet"], proof["acceptance"]]) == ["consent"]
    assert errors_in_either_order([proof["bet"], proof["acceptance"], proof]) == ["consent"]


def test_the_report_says_how_many_rounds_were_signed_and_by_whom():
    lines = [house().signed_proof(), house().proof(), house().proof(**RESHUFFLED)]
    assert f"  Signed  1 of 2 rounds, by the play key {player().key}" in run_on(lines)[1].splitlines()
    lines.append(house().signed_proof(by=player("second")))
    assert "  Signed  2 of 3 rounds, by 2 play keys" in run_on(lines)[1].splitlines()
