"""Makes the Ed25519 signatures on which libraries disagree: python -m tests.verifier.odd_points

The arithmetic is RFC 8032's, written out, since no library will sign these. Each forgery satisfies the
equation, so only the rule that it is named for can refuse it.
"""

import json
from hashlib import sha512
from typing import NamedTuple

from cutcard_verify.protocol.encoding import canonical
from cutcard_verify.protocol.statements import WITHDRAWAL
from tests.games.vectors import VECTORS

PATH = VECTORS / "signed" / "player-signatures.json"

P = 2**255 - 19
L = 2**252 + 27742317777372353535851937790883648493
D = -121665 * pow(121666, -1, P) % P
SIGN = 2**255
IDENTITY = (0, 1)


def add(first, second):
    (x1, y1), (x2, y2) = first, second
    product = D * x1 * x2 * y1 * y2
    return (
        (x1 * y2 + x2 * y1) * pow(1 + product, -1, P) % P,
        (y1 * y2 + x1 * x2) * pow(1 - product, -1, P) % P,
    )


def times(scalar, point):
    total = IDENTITY
    for bit in f"{scalar:b}":
        total = add(total, total)
        if bit == "1":
            total = add(total, point)
    return total


def encode(point):
    x, y = point
    return y + SIGN * (x % 2)


def decode(spelling):
    """Takes any spelling, canonical or not. None where it is not on the curve."""
    y = spelling % SIGN % P
    square = (y * y - 1) * pow(D * y * y + 1, -1, P) % P
    root = pow(square, (P + 3) // 8, P)
    for x in (root, root * pow(2, (P - 1) // 4, P) % P):
        if x * x % P == square:
            return (x if x % 2 == spelling // SIGN else -x % P), y
    return None


def as_bytes(number):
    return number.to_bytes(32, "little")


BASE = decode(4 * pow(5, -1, P) % P)
ORDER_8 = times(L, decode(3))
SMALL = [times(multiple, ORDER_8) for multiple in range(8)]


class Point(NamedTuple):
    """`scalar` times the base, plus `torsion` times a point of order 8."""

    scalar: int
    torsion: int = 0
    spelling: int | None = None

    def encoded(self):
        return as_bytes(self.spelling or encode(add(times(self.scalar, BASE), SMALL[self.torsion])))


def statement_of(key, reference):
    members = {"house": "example", "player": "ply_example", "currency": "USDT", "address": "example"}
    members |= {"amount": "10", "fee": "0", "reference": str(reference)}
    return {"type": WITHDRAWAL, "key": key.hex(), **members}


def signed_with(key, nonce, *, needs_cofactor=False, added_to_s=0):
    """Tries one reference after another, until the small-order parts cancel, or fail to, as asked."""
    key_bytes, r_bytes = key.encoded(), nonce.encoded()
    for reference in range(1000):
        statement = statement_of(key_bytes, reference)
        k = int.from_bytes(sha512(r_bytes + key_bytes + canonical(statement)).digest(), "little") % L
        if bool((nonce.torsion + k * key.torsion) % 8) == needs_cofactor:
            s = (nonce.scalar + k * key.scalar) % L + added_to_s
            return {"statement": statement, "signature": (r_bytes + as_bytes(s)).hex()}
    raise ValueError("these points never do as asked")


def case(name, signed, *, good=False, usable_key=True):
    return {"name": name, "good": good, "usable_key": usable_key, "signed": signed}


def cases():
    key, nonce = Point(2026), Point(52)
    mixed_key = key._replace(torsion=1)
    honest = signed_with(key, nonce)

    def with_members(**members):
        return honest | {"statement": honest["statement"] | members}

    yield case("honest", honest, good=True)
    yield case("another statement", with_members(amount="11"))
    yield case("S plus L", signed_with(key, nonce, added_to_s=L))
    yield case("S plus 8 L, which sets a top bit", signed_with(key, nonce, added_to_s=8 * L))

    for torsion in range(8):
        small = Point(0, torsion)
        yield case(f"key of small order, {torsion}", signed_with(small, nonce), usable_key=False)
        yield case(f"R of small order, {torsion}", signed_with(mixed_key if torsion else key, small))

    for spelling in (P, P + SIGN, P + 1, P + 1 + SIGN, 1 + SIGN, P - 1 + SIGN):
        odd, name = Point(0, SMALL.index(decode(spelling)), spelling), as_bytes(spelling).hex()
        yield case(f"key not canonical, {name}", signed_with(odd, nonce), usable_key=False)
        yield case(f"R not canonical, {name}", signed_with(mixed_key if odd.torsion else key, odd))

    # Nobody knows how to sign for these three, so they test only which keys a house may register.
    yield case("key of large order, canonical", with_members(key=as_bytes(3).hex()))
    yield case("key of large order, not canonical", with_members(key=as_bytes(P + 3).hex()), usable_key=False)
    yield case("key not on the curve", with_members(key=as_bytes(2).hex()), usable_key=False)
    yield case("R not on the curve", honest | {"signature": as_bytes(2).hex() + honest["signature"][64:]})

    mixed_nonce = nonce._replace(torsion=3)
    yield case("key of mixed order, exact", signed_with(mixed_key, nonce), good=True)
    yield case("key and R of mixed order, exact", signed_with(mixed_key, mixed_nonce), good=True)
    for name, points in {
        "key": (mixed_key, nonce),
        "R": (key, mixed_nonce),
        "key and R": (mixed_key, mixed_nonce),
    }.items():
        yield case(f"{name} of mixed order, needs the cofactor", signed_with(*points, needs_cofactor=True))


if __name__ == "__main__":
    PATH.write_text("[\n" + ",\n".join(map(json.dumps, cases())) + "\n]\n")
