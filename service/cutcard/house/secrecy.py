"""Secrets at rest, under a deck key: a random nonce, then AES-GCM's output.

`place` names where a secret belongs, so that one moved to another row does not open.
"""

import secrets

from cryptography.hazmat.primitives.ciphers.aead import AESGCM

_NONCE_BYTES = 12


def encrypt(key: AESGCM, secret: bytes, place: bytes) -> bytes:
    nonce = secrets.token_bytes(_NONCE_BYTES)
    return nonce + key.encrypt(nonce, secret, place)


def decrypt(key: AESGCM, stored: bytes, place: bytes) -> bytes:
    return key.decrypt(stored[:_NONCE_BYTES], stored[_NONCE_BYTES:], place)
