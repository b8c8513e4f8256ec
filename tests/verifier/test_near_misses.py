"""Values that miss the right one on either side, and lines that are nearly a proof."""

import pytest

from cutcard_verify.checks import CheckError, Keyring, UnreadableError, check_proof
from cutcard_verify.checks import keyring as keyring_module
from tests.verifier.house import NEVER_DEALT, RED_DOG, RESHUFFLED, house
from tests.verifier.running import verify

HASHES = ["00" * 32, "ff" * 32]
MISMATCHES = [
    *(("rules", {"commit": {"rules": other}}) for other in HASHES),
    *(("link", {member: other}) for member in ("commitment", "acceptance") for other in HASHES),
    *(("link", {"receipt": {member: other}}) for member in ("rules", "previous") for other in HASHES),
    *(("link", {"commit": {"player": "m"}, "receipt": {"player": other}}) for other in "az"),
    *(("link", {"commit": {"number": 5}, "receipt": {"number": other}}) for other in (4, 5, 7)),
    *(("deck-hash", {"commit": {"deck_hash": other}}) for other in HASHES),
    *(("acceptance", {"accept": {"commitment": other}}) for other in HASHES),
    *(("acceptance", {"accept": {"client_seed_hash": other}}) for other in HASHES),
    *(("acceptance", {"accept": {"currency": other}}) for other in ("BTC", "XMR")),
    ("payout", {"returns": {"ante": "0", "play": "0"}}),
]


@pytest.fixture
def keyring():
    return Keyring([house().public_key])


@pytest.mark.parametrize(("code", "changes"), MISMATCHES)
def test_checking_one_proof_refuses_a_value_above_or_below_the_right_one(keyring, code, changes):
    with pytest.raises(CheckError) as refusal:
        check_proof(house().proof(**changes), keyring)
    assert refusal.value.code == code


@pytest.mark.parametrize("ending", [RESHUFFLED, NEVER_DEALT], ids=["reshuffled", "never dealt"])
def test_a_red_dog_deck_may_end_with_no_card_dealt(keyring, ending):
    assert check_proof(house().proof(**RED_DOG | ending), keyring).record["dealt"] == ""


@pytest.mark.parametrize("value", [None, 7, "record", ["record", "receipt"]])
def test_a_value_that_is_no_object_is_unreadable(keyring, value):
    with pytest.raises(UnreadableError):
        check_proof(value, keyring)
    verdict = verify([house().proof(), value])
    assert (verdict.status, verdict.report["proofs"], len(verdict.unreadable)) == (2, 1, 1)


@pytest.mark.parametrize("lost", ["record", "receipt"])
def test_a_proof_that_lost_a_part_is_told_which(lost):
    proof = house().proof()
    del proof[lost]
    ((_, message),) = verify([proof]).unreadable
    assert lost in message
    assert "statement" not in message


def test_a_statement_with_a_stray_record_is_not_taken_for_a_proof():
    ((_, message),) = verify([house().proof()["commitment"] | {"record": {}}]).unreadable
    assert "record" in message
    assert "type" not in message


def test_a_remembered_commitment_must_still_be_well_formed(keyring):
    first, second = house().chain(2)
    check_proof(first, keyring)
    commitment = second["commitment"]
    fractional = commitment | {"statement": commitment["statement"] | {"number": 2.0}}
    for misshapen in (fractional, commitment | {"note": ""}):
        with pytest.raises(UnreadableError):
            check_proof(second | {"commitment": misshapen}, keyring)


def test_a_keyring_remembers_several_commitments_but_not_without_end(keyring, monkeypatch):
    monkeypatch.setattr(keyring_module, "_REMEMBERED_COMMITMENTS", 3)
    commitments = [proof["commitment"] for proof in house().chain(5)]
    digests = [keyring.check_statement(commitment) for commitment in commitments[:2]]
    assert [keyring.recall(commitment) for commitment in commitments[:2]] == digests
    for commitment in commitments[2:]:
        keyring.check_statement(commitment)
    assert keyring.recall(commitments[0]) is None
