import copy
import json
from contextlib import suppress
from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cutcard_verify.checks import CheckError, Keyring, UnreadableError, check_proof
from cutcard_verify.protocol import encoding
from cutcard_verify.protocol.cut import check_seed
from cutcard_verify.protocol.signatures import load_public_keys
from tests.games.vectors import VECTORS, read_lines
from tests.verifier.running import as_lines, verify

seeded = settings(derandomize=True, database=None, deadline=None, max_examples=200)

PEM = (VECTORS / "house.pem").read_bytes() + (VECTORS / "signed" / "house.pem").read_bytes()
PROOFS = [read_lines(f"proofs/honest-{name}.jsonl")[1] for name in ("three-card-six-bonus", "red-dog")]
PROOFS += read_lines("signed/proofs/honest-raise.jsonl")
SCALARS = st.none() | st.booleans() | st.integers() | st.floats() | st.text(st.characters(), max_size=8)
VALUES = st.recursive(
    SCALARS, lambda inner: st.lists(inner) | st.dictionaries(st.text(), inner), max_leaves=5
)
REMOVED = object()


def members(value, path=()):
    inner = value.items() if isinstance(value, dict) else enumerate(value) if isinstance(value, list) else ()
    for name, member in inner:
        yield (*path, name), member
        yield from members(member, (*path, name))


def changed(proof, path, value):
    holder = proof = copy.deepcopy(proof)
    for name in path[:-1]:
        holder = holder[name]
    if value is REMOVED:
        del holder[path[-1]]
    else:
        holder[path[-1]] = value
    return proof


def near_misses(value):
    yield from (REMOVED, None, [value], "", 0)
    if isinstance(value, str):
        yield from (value.upper(), value + " ", value + "\n", value + "0", "00" + value, value[:-1])
        yield from (digit + value[1:] for digit in "12")
    elif isinstance(value, int):
        yield from (int(value), bool(value), float(value), value + 1, not value, str(value))
    elif isinstance(value, dict):
        yield value | {"extra": None}


def assert_refused(proof, path, value, keyring):
    edited = changed(proof, path, value)
    if json.dumps(edited) != json.dumps(proof):
        with pytest.raises((UnreadableError, CheckError)) as refusal:
            check_proof(edited, keyring)
        assert getattr(refusal.value, "blame", "file") == "file", path


def keyring_that_has_seen(proof):
    keyring = Keyring(load_public_keys(PEM.decode()))
    check_proof(proof, keyring)
    return keyring


@pytest.mark.parametrize("proof", PROOFS, ids=["three-card", "red-dog", "signed"])
def test_changing_any_one_value_never_verifies_and_never_accuses_the_house(proof):
    keyring = keyring_that_has_seen(proof)
    for path, original in members(proof):
        for value in near_misses(original):
            assert_refused(proof, path, value, keyring)


@seeded
@given(st.sampled_from([(proof, path) for proof in PROOFS for path, _ in members(proof)]), VALUES)
def test_any_value_in_any_place_is_refused_cleanly(place, value):
    proof, path = place
    assert_refused(proof, path, value, keyring_that_has_seen(proof))


@seeded
@given(st.integers(0, 4000), st.integers(0, 20), st.binary(max_size=5))
def test_spliced_bytes_verify_only_where_the_proof_is_unchanged(start, removed, inserted):
    line = as_lines(PROOFS[:1])
    content = line[:start] + inserted + line[start + removed :]
    assert verify(content, pem=PEM).status in (1, 2) or json.loads(content) == PROOFS[0]


@seeded
@given(st.integers(0, 10**36 - 1))
def test_amounts_survive_being_spelt(amount):
    text = encoding.format_amount(amount)
    assert encoding.parse_amount(text) == Fraction(text) * encoding.COIN == amount
    assert Fraction(encoding.format_amount(-amount)) == -Fraction(text)


@seeded
@given(st.text("0019..-+e_ \n\u0661", max_size=6))
def test_an_amount_has_one_spelling(text):
    with suppress(ValueError):
        assert encoding.format_amount(encoding.parse_amount(text)) == text


@pytest.mark.parametrize(
    "text", ["", "1e-37", "NaN", "-1", "01", "1.0", "1.", ".5", "1\n", "1" * 19, "0." + "1" * 19, "\u0661"]
)
def test_what_is_no_amount_is_refused(text):
    with pytest.raises(ValueError, match="an amount is"):
        encoding.parse_amount(text)


@seeded
@given(st.integers(0, 253402300799999))
def test_times_survive_being_spelt(milliseconds):
    assert encoding.parse_time(encoding.format_time(milliseconds)) == milliseconds


def test_time_is_unix_milliseconds():
    assert encoding.parse_time("2026-01-01T00:00:00.123Z") == 1767225600123


@pytest.mark.parametrize("clock", ["00:00:00Z", "24:00:00.000Z", "23:59:60.000Z", "00:00:00.000+00:00"])
def test_what_is_no_time_is_refused(clock):
    with pytest.raises(ValueError, match=r"time|second"):
        encoding.parse_time(f"2026-01-01T{clock}")


@pytest.mark.parametrize(
    ("seed", "cause"),
    [
        ("", "bytes"),
        ("é" * 64 + "a", "bytes"),
        ("a\n", "control"),
        ("\x7f", "control"),
        ("\ud800", "surrogate"),
    ],
)
def test_a_bad_seed_is_refused_with_its_cause(seed, cause):
    check_seed("é" * 64)
    with pytest.raises(ValueError, match=cause):
        check_seed(seed)
