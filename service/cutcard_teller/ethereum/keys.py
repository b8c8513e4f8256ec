"""Addresses by BIP 44, as ordinary wallets derive them. The first is the hot wallet, and players' follow."""

from embit import bip32  # type: ignore[import-untyped]
from embit.base import EmbitError  # type: ignore[import-untyped]
from eth_utils.address import to_checksum_address
from eth_utils.crypto import keccak

ACCOUNT_PATH = "m/44h/60h/0h"
_ACCOUNT_DEPTH = 3


class Keys:
    def __init__(self, seed: bytes | None, public_key: str | None) -> None:
        account = _read_public_key(public_key) if seed is None else _account_of(seed)
        self.public_key: str = (account.to_public() if account.is_private else account).to_base58()
        if public_key not in (None, self.public_key):
            raise ValueError("ethereum.public_key is not the key of this teller's phrase")
        self._branch = account.child(0)
        self.hot = self._address(0)

    def deposit_address(self, index: int) -> str:
        return self._address(index + 1)

    def secret(self, deposit_index: int | None) -> bytes:
        """The private key of a deposit address, or of the hot wallet for None."""
        secret: bytes = self._branch.child(0 if deposit_index is None else deposit_index + 1).key.secret
        return secret

    def _address(self, child: int) -> str:
        point = self._branch.child(child).get_public_key()
        point.compressed = False
        return to_checksum_address(keccak(point.sec()[1:])[-20:])


def _account_of(seed: bytes) -> bip32.HDKey:
    return bip32.HDKey.from_seed(seed).derive(ACCOUNT_PATH)


def _read_public_key(text: str | None) -> bip32.HDKey:
    wanted = f"ethereum.public_key must be the extended public key (xpub) of {ACCOUNT_PATH}"
    try:
        key = bip32.HDKey.from_base58(text or "")
    except (EmbitError, ValueError, IndexError):
        raise ValueError(wanted) from None
    if key.is_private:
        raise ValueError(f"{wanted}, and this is a private key")
    if key.depth != _ACCOUNT_DEPTH:
        raise ValueError(f"{wanted}, and this is the key of another path")
    return key
