"""A draw's seed at rest. It is bound to its draw, so that a secret moved to another row does not open."""

import secrets

from cryptography.hazmat.primitives.ciphers.aead import AESGCM

from cutcard.giveaways.draws import Draw
from cutcard.house.keyring import Keyring

_NONCE_BYTES = 12


def encrypt_seed(key: AESGCM, draw_id: str, seed: str) -> bytes:
    nonce = secrets.token_bytes(_NONCE_BYTES)
    return nonce + key.encrypt(nonce, seed.encode(), draw_id.encode())


def decrypt_seed(keys: Keyring, draw: Draw) -> str:
    key, secret = keys.deck_key(draw.row["deck_key"]), draw.row["secret"]
    return key.decrypt(secret[:_NONCE_BYTES], secret[_NONCE_BYTES:], draw.id.encode()).decode()
