"""A player's Ed25519 signatures, under rules strict enough that every library reaches the same verdict.

OpenSSL checks the equation without the cofactor, and that S is below the group's order. The points are
checked here, since it takes a key of small order, under which anybody can sign.
"""

from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PublicKey

from cutcard_verify.protocol.encoding import Json, canonical

_PRIME = 2**255 - 19
_CURVE_D = -121665 * pow(121666, -1, _PRIME) % _PRIME
_Y_OF_ORDER_8 = 0x05FC536D880238B13933C6D305ACDFD5F098EFF289F4C345B027B2C28F95E826
_Y_OF_SMALL_ORDER = frozenset({0, 1, _PRIME - 1, _Y_OF_ORDER_8, _PRIME - _Y_OF_ORDER_8})
_POINT_BYTES = 32


def is_usable_key(key_hex: str) -> bool:
    """Whether any signature could be good under these 64 hex digits."""
    point = bytes.fromhex(key_hex)
    if not _is_canonical_and_of_large_order(point):
        return False
    y_squared = _y_of(point) ** 2
    x_squared = (y_squared - 1) * pow(_CURVE_D * y_squared + 1, -1, _PRIME)
    # Euler's criterion: the point is on the curve where x has a square root.
    return pow(x_squared, (_PRIME - 1) // 2, _PRIME) == 1


def is_signed_by_player(signed: Json) -> bool:
    """Checks a PlayerSigned against the key that its own statement names."""
    try:
        key, signature = bytes.fromhex(signed["statement"]["key"]), bytes.fromhex(signed["signature"])
        Ed25519PublicKey.from_public_bytes(key).verify(signature, canonical(signed["statement"]))
    except (InvalidSignature, ValueError):
        return False
    return all(map(_is_canonical_and_of_large_order, (key, signature[:_POINT_BYTES])))


def _is_canonical_and_of_large_order(point: bytes) -> bool:
    # The only other spelling is a sign on x = 0, and both such points are of small order.
    y = _y_of(point)
    return len(point) == _POINT_BYTES and y < _PRIME and y not in _Y_OF_SMALL_ORDER


def _y_of(point: bytes) -> int:
    return int.from_bytes(point, "little") % 2**255
