"""A webhook's signing secrets. The store holds them only encrypted, bound to their webhook."""

from base64 import b64encode
from dataclasses import dataclass, field
from secrets import token_bytes

import orjson

from cutcard.base.errors import Code, RefusedError
from cutcard.house import secrecy
from cutcard.house.house import House
from cutcard.house.state import read_state
from cutcard.store.base import Row, Transaction

MOST_SECRETS = 5


@dataclass
class Secret:
    text: str = field(repr=False, default_factory=lambda: "whsec_" + b64encode(token_bytes(32)).decode())
    expires: int | None = None


def rotated(current: list[Secret], overlap_end: int) -> list[Secret]:
    """A new secret, then all that still sign: a rotation sent twice must not drop the one in use."""
    kept = [Secret(secret.text, min(secret.expires or overlap_end, overlap_end)) for secret in current]
    if len(kept) >= MOST_SECRETS:
        detail = f"{MOST_SECRETS} secrets already sign. Wait for one to expire, or rotate with no overlap."
        raise RefusedError(Code.CONFLICT, detail)
    return [Secret(), *kept]


async def store_secrets(house: House, transaction: Transaction, webhook: str, signing: list[Secret]) -> None:
    deck_key = (await read_state(transaction)).deck_key
    sealed = secrecy.encrypt(house.keys.deck_key(deck_key), orjson.dumps(signing), _binding(webhook))
    transaction.write("UPDATE webhooks SET deck_key = ?, secrets = ? WHERE id = ?", deck_key, sealed, webhook)


def open_secrets(house: House, webhook: Row) -> list[Secret]:
    """Those that have not expired, newest first."""
    key = house.keys.deck_key(webhook["deck_key"])
    opened = secrecy.decrypt(key, webhook["secrets"], _binding(webhook["id"]))
    found = (Secret(**members) for members in orjson.loads(opened))
    return [secret for secret in found if secret.expires is None or secret.expires > house.clock()]


def _binding(webhook: str) -> bytes:
    return f"cutcard.webhook-secrets.v1 {webhook}".encode()
