"""What follows from a recovery phrase at one house. `docs/phrase.md` gives it to the byte."""

import hmac
import re
from dataclasses import dataclass
from typing import Self

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey
from cryptography.hazmat.primitives.hashes import SHA256
from cryptography.hazmat.primitives.kdf.hkdf import HKDF

from cutcard.client.phrase import bits_of
from cutcard_verify.protocol.encoding import Json, canonical

_SALT = b"cutcard.phrase.v1"
_PLAY_SECRET = re.compile(r"ccs_([0-9a-f]{64})")


class PlayerKey:
    def __init__(self, secret: bytes) -> None:
        self._private = Ed25519PrivateKey.from_private_bytes(secret)
        self.hex = self._private.public_key().public_bytes_raw().hex()

    def sign(self, members: Json) -> Json:
        """The PlayerSigned statement that has these members and this key."""
        statement = {**members, "key": self.hex}
        return {"statement": statement, "signature": self._private.sign(canonical(statement)).hex()}


class PlaySecret:
    """All that a bot needs to sign in and play. The withdrawal key does not follow from it."""

    def __init__(self, secret: bytes) -> None:
        self._secret = secret
        self.key = PlayerKey(self._derive("key"))

    @classmethod
    def parse(cls, text: str) -> Self:
        found = _PLAY_SECRET.fullmatch(text.strip().lower())
        if found is None:
            raise ValueError("A play secret is ccs_ and 64 hex digits. Copy it again, whole.")
        return cls(bytes.fromhex(found[1]))

    @property
    def text(self) -> str:
        return f"ccs_{self._secret.hex()}"

    def seed(self, commitment_digest: str, nonce: str) -> str:
        return self._derive(f"seed:{commitment_digest}:{nonce}").hex()

    def _derive(self, purpose: str) -> bytes:
        return hmac.digest(self._secret, purpose.encode(), "sha256")


@dataclass(frozen=True, repr=False)
class Secrets:
    play: PlaySecret
    withdrawal: PlayerKey

    @classmethod
    def from_phrase(cls, phrase: str, house: str) -> Self:
        bits = bits_of(phrase)
        play, withdrawal = (
            HKDF(SHA256(), 32, _SALT, f"{purpose}:{house}".encode()).derive(bits)
            for purpose in ("play", "withdrawal")
        )
        return cls(PlaySecret(play), PlayerKey(withdrawal))
