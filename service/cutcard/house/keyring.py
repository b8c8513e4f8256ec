"""The keys folder. The store names keys and never holds one.

A key's file is named after what it holds and is never changed, so nodes can share the folder, and a key
can be added while they run.
"""

import hashlib
import secrets
from dataclasses import dataclass
from pathlib import Path

from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import rsa
from cryptography.hazmat.primitives.ciphers.aead import AESGCM

from cutcard.base.errors import SetupError
from cutcard.house.files import new_file
from cutcard_verify.protocol.encoding import Json
from cutcard_verify.protocol.signatures import fingerprint, public_pem, sign

SIGNING_KEY_BITS = 3072
OPERATOR_KEY_FILE = "operator.key"
PUBLIC_KEY_FILE = "house.pem"
_NAME_DIGITS = 16


@dataclass(frozen=True, repr=False)
class SigningKey:
    private: rsa.RSAPrivateKey
    fingerprint: str

    @property
    def pem(self) -> str:
        return public_pem(self.private.public_key())


class Keyring:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._signing_keys: dict[str, SigningKey] = {}
        self._deck_keys: dict[str, AESGCM] = {}

    def signing_key(self, wanted: str) -> SigningKey:
        if wanted not in self._signing_keys:
            path = self.signing_key_path(wanted)
            key = _read_signing_key(path)
            if key.fingerprint != wanted:
                raise _foreign(path)
            self._signing_keys[wanted] = key
        return self._signing_keys[wanted]

    def signed(self, statement: Json) -> Json:
        """By the key that the statement names."""
        signature = sign(self.signing_key(statement["key"]).private, statement)
        return {"statement": statement, "signature": signature.hex()}

    def deck_key(self, wanted: str) -> AESGCM:
        if wanted not in self._deck_keys:
            path = self.deck_key_path(wanted)
            text = _read(path).strip()
            if _deck_key_id(text) != wanted:
                raise _foreign(path)
            self._deck_keys[wanted] = AESGCM(bytes.fromhex(text))
        return self._deck_keys[wanted]

    def signing_key_path(self, key_fingerprint: str) -> Path:
        return self.folder / f"signing-{key_fingerprint[:_NAME_DIGITS]}.pem"

    def deck_key_path(self, key_id: str) -> Path:
        return self.folder / f"deck-{key_id}.key"

    def add_signing_key(self) -> SigningKey:
        private = rsa.generate_private_key(public_exponent=65537, key_size=SIGNING_KEY_BITS)
        key = SigningKey(private, fingerprint(private.public_key()))
        pem = private.private_bytes(
            serialization.Encoding.PEM, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
        )
        write_once(self.signing_key_path(key.fingerprint), pem.decode())
        self._signing_keys[key.fingerprint] = key
        return key

    def add_deck_key(self) -> str:
        text = secrets.token_hex(32)
        write_once(self.deck_key_path(_deck_key_id(text)), text + "\n")
        return _deck_key_id(text)

    def keys_for_new_house(self) -> tuple[SigningKey, str]:
        """The newest keys in the folder, or new ones. A first start that was cut short leaves some."""
        signing_path, deck_path = self._newest("signing-*.pem"), self._newest("deck-*.key")
        signing_key = _read_signing_key(signing_path) if signing_path else self.add_signing_key()
        deck_key = _deck_key_id(_read(deck_path).strip()) if deck_path else self.add_deck_key()
        write_once(self.folder / PUBLIC_KEY_FILE, signing_key.pem)
        return signing_key, deck_key

    def operator_key(self) -> str:
        """The key in `operator.key`, which is written where there is none."""
        write_once(self.folder / OPERATOR_KEY_FILE, f"cco_{secrets.token_urlsafe(32)}\n")
        key = _read(self.folder / OPERATOR_KEY_FILE).strip()
        if len(key) < 32:
            raise SetupError(f"{self.folder / OPERATOR_KEY_FILE} must hold a key of 32 characters or more.")
        return key

    def _newest(self, pattern: str) -> Path | None:
        return max(self.folder.glob(pattern), key=lambda path: path.stat().st_mtime_ns, default=None)


def write_once(path: Path, text: str) -> None:
    """Makes a file of mode 0600, whole and synced or not at all. An existing file is left as it is."""
    try:
        if not path.exists():
            with new_file(path) as draft:
                draft.write_text(text)
    except OSError as error:
        if not path.exists():
            raise SetupError(f"Cannot write {path}: {error.strerror}.") from None


def _read(path: Path) -> str:
    try:
        return path.read_text("utf-8-sig", errors="replace")
    except OSError as error:
        raise SetupError(
            f"Cannot read the key {path}: {error.strerror}. "
            "A store opens only with the keys that it was made with; check --keys-dir."
        ) from None


def _read_signing_key(path: Path) -> SigningKey:
    try:
        private = serialization.load_pem_private_key(_read(path).encode(), password=None)
    except (ValueError, TypeError):
        raise _foreign(path) from None
    if not isinstance(private, rsa.RSAPrivateKey) or private.key_size < 2048:
        raise _foreign(path)
    return SigningKey(private, fingerprint(private.public_key()))


def _deck_key_id(text: str) -> str:
    return hashlib.sha256(text.lower().encode()).hexdigest()[:_NAME_DIGITS]


def _foreign(path: Path) -> SetupError:
    return SetupError(f"{path} is damaged, or is not this store's key.")
