"""The strict rules for Ed25519, on the points where libraries disagree."""

import json
from hashlib import sha512

import pytest

from cutcard_verify.protocol.encoding import canonical
from cutcard_verify.protocol.player_signatures import is_signed_by_player, is_usable_key
from tests.verifier import odd_points
from tests.verifier.odd_points import BASE, L, add, decode, times

CASES = json.loads(odd_points.PATH.read_bytes())
NOT_MEANT_TO_PASS_ANYWHERE = ("another statement", "key of large order", "key not on", "R not on")


def name_of(case):
    return case["name"]


@pytest.mark.parametrize("case", CASES, ids=name_of)
def test_each_signature_and_key_gets_its_verdict(case):
    assert is_signed_by_player(case["signed"]) is case["good"]
    assert is_usable_key(case["signed"]["statement"]["key"]) is case["usable_key"]


@pytest.mark.parametrize(
    "case", [case for case in CASES if not case["name"].startswith(NOT_MEANT_TO_PASS_ANYWHERE)], ids=name_of
)
def test_a_lax_verifier_would_take_each_forgery(case):
    statement, signature = case["signed"]["statement"], bytes.fromhex(case["signed"]["signature"])
    key, r, s = bytes.fromhex(statement["key"]), signature[:32], signature[32:]
    k = number(sha512(r + key + canonical(statement)).digest()) % L
    left, right = times(number(s), BASE), add(decode(number(r)), times(k, decode(number(key))))
    assert times(8, left) == times(8, right)
    assert (left != right) is ("needs the cofactor" in case["name"])


def number(spelling):
    return int.from_bytes(spelling, "little")


def test_the_file_is_what_its_maker_writes():
    assert len(set(odd_points.SMALL)) == 8
    assert list(odd_points.cases()) == CASES
