"""The form of an address on each network's main net and test nets. Nothing here asks a chain anything."""

import re
from dataclasses import dataclass

import base58

from cutcard.base.errors import Code, RefusedError
from cutcard.house.house import Nets

_HASH_BYTES = 20
# By witness version and length.
_WITNESS_KINDS = {(0, 20): "p2wpkh", (0, 32): "p2wsh", (1, 32): "p2tr"}


@dataclass(frozen=True)
class Destination:
    network: str
    kind: str
    payload: bytes  # The hash or the key that the address spells.


@dataclass(frozen=True)
class _Forms:
    beginnings: str
    base58_kinds: dict[int, str]  # By version byte.
    segwit_prefixes: tuple[str, ...] = ()


@dataclass(frozen=True)
class Network:
    name: str
    main: _Forms
    test: _Forms
    """Of the public test nets and of regtest."""

    def forms(self, nets: Nets) -> _Forms:
        return self.main if nets == "main" else self.test

    def read(self, address: str, nets: Nets) -> Destination | None:
        if not (address.isascii() and address.isalnum()):
            return None
        if self is _ETHEREUM:
            is_valid = _is_ethereum(address)
            return Destination(self.name, "account", bytes.fromhex(address[2:])) if is_valid else None
        forms = self.forms(nets)
        if (decoded := _base58(address)) and decoded[0] in forms.base58_kinds:
            return Destination(self.name, forms.base58_kinds[decoded[0]], decoded[1:])
        prefix = address.lower().rpartition("1")[0]
        return self._read_segwit(prefix, address) if prefix in forms.segwit_prefixes else None

    def _read_segwit(self, prefix: str, address: str) -> Destination | None:
        from embit import bech32  # type: ignore[import-untyped]  # Slow to import, and seldom needed.

        version, program = bech32.decode(prefix, address)
        if version is None:
            return None
        kind = _WITNESS_KINDS.get((version, len(program)), "undefined witness")
        return Destination(self.name, kind, bytes(program))


_BITCOIN = Network(
    "bitcoin",
    _Forms("1, 3 or bc1", {0x00: "p2pkh", 0x05: "p2sh"}, ("bc",)),
    _Forms("m, n, 2, tb1 or bcrt1", {0x6F: "p2pkh", 0xC4: "p2sh"}, ("tb", "bcrt")),
)
# Litecoin's old script addresses, which begin 3, or 2 on a test net, cannot be told from Bitcoin's.
_LITECOIN = Network(
    "litecoin",
    _Forms("L, M or ltc1", {0x30: "p2pkh", 0x32: "p2sh"}, ("ltc",)),
    _Forms("m, n, Q, tltc1 or rltc1", {0x6F: "p2pkh", 0x3A: "p2sh"}, ("tltc", "rltc")),
)
_DOGECOIN = Network(
    "dogecoin",
    _Forms("D, 9 or A", {0x1E: "p2pkh", 0x16: "p2sh"}),
    _Forms("m, n or 2", {0x71: "p2pkh", 0x6F: "p2pkh", 0xC4: "p2sh"}),
)
# These two spell an address alike on every net.
_ETHEREUM = Network("ethereum", _Forms("0x", {}), _Forms("0x", {}))
_TRON = Network("tron", _Forms("T", {0x41: "account"}), _Forms("T", {0x41: "account"}))
NETWORKS = {
    "BTC": (_BITCOIN,),
    "LTC": (_LITECOIN,),
    "DOGE": (_DOGECOIN,),
    "TRX": (_TRON,),
    "USDT": (_ETHEREUM, _TRON),
    **dict.fromkeys(("ETH", "UNI", "APE", "CRV"), (_ETHEREUM,)),
}
NETWORKS_BY_NAME = {network.name: network for networks in NETWORKS.values() for network in networks}


def read_address(currency: str, address: str, nets: Nets) -> Destination:
    """Refuses any text that is not an address on one of the currency's networks."""
    return _read(NETWORKS[currency], address, nets, currency, "address")


def network_of(currency: str, address: str, nets: Nets) -> str:
    return read_address(currency, address, nets).network


def usual_spelling(network: str, address: str, nets: Nets, member: str = "address") -> str:
    """The one spelling of an address: EIP-55 on Ethereum, and Bech32 in small letters."""
    from eth_utils.address import to_checksum_address  # Slow to import, and seldom needed.

    _read((NETWORKS_BY_NAME[network],), address, nets, "A deposit", member)
    if network == _ETHEREUM.name:
        return to_checksum_address(address)
    return address if _base58(address) else address.lower()


def require_network(currency: str, network: str, member: str = "network") -> None:
    names = [known.name for known in NETWORKS[currency]]
    if network not in names:
        raise RefusedError(Code.INVALID_REQUEST, f"{member}: {currency} is on {' or '.join(names)}.", member)


def _read(networks: tuple[Network, ...], address: str, nets: Nets, paid: str, member: str) -> Destination:
    for network in networks:
        if destination := network.read(address, nets):
            return destination
    other: Nets = "test" if nets == "main" else "main"
    forms = " or ".join(
        f"{network.name.title()} (it begins {network.forms(nets).beginnings})" for network in networks
    )
    wanted = f"{paid} is paid to a {nets}-net address on {forms}."
    # A link is not taken apart, since its amount, token or chain may not be this withdrawal's.
    if re.search(r"/transfer\?", address):
        fault = (
            "this is a payment link for a token. Give only the address that follows address= in it: "
            "the first one is the token's contract."
        )
    elif re.search(r"[:?]", address):
        fault = "this is a payment link. Give only the address in it."
    elif any(network.read(address, other) for network in networks):
        fault = f"this is a {other}-net address, and this house is for {nets} nets. {wanted}"
    else:
        fault = f"{wanted} This one has another form, or fails its checksum: copy it again."
    raise RefusedError(Code.INVALID_REQUEST, f"{member}: {fault}", member)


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
