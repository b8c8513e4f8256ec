"""Addresses by BIP 84. Players get the receiving ones, and the first change address is the hot wallet's."""

import hashlib
import hmac

from embit import bech32, bip32, hashes  # type: ignore[import-untyped]
from embit.base import EmbitError  # type: ignore[import-untyped]
from embit.descriptor.checksum import add_checksum  # type: ignore[import-untyped]
from embit.networks import NETWORKS  # type: ignore[import-untyped]

from cutcard_teller.chain import Nets

_COIN_TYPES = {"bitcoin": 0, "litecoin": 2}
_TEST_COIN_TYPE = 1
_ACCOUNT_DEPTH = 3
_DEPOSITS, _CHANGE = 0, 1


class Keys:
    def __init__(self, network: str, nets: Nets, seed: bytes | None, public_key: str | None) -> None:
        path = f"m/84h/{_COIN_TYPES[network] if nets == 'main' else _TEST_COIN_TYPE}h/0h"
        text = public_key or ""
        account = bip32.HDKey.from_seed(seed).derive(path) if seed else _read_public_key(text, network, path)
        self._public = account.to_public() if seed else account
        if text and _read_public_key(text, network, path).sec() != account.sec():
            raise ValueError(f"{network}.public_key is not the key of this teller's phrase")
        # Litecoin Core spells extended keys as Bitcoin Core does.
        self.public_key: str = self._public.to_base58(NETWORKS[nets]["xpub"])
        self._for_node = account.to_base58(NETWORKS[nets]["xprv"]) if seed else self.public_key
        self._deposits = self._public.child(_DEPOSITS)
        self.passphrase = hmac.new(seed, b"cutcard node wallet", "sha256").hexdigest() if seed else None
        digest = hashlib.sha256(self.public_key.encode()).hexdigest()[:16]
        self.wallet_name = f"cutcard-{digest}" if seed else f"cutcard-{digest}-watch"

    def deposit_address(self, prefix: str, index: int) -> str:
        return _address(prefix, self._deposits.child(index))

    def hot_address(self, prefix: str) -> str:
        return _address(prefix, self._public.derive([_CHANGE, 0]))

    def deposit_descriptor(self) -> str:
        """Holds the private key, unless the teller only watches. So does `hot_descriptor`."""
        return str(add_checksum(f"wpkh({self._for_node}/{_DEPOSITS}/*)"))

    def hot_descriptor(self) -> str:
        return str(add_checksum(f"wpkh({self._for_node}/{_CHANGE}/0)"))


def _address(prefix: str, key: bip32.HDKey) -> str:
    return str(bech32.encode(prefix, 0, hashes.hash160(key.sec())))


def _read_public_key(text: str, network: str, path: str) -> bip32.HDKey:
    wanted = f"{network}.public_key must be the extended public key of {path}"
    try:
        key = bip32.HDKey.from_base58(text)
    except (EmbitError, ValueError, IndexError):
        raise ValueError(wanted) from None
    if key.is_private:
        raise ValueError(f"{wanted}, and this is a private key")
    if key.depth != _ACCOUNT_DEPTH:
        raise ValueError(f"{wanted}, and this is the key of another path")
    return key
