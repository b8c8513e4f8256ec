"""The one secret behind every chain key: a BIP 39 phrase, encrypted with the operator's passphrase."""

import json
import secrets
import unicodedata
from pathlib import Path

from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives.ciphers.aead import AESGCM
from cryptography.hazmat.primitives.kdf.scrypt import Scrypt
from embit import bip39  # type: ignore[import-untyped]

from cutcard.client.files import write_document
from cutcard_teller.state import SetupError

_TYPE = "cutcard.teller-keys.v1"
_SHORTEST_PASSPHRASE = 12


def seed_of(phrase: str) -> bytes:
    return bytes(bip39.mnemonic_to_seed(phrase))


def require_long_enough(passphrase: str) -> None:
    if len(passphrase) < _SHORTEST_PASSPHRASE:
        raise SetupError(f"Choose a passphrase of at least {_SHORTEST_PASSPHRASE} characters.")


def save_phrase(path: Path, phrase: str, passphrase: str) -> None:
    salt, nonce = secrets.token_bytes(16), secrets.token_bytes(12)
    sealed = _cipher(passphrase, salt).encrypt(nonce, phrase.encode(), _TYPE.encode())
    write_document(path, {"type": _TYPE, "salt": salt.hex(), "nonce": nonce.hex(), "sealed": sealed.hex()})


def load_phrase(path: Path, passphrase: str) -> str:
    try:
        document = json.loads(path.read_bytes())
        salt, nonce, sealed = (bytes.fromhex(document[name]) for name in ("salt", "nonce", "sealed"))
        return _cipher(passphrase, salt).decrypt(nonce, sealed, document["type"].encode()).decode()
    except FileNotFoundError:
        raise SetupError(
            f"There is no {path}. Run `cutcard-teller init`, with --from-phrase if you have had keys before."
        ) from None
    except InvalidTag:
        raise SetupError(f"The passphrase does not open {path}.") from None
    except (ValueError, LookupError, TypeError, AttributeError):
        raise SetupError(
            f"{path} is damaged. Move it away, and run `cutcard-teller init --from-phrase`."
        ) from None


def _cipher(passphrase: str, salt: bytes) -> AESGCM:
    typed = unicodedata.normalize("NFKC", passphrase).encode(errors="surrogateescape")
    return AESGCM(Scrypt(salt, length=32, n=2**17, r=8, p=1).derive(typed))
