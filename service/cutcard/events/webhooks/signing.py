"""A webhook's signing secrets. The store holds them only encrypted, bound to their webhook."""

import base64
import secrets
from dataclasses import dataclass, field

import orjson

from cutcard.base.errors import Code, RefusedError
from cutcard.house import secrecy
from cutcard.house.keyring import Keyring
from cutcard.store.base import Row

MOST_SECRETS = 5


@dataclass
class Secret:
    text: str = field(repr=False)
    expires: int | None = None


def new_secret() -> Secret:
    return Secret("whsec_" + base64.b64encode(secrets.token_bytes(32)).decode())


def rotated(current: list[Secret], now: int, overlap_ms: int) -> list[Secret]:
    """A new secret, then all that still sign: a rotation sent twice must not drop the one in use."""
    end = now + overlap_ms
    kept = [Secret(secret.text, min(secret.expires or end, end)) for secret in current]
    if len(kept) >= MOST_SECRETS:
        detail = f"{MOST_SECRETS} secrets already sign. Wait for one to expire, or rotate with no overlap."
        raise RefusedError(Code.CONFLICT, detail)
    return [new_secret(), *kept]


def seal_secrets(keys: Keyring, deck_key: str, webhook: str, signing: list[Secret]) -> bytes:
    return secrecy.encrypt(keys.deck_key(deck_key), orjson.dumps(signing), _binding(webhook))


def open_secrets(keys: Keyring, webhook: Row, now: int) -> list[Secret]:
    """Those that have not expired, newest first."""
    opened = secrecy.decrypt(keys.deck_key(webhook["deck_key"]), webhook["secrets"], _binding(webhook["id"]))
    found = (Secret(**members) for members in orjson.loads(opened))
    return [secret for secret in found if secret.expires is None or secret.expires > now]


def _binding(webhook: str) -> bytes:
    return f"cutcard.webhook-secrets.v1 {webhook}".encode()
