"""The form of an address on each currency's main network. Nothing here asks a chain anything."""

import re
from dataclasses import dataclass

import base58

from cutcard.errors import Code, RefusedError

_HASH_BYTES = 20


@dataclass(frozen=True)
class _Network:
    name: str
    beginnings: str
    base58_versions: tuple[int, ...] = ()
    segwit_prefix: str | None = None

    def accepts(self, address: str) -> bool:
        if self is _ETHEREUM:
            return _is_ethereum(address)
        return _base58_version(address) in self.base58_versions or _is_segwit(address, self.segwit_prefix)


_ETHEREUM = _Network("ethereum", "0x")
_TRON = _Network("tron", "T", (0x41,))
_NETWORKS = {
    "BTC": (_Network("bitcoin", "1, 3 or bc1", (0x00, 0x05), "bc"),),
    # Litecoin's old script addresses, which begin 3, cannot be told from Bitcoin's.
    "LTC": (_Network("litecoin", "L, M or ltc1", (0x30, 0x32), "ltc"),),
    "DOGE": (_Network("dogecoin", "D, 9 or A", (0x1E, 0x16)),),
    "TRX": (_TRON,),
    "USDT": (_ETHEREUM, _TRON),
    **dict.fromkeys(("ETH", "UNI", "APE", "CRV"), (_ETHEREUM,)),
}


def network_of(currency: str, address: str) -> str:
    """The network on which `address` can be paid in `currency`. Refuses any other text."""
    networks = _NETWORKS[currency]
    if address.isascii() and address.isalnum():
        for network in networks:
            if network.accepts(address):
                return network.name
    forms = " or ".join(f"{network.name.title()} (it begins {network.beginnings})" for network in networks)
    detail = (
        f"address: {currency} is paid to a main-net address on {forms}. "
        "This one has another form, or fails its checksum: copy it again."
    )
    raise RefusedError(Code.INVALID_REQUEST, detail, "address")


def is_same_address(one: str, other: str) -> bool:
    """Of two valid addresses. Letter case carries meaning only in Base58."""
    return one == other or (one.lower() == other.lower() and _base58_version(one) is None)


def _base58_version(address: str) -> int | None:
    try:
        payload = base58.b58decode_check(address)
    except ValueError:
        return None
    return payload[0] if len(payload) == 1 + _HASH_BYTES else None


# These two libraries are slow to import, and most runs of the program need neither.


def _is_segwit(address: str, prefix: str | None) -> bool:
    from embit import bech32  # type: ignore[import-untyped]

    return prefix is not None and bech32.decode(prefix, address)[0] is not None


def _is_ethereum(address: str) -> bool:
    from eth_utils.address import is_checksum_address

    if not re.fullmatch(r"0x[0-9a-fA-F]{40}", address):
        return False
    digits = address[2:]
    return digits in (digits.lower(), digits.upper()) or is_checksum_address(address)
