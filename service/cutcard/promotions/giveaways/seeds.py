"""A draw's seed at rest, bound to its draw."""

from cryptography.hazmat.primitives.ciphers.aead import AESGCM

from cutcard.house import secrecy
from cutcard.house.keyring import Keyring
from cutcard.promotions.giveaways.draws import Draw


def encrypt_seed(key: AESGCM, draw_id: str, seed: str) -> bytes:
    return secrecy.encrypt(key, seed.encode(), draw_id.encode())


def decrypt_seed(keys: Keyring, draw: Draw) -> str:
    return secrecy.decrypt(keys.deck_key(draw.row["deck_key"]), draw.row["secret"], draw.id.encode()).decode()
