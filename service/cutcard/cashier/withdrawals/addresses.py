"""The form of an address on each currency's main network. Nothing here asks a chain anything."""

import re
from dataclasses import dataclass

import base58

from cutcard.base.errors import Code, RefusedError

_HASH_BYTES = 20
# By witness version and length.
_WITNESS_KINDS = {(0, 20): "p2wpkh", (0, 32): "p2wsh", (1, 32): "p2tr"}


@dataclass(frozen=True)
class Destination:
    network: str
    kind: str
    payload: bytes  # The hash or the key that the address spells.


@dataclass(frozen=True)
class _Network:
    name: str
    beginnings: str
    base58_kinds: dict[int, str]  # By version byte.
    segwit_prefix: str | None = None

    def read(self, address: str) -> Destination | None:
        if self is _ETHEREUM:
            return (
                Destination(self.name, "account", bytes.fromhex(address[2:]))
                if _is_ethereum(address)
                else None
            )
        if (decoded := _base58(address)) and decoded[0] in self.base58_kinds:
            return Destination(self.name, self.base58_kinds[decoded[0]], decoded[1:])
        return self._read_segwit(address) if self.segwit_prefix else None

    def _read_segwit(self, address: str) -> Destination | None:
        from embit import bech32  # type: ignore[import-untyped]  # Slow to import, and seldom needed.

        version, program = bech32.decode(self.segwit_prefix, address)
        if version is None:
            return None
        kind = _WITNESS_KINDS.get((version, len(program)), "undefined witness")
        return Destination(self.name, kind, bytes(program))


_ETHEREUM = _Network("ethereum", "0x", {})
_TRON = _Network("tron", "T", {0x41: "account"})
NETWORKS = {
    "BTC": (_Network("bitcoin", "1, 3 or bc1", {0x00: "p2pkh", 0x05: "p2sh"}, "bc"),),
    # Litecoin's old script addresses, which begin 3, cannot be told from Bitcoin's.
    "LTC": (_Network("litecoin", "L, M or ltc1", {0x30: "p2pkh", 0x32: "p2sh"}, "ltc"),),
    "DOGE": (_Network("dogecoin", "D, 9 or A", {0x1E: "p2pkh", 0x16: "p2sh"}),),
    "TRX": (_TRON,),
    "USDT": (_ETHEREUM, _TRON),
    **dict.fromkeys(("ETH", "UNI", "APE", "CRV"), (_ETHEREUM,)),
}


def read_address(currency: str, address: str) -> Destination:
    """Refuses any text that is not an address on one of the currency's networks."""
    networks = NETWORKS[currency]
    if address.isascii() and address.isalnum():
        for network in networks:
            if destination := network.read(address):
                return destination
    # A link is not taken apart, since its amount, token or chain may not be this withdrawal's.
    if re.search(r"/transfer\?", address):
        fault = (
            "this is a payment link for a token. Give only the address that follows address= in it: "
            "the first one is the token's contract."
        )
    elif re.search(r"[:?]", address):
        fault = "this is a payment link. Give only the address in it."
    else:
        forms = " or ".join(
            f"{network.name.title()} (it begins {network.beginnings})" for network in networks
        )
        fault = (
            f"{currency} is paid to a main-net address on {forms}. "
            "This one has another form, or fails its checksum: copy it again."
        )
    raise RefusedError(Code.INVALID_REQUEST, f"address: {fault}", "address")


def network_of(currency: str, address: str) -> str:
    return read_address(currency, address).network


def is_same_address(one: str, other: str) -> bool:
    """Of two valid addresses. Letter case carries meaning only in Base58."""
    return one == other or (one.lower() == other.lower() and _base58(one) is None)


def _base58(address: str) -> bytes | None:
    """A version byte and a hash."""
    try:
        decoded = base58.b58decode_check(address)
    except ValueError:
        return None
    return decoded if len(decoded) == 1 + _HASH_BYTES else None


def _is_ethereum(address: str) -> bool:
    from eth_utils.address import is_checksum_address  # Slow to import, and seldom needed.

    if not re.fullmatch(r"0x[0-9a-fA-F]{40}", address):
        return False
    digits = address[2:]
    return digits in (digits.lower(), digits.upper()) or is_checksum_address(address)
