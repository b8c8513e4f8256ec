"""Lines held against each other. Every case is tried in every order."""

from itertools import permutations

import pytest

from cutcard_verify.games.shipped import SHIPPED_RULES
from cutcard_verify.protocol.encoding import digest
from tests.verifier.house import EXPIRED, NEVER_DEALT, RED_DOG, RESHUFFLED, VOIDED, house
from tests.verifier.running import as_lines, run_on, verify

OTHER_HASH = "ab" * 32
LATER = "2026-06-01T00:00:00.000Z"


def findings(*lines):
    verdicts = [verify(order) for order in permutations(lines)]
    found = [(verdict.errors, verdict.warnings) for verdict in verdicts]
    assert all(each == found[0] for each in found)
    assert not verdicts[0].unreadable
    return found[0]


def test_rotations_lead_on_step_by_step():
    first, second, third = house(), house("second"), house("third")
    assert findings(first.rotation(second), second.rotation(third), third.proof(), first.proof()) == ([], {})


def test_trust_never_runs_backwards_or_in_a_circle():
    old = house("second")
    assert findings(old.rotation(house()), old.rotation(old), old.proof())[0] == ["untrusted-key"] * 3


def test_a_rotation_with_a_bad_signature_gives_no_trust():
    forged = house("second").resign(house().rotation(house("second")))
    assert findings(forged, house("second").proof())[0] == ["signature", "untrusted-key"]


def test_a_rotation_to_something_that_is_no_key_is_unreadable():
    assert verify([house().resign(house().rotation(house()), new_key="key")]).status == 2


def test_repeats_count_once_even_when_signed_afresh():
    proof = house().proof(sealed=False)
    verdict = verify([proof, proof["receipt"], proof, proof | {"receipt": house().resign(proof["receipt"])}])
    assert (verdict.report["proofs"], verdict.errors, verdict.warnings) == (1, [], {"unsealed": 1})
    assert verdict.report["money"] == {"USDT": {"rounds": 1, "staked": "20", "returned": "30"}}


def test_a_repeated_bad_line_is_one_error():
    edited, short = house().proof(commitment=OTHER_HASH), house().proof(returns={})
    assert findings(edited, edited, short, short)[0] == ["link", "payout"]


def test_an_edited_copy_is_not_hidden_by_the_original():
    proof = house().proof()
    assert findings(proof, proof | {"record": proof["record"] | {"time": LATER}}) == (["link"], {})


@pytest.mark.parametrize("role", ["commitment", "receipt"])
@pytest.mark.parametrize("change", [{"deck_hash": OTHER_HASH}, {"time": LATER}, {"previous": OTHER_HASH}])
def test_any_second_commitment_to_a_deck_is_a_fork(role, change):
    proof = house().proof()
    assert findings(proof, house().resign(proof[role], **change))[0] == ["fork"]


def test_a_receipt_that_is_not_the_next_proofs_commitment_is_a_fork():
    first, second = (house().proof(commit={"player": "p", "number": number}) for number in (1, 2))
    assert findings(first, second)[0] == ["fork"]


def test_a_proof_that_the_house_got_wrong_is_still_evidence():
    short = house().proof(returns={})
    assert findings(short, house().resign(short["receipt"], time=LATER)) == (["fork", "payout"], {})


def test_an_edited_proof_is_evidence_of_nothing_else():
    honest, edited = (house().proof(commit={"player": "p"}, client_seed="same") for _ in range(2))
    edited["record"]["time"] = LATER
    assert findings(honest, edited, edited["acceptance"]) == (["link"], {"unsettled": 1})


@pytest.mark.parametrize("changes", [{}, {"sealed": False}, RESHUFFLED, {"returns": {}}])
def test_a_saved_acceptance_that_the_record_does_not_name_is_the_houses_error(changes):
    proof = house().proof(**changes)
    errors, warnings = findings(proof, house().acceptance(proof["record"], bets={"ante": "99"}))
    assert errors == ["acceptance"]
    assert "unsettled" not in warnings


def test_a_bad_deck_comes_before_a_contradicted_acceptance():
    proof = house().proof(deck="As")
    assert findings(proof, house().acceptance(proof["record"], currency="BTC"))[0] == ["deck"]


def test_a_journal_agrees_with_its_export():
    proof = house().proof()
    assert findings(proof["commitment"], proof["acceptance"], proof, proof["receipt"]) == ([], {})


def test_gaps_lie_between_a_seats_lowest_and_highest_commitments():
    proofs = house().chain(5)
    assert findings(proofs[2], proofs[3]) == ([], {})
    assert findings(proofs[0], proofs[4]) == ([], {"gap": 3})
    assert findings(proofs[0]["commitment"], proofs[2], proofs[4]["receipt"]) == ([], {"gap": 4})
    assert findings(proofs[0]["commitment"], proofs[0]["receipt"]) == ([], {"gap": 1})
    assert "three-card: decks 2 to 4" in run_on([proofs[0], proofs[4]])[1]


def test_a_vast_gap_is_counted_without_walking_it():
    first = house().proof()["commitment"]
    assert findings(first, house().resign(first, number=2**53 - 1)) == ([], {"gap": 2**53 - 2})


def test_a_seed_is_reused_across_seats_and_tables():
    proofs = house().proof(client_seed="7"), house().proof(**RED_DOG, client_seed="7")
    assert findings(*proofs, house().proof(client_seed="07")) == ([], {"seed-reused": 2})


@pytest.mark.parametrize(
    ("changes", "warnings"),
    [
        (RESHUFFLED, {}),
        (NEVER_DEALT, {"voided": 1}),
        (VOIDED | {"sealed": False, "client_seed": None}, {"voided": 1, "uncut": 1}),
        (EXPIRED | {"sealed": False}, {"expired": 1, "unsealed": 1}),
    ],
)
def test_a_proofs_own_warnings(changes, warnings):
    assert findings(house().proof(**changes)) == ([], warnings)


def test_a_reversed_round_leaves_the_totals_once():
    kept, undone = house().proof(), house().proof(**RED_DOG)
    verdict = verify([house().reversal(undone), kept, undone, house().reversal(undone, "again")])
    assert verdict.warnings == {"voided": 1}
    assert verdict.report["money"] == {"USDT": {"rounds": 1, "staked": "20", "returned": "30"}}
    assert findings(house().reversal(undone)) == ([], {"voided": 1})


def test_totals_are_exact_to_the_wei():
    stake = "10000.000000000000000001"
    proof = house().proof(
        bets={"ante": stake, "play": stake}, returns={"ante": "20000.000000000000000002", "play": stake}
    )
    money = verify([proof, house().proof()]).report["money"]["USDT"]
    assert (money["staked"], money["returned"]) == ("20020.000000000000000002", "30030.000000000000000003")


def test_a_second_epoch_is_a_restore_and_a_second_house_is_not():
    proof = house().proof()
    assert findings(proof, house().resign(proof["commitment"], epoch=LATER)) == ([], {"restored": 1})
    assert findings(proof, house().resign(proof["commitment"], epoch=LATER, house="other")) == ([], {})


@pytest.mark.parametrize("table", ["three-card-classic", "high-rollers"])
def test_rules_not_shipped_under_that_id_are_shown(table):
    rules = SHIPPED_RULES["three-card"]
    proof = house().proof(table=table, rules=rules)
    assert findings(proof["commitment"]) == ([], {"unknown-rules": 1})
    shown = verify([proof, proof["commitment"]]).report["unknown_rules"]
    assert shown == [{"table": table, "digest": digest(rules), "rules": rules}]
    assert '"ante_bonus_when": "always"' in run_on([proof])[1]


def test_errors_and_strict_warnings_outrank_an_unreadable_line():
    warned = as_lines([house().proof(sealed=False)])
    assert [verify(warned).status, verify(warned, "--strict").status] == [0, 1]
    assert [verify(warned + b"?").status, verify(warned + b"?", "--strict").status] == [2, 1]
    assert verify(b"?\n" + as_lines([house().proof(returns={})])).status == 1
