"""drand's quicknet: when its rounds appear, and whether a signature is a round's. It connects to nothing."""

import sys
from hashlib import sha256
from importlib import import_module
from importlib.util import find_spec

CHAIN = "52db9ba70e0cc0f6eaf7803dd07447a1f5477735fd3f661792ba94600c84e971"
PUBLIC_KEY = (
    "83cf0f2896adee7eb8b5f01fcad3912212c437e0073e911fb90022d3e760183c8c4b450b6a0a6c3ac6a5776a2d106451"
    "0d1fec758c921cc22b0e17e63aaf4bcb5ed66304de9cf809bd274ca73bab4af5a6e9c76a4bc09e76eae8991ef5ece45a"
)
SIGNATURE_DIGITS = 96
NOTICE_MS = 60 * 60 * 1000
"""How far ahead a late list must name its new round."""

_TAG = b"BLS_SIG_BLS12381G1_XMD:SHA-256_SSWU_RO_NUL_"
_FIRST_ROUND_MS = 1_692_803_367_000
_PERIOD_MS = 3000


def round_time(number: int) -> int:
    return _FIRST_ROUND_MS + (number - 1) * _PERIOD_MS


def first_round_from(time: int) -> int:
    return max(1, 1 - (_FIRST_ROUND_MS - time) // _PERIOD_MS)


def can_check_signatures() -> bool:
    return find_spec("py_ecc") is not None


def is_round_signature(public_key: str, number: int, signature: str) -> bool:
    """Needs the extra `beacon`, and computes for about a second."""
    # Importing py_ecc lifts the recursion limit so far that deeply nested JSON would overflow the stack.
    limit = sys.getrecursionlimit()
    try:
        return _pairs(bytes.fromhex(public_key), number, bytes.fromhex(signature))
    except ValueError:
        return False
    finally:
        sys.setrecursionlimit(limit)


def _pairs(public_key: bytes, number: int, signature: bytes) -> bool:
    curve, points = import_module("py_ecc.optimized_bls12_381"), import_module("py_ecc.bls.g2_primitives")
    hashing = import_module("py_ecc.bls.hash_to_curve")
    # py_ecc names its decoders for keys in G1 and signatures in G2. quicknet has them the other way round.
    point, key = points.pubkey_to_G1(signature), points.signature_to_G2(public_key)
    # Points outside the subgroup can pair alike, which would give one round many values to choose from.
    if len(signature) * 2 != SIGNATURE_DIGITS or not points.subgroup_check(point):
        return False
    message = hashing.hash_to_G1(sha256(number.to_bytes(8)).digest(), _TAG, sha256)
    signed = curve.pairing(curve.neg(curve.G2), point, final_exponentiate=False)
    expected = curve.pairing(key, message, final_exponentiate=False)
    return bool(curve.final_exponentiate(signed * expected) == curve.FQ12.one())
