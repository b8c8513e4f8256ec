"""Each check of one signed round, in the protocol's order."""

import json

import pytest

from cutcard_verify.checks import CheckError, Keyring, UnreadableError, check_proof
from cutcard_verify.games.shipped import SHIPPED_RULES
from cutcard_verify.protocol import statements
from tests.verifier import odd_points
from tests.verifier.house import (
    EXPIRED,
    NEVER_DEALT,
    NINETY_DAYS_ON,
    RED_DOG,
    UNDECIDED,
    VOIDED,
    house,
    player,
)
from tests.verifier.running import run_on

OTHER_HASH = "ab" * 32
BAD_SIGNATURE = {"signature": "ab" * 64}
JUST_TOO_SOON = "2026-03-31T23:59:59.999Z"
IDENTITY = odd_points.Point(0).encoded().hex()
# Under a key of small order, this signature satisfies the equation for every statement.
ANYONES = {"key": IDENTITY, "signature": (odd_points.Point(1).encoded() + odd_points.as_bytes(1)).hex()}

FOLD = UNDECIDED | {"decision": "fold", "returns": {"ante": "0"}}
CALL = RED_DOG | {"bets": {"ante": "10"}, "decision": "call", "returns": {"ante": "20"}}
SMALL_RAISE = RED_DOG | {"bets": {"ante": "10", "raise": "4"}, "returns": {"ante": "20", "raise": "8"}}
NEIGHBOURS = RED_DOG | UNDECIDED | {"dealt": "5c 6d", "returns": {"ante": "10"}}
PAIR_PLUS_ALONE = {
    "rules": SHIPPED_RULES["three-card"] | {"ante_required": False},
    "bets": {"pair_plus": "10"},
    "decision": None,
    "returns": {"pair_plus": "0"},
}

HONEST = {
    "a Play": {},
    "a Fold": FOLD,
    "a Raise of all that was reserved": RED_DOG,
    "a Raise of part of it": SMALL_RAISE,
    "a Raise of a part that was reserved": SMALL_RAISE | {"reserved": "4"},
    "a Call with nothing reserved": CALL | {"reserved": "0"},
    "no decision": NEIGHBOURS,
    "no Ante": PAIR_PLUS_ALONE,
    "an expiry": EXPIRED,
    "a void after 90 days with no seed": NEVER_DEALT | {"time": NINETY_DAYS_ON},
}

FORGED = [
    ("link", "bet is not the one", {"accept": {"bet": OTHER_HASH}}),
    ("link", "decision is not the one", {"signed_decision": OTHER_HASH}),
    ("link", "decision is not the one", {"signed_decision": None}),
    ("link", "decision is not the one", {"signed_decision": OTHER_HASH, "decide": None}),
    ("link", "acceptance is not the one", {"acceptance": None}),
    ("acceptance", "opening bets", {"accept": {"bets": {"ante": "11"}}}),
    ("dealt", "the cut deck gives", {"top": "2c 9d 4c Js 8d 3c", "bet": BAD_SIGNATURE}),
    ("consent", "bet whose signature", {"bet": BAD_SIGNATURE}),
    ("consent", "bet whose signature", NEIGHBOURS | {"bet": ANYONES}),
    ("consent", "bet whose signature", {"bet": {"key": player("second").key}}),
    ("consent", "on the deck", {"bet": {"commitment": OTHER_HASH}}),
    ("consent", "on the currency", {"bet": {"currency": "BTC"}}),
    ("consent", "on the stakes", {"bet": {"bets": {"ante": "1"}}}),
    ("consent", "on the stakes", {"bet": {"bets": {"ante": "10", "pair_plus": "1"}}}),
    ("consent", "on the seed's hash", {"bet": {"client_seed_hash": OTHER_HASH}}),
    ("consent", "on the amount reserved", CALL | {"accept": {"reserved": "0"}}),
    ("consent", "decision whose signature", {"decide": BAD_SIGNATURE}),
    ("consent", "another key than the bet", {"decider": player("second")}),
    ("consent", "another round", {"decide": {"acceptance": OTHER_HASH}}),
    ("consent", "decided on 2c 9d 4c", {"decide": {"dealt": "2c 9d 4c"}}),
    ("consent", "decided on 9d Kh 4c", {"decide": {"dealt": "9d Kh 4c"}}),
    ("consent", "decided on 5c Td 6h", RED_DOG | {"decide": {"dealt": "5c Td 6h"}}),
    ("consent", "signed play, but the record says fold", FOLD | {"decide": {"decision": "play"}}),
    ("consent", "signed raise 10, but the record says raise 4", SMALL_RAISE | {"decide": {"amount": "10"}}),
    ("consent", "signed raise, but the record says raise 10", RED_DOG | {"decide": {"amount": None}}),
    ("consent", "signed play 10, but", {"decide": {"amount": "10"}}),
    ("consent", "the record says no decision", EXPIRED | {"decide": {"decision": "play"}}),
    ("consent", "names no signed decision", {"decide": None}),
    ("consent", "names no signed decision", {"decide": None, "reserved": "1", "returns": {}}),
    ("illegal", "reserve 10, not 0", FOLD | {"reserved": "0"}),
    ("illegal", "reserve 10, not 11", {"reserved": "11", "returns": {}}),
    ("illegal", "reserve 0, not 10", PAIR_PLUS_ALONE | {"reserved": "10"}),
    ("illegal", "reserve at most 10, not 10.01", RED_DOG | {"reserved": "10.01"}),
    ("illegal", "above the 9.99 that was reserved", RED_DOG | {"reserved": "9.99"}),
    ("illegal", "does not offer dance", {"decision": "dance"}),
    ("illegal", "voided after its cards were dealt", VOIDED),
    ("illegal", "voided after its cards were dealt", VOIDED | {"time": NINETY_DAYS_ON}),
    ("illegal", "under 90 days", NEVER_DEALT | {"time": JUST_TOO_SOON}),
    ("illegal", "under 90 days", EXPIRED | {"time": JUST_TOO_SOON}),
    ("illegal", "a reshuffled deck", UNDECIDED | {"ending": "reshuffled", "dealt": ""}),
    ("payout", "the rules give", {"returns": {"ante": "20", "play": "0"}}),
]


def check(proof):
    return check_proof(proof, Keyring([house().public_key]))


@pytest.mark.parametrize("name", HONEST)
def test_an_honest_round_passes_and_names_its_player(name):
    assert check(house().signed_proof(**HONEST[name])).player_key == player().key


@pytest.mark.parametrize(("code", "cause", "changes"), FORGED)
def test_a_forged_round_fails_with_its_first_error(code, cause, changes):
    with pytest.raises(CheckError, match=cause) as refusal:
        check(house().signed_proof(**changes))
    assert (refusal.value.code, refusal.value.blame) == (code, "file" if code == "link" else "house")


@pytest.mark.parametrize("part", ["bet", "decision"])
def test_nobody_frames_the_house_by_spoiling_a_players_signature(part):
    proof = house().signed_proof()
    with pytest.raises(CheckError) as refusal:
        check(proof | {part: proof[part] | BAD_SIGNATURE})
    assert (refusal.value.code, refusal.value.blame) == ("link", "file")


@pytest.mark.parametrize("part", ["type", "acceptance", "record"])
def test_a_proof_that_mixes_versions_is_unreadable(part):
    signed, unsigned = house().signed_proof(), house().proof()
    for mixed in (signed | {part: unsigned[part]}, unsigned | {part: signed[part]}):
        with pytest.raises(UnreadableError):
            check(mixed)


@pytest.mark.parametrize(
    ("changes", "path"),
    [
        ({"bet": {"nonce": "ab" * 15}}, "bet.statement.nonce"),
        ({"bet": {"time": NINETY_DAYS_ON}}, "bet.statement.time"),
        ({"bet": {"key": player().key.upper()}}, "bet.statement.key"),
        ({"bet": {"signature": "ab" * 65}}, "bet.signature"),
        ({"bet": {"type": statements.DECISION}}, "bet.statement.type"),
        ({"decide": {"amount": "1.0"}}, "decision.statement.amount"),
        ({"accept": {"reserved": None}}, "acceptance.statement.reserved"),
    ],
)
def test_a_misspelt_member_is_named(changes, path):
    with pytest.raises(UnreadableError, match=f"^{path}: "):
        check(house().signed_proof(**changes))


@pytest.mark.parametrize("part", ["bet", "acceptance"])
def test_a_signed_round_always_has_its_bet_and_acceptance(part):
    with pytest.raises(UnreadableError, match=f"^{part}: "):
        check(house().signed_proof() | {part: None})


def test_the_explanation_shows_what_the_player_signed():
    _, output = run_on([house().signed_proof(**SMALL_RAISE, reserved="5")], "--explain")
    assert "The bet is ante 10 in USDT, with 5 reserved" in output
    assert "The decision is to raise 4, on seeing 5c Td." in output
    assert output.count(f"It is signed by the play key\n           {player().key}") == 2


def test_the_explanation_does_not_vouch_for_a_bad_signature():
    _, output = run_on([house().signed_proof(decide=BAD_SIGNATURE)], "--explain")
    assert (output.count("It is signed"), output.count("It is NOT signed")) == (1, 1)


def test_a_signature_is_over_the_canonical_form_however_the_file_is_laid_out():
    proof = house().signed_proof(currency="€")
    assert run_on(json.dumps(proof, indent=1, sort_keys=True).encode())[0] == 0
