"""Each check on a single proof, in the forms that a house or an editor could try."""

import pytest

from cutcard_verify.checks import CheckError, Keyring, UnreadableError, check_proof
from cutcard_verify.games.cards import DECK
from cutcard_verify.games.shipped import SHIPPED_RULES
from cutcard_verify.protocol.encoding import COIN, digest
from cutcard_verify.protocol.statements import ACCEPTANCE, COMMITMENT
from tests.verifier.house import EXPIRED, NEVER_DEALT, RED_DOG, RESHUFFLED, VOIDED, house
from tests.verifier.running import run_on, verify

OTHER_HASH = "ab" * 32
A_MOMENT_ON = "2026-01-01T00:00:00.001Z"
TWO_DECKS = SHIPPED_RULES["red-dog"] | {"decks": 2}
NEIGHBOURS = RED_DOG | {"dealt": "5c 6d", "bets": {"ante": "10"}, "decision": None, "returns": {"ante": "10"}}
SIDE_BET_ALONE = {"table": "three-card-ties-win", "bets": {"pair_plus": "1"}, "decision": None}
SIDE_BET_ALONE |= {"returns": {"pair_plus": "0"}}

HONEST = {
    "three card": {},
    "red dog": RED_DOG,
    "a small raise": RED_DOG
    | {"bets": {"ante": "10", "raise": "1"}, "returns": {"ante": "20", "raise": "2"}},
    "neighbours": NEIGHBOURS,
    "one card twice from two decks": NEIGHBOURS | {"rules": TWO_DECKS, "dealt": "5c 5c 9d"},
    "a side bet alone": SIDE_BET_ALONE,
    "reshuffled": RESHUFFLED,
    "voided": VOIDED,
    "voided and never sealed": VOIDED | {"sealed": False, "client_seed": None},
    "never dealt": NEVER_DEALT,
    "a side bet never dealt": SIDE_BET_ALONE
    | NEVER_DEALT
    | {"bets": {"pair_plus": "1"}, "returns": {"pair_plus": "1"}},
    "expired on the dot": EXPIRED,
    "expired at red dog": RED_DOG | EXPIRED | {"dealt": "5c Td"},
    "an unlisted currency": {"currency": "XMR"},
    "an odd seed": {"client_seed": ' a:1\u2028é🂡"\\ '},
}

FORGED = {
    "rules": {"other rules": {"commit": {"rules": OTHER_HASH}}},
    "link": {
        "another commitment": {"commitment": OTHER_HASH},
        "another acceptance": {"acceptance": OTHER_HASH},
        "an acceptance left unnamed": {"acceptance": None},
        **{
            f"receipt of another {name}": {"receipt": {name: "other"}}
            for name in ("house", "player", "table")
        },
        "receipt of another epoch": {"receipt": {"epoch": A_MOMENT_ON}},
        "receipt under other rules": {"receipt": {"rules": OTHER_HASH}},
        "receipt skips a number": {"receipt": {"number": 3}},
        "receipt for no record": {"receipt": {"previous": None}},
    },
    "deck-hash": {"before all else": {"commit": {"deck_hash": OTHER_HASH}, "deck": "As", "returns": {}}},
    "deck": {
        "empty": {"deck": ""},
        "a card short": {"deck": " ".join(DECK[1:])},
        "a card over": {"deck": " ".join([*DECK, "As"])},
        "a card twice": {"deck": " ".join([*DECK[1:], "As"])},
        "double spaces": {"deck": "  ".join(DECK)},
        "one deck for two": RED_DOG | {"rules": TWO_DECKS, "deck": " ".join(DECK)},
        "two decks, uneven": RED_DOG | {"rules": TWO_DECKS, "deck": " ".join([*DECK, *DECK[1:], "As"])},
    },
    "acceptance": {
        "another deck": {"accept": {"commitment": OTHER_HASH}},
        "another currency": {"accept": {"currency": "BTC"}},
        "another stake": {"accept": {"bets": {"ante": "100"}}},
        "a side bet dropped": {"accept": {"bets": {"ante": "10", "pair_plus": "1"}}},
        "another seed": {"accept": {"client_seed_hash": OTHER_HASH}},
        "dealt without the seed": {"client_seed": None},
        "expired without the seed": EXPIRED | {"client_seed": None},
        "reshuffled once accepted": RESHUFFLED | {"sealed": True},
    },
    "dealt": {
        "hands swapped": {"top": "Js 8d 3c Kh 9d 4c"},
        "the dealer's cards withheld": {"dealt": "Kh 9d 4c"},
        "a third card after neighbours": NEIGHBOURS | {"dealt": "5c 6d 7h"},
        "no third card after a pair": NEIGHBOURS | {"dealt": "5c 5d"},
        "cards from a reshuffle": RESHUFFLED | {"dealt": "Kh 9d 4c"},
        "cards though never dealt": NEVER_DEALT | {"dealt": "Kh 9d 4c"},
        "voided as never dealt despite a seed": VOIDED | {"dealt": ""},
        "voided as never dealt with no seal": NEVER_DEALT | {"sealed": False},
        "a third card at expiry": RED_DOG | EXPIRED,
    },
    "illegal": {
        "a zero bet": {"bets": {"ante": "10", "play": "10", "pair_plus": "0"}},
        "an unoffered bet": {"bets": {"ante": "10", "play": "10", "six_card": "1"}},
        "no bet": {"bets": {}, "decision": None},
        "no currency": {"sealed": False, "currency": None},
        "no ante where one is needed": SIDE_BET_ALONE | {"table": "three-card"},
        "a small play": {"bets": {"ante": "10", "play": "9"}},
        "play with no bet": {"bets": {"ante": "10"}},
        "a fold with a play bet": {"decision": "fold"},
        "no decision": {"bets": {"ante": "10"}, "decision": None},
        "the other game's decision": {"bets": {"ante": "10"}, "decision": "call"},
        "the other game's bet": {"bets": {"ante": "10", "play": "10", "raise": "1"}},
        "a decision with no ante": SIDE_BET_ALONE | {"decision": "fold"},
        "a large raise": RED_DOG | {"bets": {"ante": "10", "raise": "10.000000000000000001"}},
        "a zero raise": RED_DOG | {"bets": {"ante": "10", "raise": "0"}},
        "raise with no bet": RED_DOG | {"bets": {"ante": "10"}},
        "a call with a raise bet": RED_DOG | {"decision": "call"},
        "a call after neighbours": NEIGHBOURS | {"decision": "call"},
        "a reshuffle with a bet": RESHUFFLED | {"bets": {"ante": "1"}},
        "a reshuffle with a currency": RESHUFFLED | {"currency": "USDT"},
        "a reshuffle with a seed": RESHUFFLED | {"client_seed": "seed"},
        "a reshuffle with a decision": RESHUFFLED | {"decision": "fold"},
        "voided after a fold": VOIDED | {"decision": "fold"},
        "voided with a play bet": VOIDED | {"bets": {"ante": "10", "play": "10"}},
        "voided after a pair": NEIGHBOURS | VOIDED | {"dealt": "5c 5d"},
        "a lone side bet voided": SIDE_BET_ALONE | VOIDED | {"bets": {"pair_plus": "1"}},
        "expired after a fold": EXPIRED | {"decision": "fold"},
        "expired after neighbours": NEIGHBOURS | EXPIRED,
        "expired a moment early": EXPIRED | {"accept": {"time": A_MOMENT_ON}},
        "expired early, unsealed": EXPIRED | {"sealed": False, "commit": {"time": A_MOMENT_ON}},
    },
    "payout": {
        "a wei short": {"returns": {"ante": "19.999999999999999999", "play": "10"}},
        "too much": {"returns": {"ante": "20", "play": "20"}},
        "the right sum on the wrong bets": {"returns": {"ante": "10", "play": "20"}},
        "a bonus of zero": {"returns": {"ante": "20", "play": "10", "ante_bonus": "0"}},
        "a lost bet left out": SIDE_BET_ALONE | {"returns": {}},
        "a void that keeps the stake": VOIDED | {"returns": {"ante": "0"}},
        "an expiry that keeps the bonus": EXPIRED | {"dealt": "2c 3d 4h Js 8d 3c"},
        "a reshuffle that pays": RESHUFFLED | {"returns": {"ante": "1"}},
    },
}

MISSPELT = {
    "record.note": {"note": ""},
    "record.ending": {"ending": "lost"},
    "record.salt": {"salt": "AB" * 32},
    "record.time": {"time": "2026-02-30T00:00:00.000Z"},
    "record.client_seed": {"client_seed": "a\tb"},
    "record.returns.ante": {"returns": {"ante": "20.0", "play": "10"}},
    "record.returns.play": {"returns": {"ante": "20", "play": 10}},
    "commitment.statement.number": {"commit": {"number": True}},
    "commitment.statement.type": {"commit": {"type": ACCEPTANCE}},
    "receipt.statement.number": {"receipt": {"number": 2.0}},
    "acceptance.statement.client_seed_hash": {"accept": {"client_seed_hash": "ab"}},
}


@pytest.fixture
def keyring():
    return Keyring([house().public_key])


@pytest.mark.parametrize("name", HONEST)
def test_honest_rounds_pass_and_are_explained(name):
    status, output = run_on([house().proof(**HONEST[name])], "--explain")
    assert status == 0
    assert "By itself, this proof holds." in output


@pytest.mark.parametrize(("code", "name"), [(code, name) for code in FORGED for name in FORGED[code]])
def test_a_forgery_gives_its_first_error_alone(code, name):
    proof = house().proof(**FORGED[code][name])
    verdict = verify([proof])
    assert (verdict.status, verdict.errors, verdict.report["money"]) == (1, [code], {})
    assert verdict.report["errors"][0]["blame"] == ("file" if code in ("rules", "link") else "house")
    assert f"[{code}]" in run_on([proof], "--explain")[1]


@pytest.mark.parametrize("member", MISSPELT)
def test_a_misspelt_member_is_unreadable_even_when_signed(member):
    verdict = verify([house().proof(**MISSPELT[member])])
    assert (verdict.status, verdict.errors) == (2, [])
    assert verdict.unreadable[0][1].startswith(f"{member}: ")


@pytest.mark.parametrize("role", ["commitment", "acceptance", "receipt"])
def test_each_statement_needs_a_trusted_key_and_its_signature(role):
    proof = house().proof()
    foreign = house("other").rotation(house())["statement"]["key"]
    assert verify([proof | {role: house("other").resign(proof[role], key=foreign)}]).errors == [
        "untrusted-key"
    ]
    assert verify([proof | {role: house("other").resign(proof[role])}]).errors == ["signature"]


def test_an_untrusted_key_anywhere_comes_before_a_bad_signature():
    proof = house().proof(receipt={"key": OTHER_HASH})
    proof["commitment"]["signature"] = "00"
    assert verify([proof]).errors == ["untrusted-key"]


def test_a_checked_proof_gives_its_parts(keyring):
    value = house().proof()
    proof = check_proof(value, keyring)
    assert proof.returns == {"ante": 20 * COIN, "play": 10 * COIN}
    assert proof.record_digest == digest(value["record"])
    assert proof.commitment_digest == keyring.check_statement(value["commitment"], COMMITMENT)
    with pytest.raises(UnreadableError):
        keyring.check_statement(value["commitment"], ACCEPTANCE)


def test_a_receipt_is_not_verified_again_as_the_next_commitment():
    class CountingKeyring(Keyring):
        verified = 0

        def require_signature(self, signed, role):
            self.verified += 1
            return super().require_signature(signed, role)

    keyring = CountingKeyring([house().public_key])
    for proof in house().chain(3):
        check_proof(proof, keyring)
    assert keyring.verified == 1 + 2 * 3


def test_a_remembered_commitment_edited_in_place_fails(keyring):
    commitment = house().proof()["commitment"]
    keyring.check_statement(commitment)
    commitment["statement"]["player"] = "someone else"
    with pytest.raises(CheckError, match="signature"):
        keyring.check_statement(commitment)
