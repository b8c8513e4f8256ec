"""Where a webhook may point. Nothing here touches the network.

A name can resolve to anything at any time. So the real guard is `is_allowed`, which checks each address as
a socket is made for it. `check_url` only spares the operator the mistakes that show without a lookup.
"""

import re
import socket
from collections.abc import Sequence
from ipaddress import IPv4Address, IPv4Network, IPv6Address, IPv6Network, ip_address

from yarl import URL

from cutcard.base.errors import Code, RefusedError

Network = IPv4Network | IPv6Network

_GLOBAL_UNICAST = IPv6Network("2000::/3")
_NAT64 = IPv6Network("64:ff9b::/96")
# Special-purpose blocks that some versions of Python call global.
_NOT_PUBLIC = (IPv4Network("192.0.0.0/24"), IPv6Network("2002::/16"), IPv6Network("3fff::/20"))
_HOST_NAME = re.compile(r"([a-z0-9_-]{1,63}\.)*[a-z0-9_-]{1,63}\.?")


def is_allowed(text: str, private_networks: Sequence[Network]) -> bool:
    address = _destination(ip_address(text))
    return _is_public(address) or any(address in network for network in private_networks)


def _destination(address: IPv4Address | IPv6Address) -> IPv4Address | IPv6Address:
    if isinstance(address, IPv4Address):
        return address
    return IPv4Address(address.packed[-4:]) if address in _NAT64 else address.ipv4_mapped or address


def _is_public(address: IPv4Address | IPv6Address) -> bool:
    if address.is_multicast or any(address in network for network in _NOT_PUBLIC):
        return False
    return address.is_global and (address.version == 4 or address in _GLOBAL_UNICAST)


def check_url(text: str, private_networks: Sequence[Network]) -> str:
    """Returns the URL as it will be called."""
    url = _parse(text.strip())
    host = url.raw_host or ""
    addresses = _addresses_without_lookup(host)
    if not addresses and not _HOST_NAME.fullmatch(host):
        raise _refusal("its host is neither a name nor an address")
    if addresses and not any(is_allowed(address, private_networks) for address in addresses):
        raise _refusal("this address is private; to allow it, set CUTCARD_WEBHOOK_PRIVATE_NETWORKS")
    return str(url.with_fragment(None))


def _parse(text: str) -> URL:
    try:
        url = URL(text)
        is_whole = url.scheme in ("http", "https") and url.host and url.port
    except (ValueError, IndexError):
        is_whole = False
    if not is_whole or not text.isprintable() or " " in text:
        raise _refusal("write it as https://host/path")
    if url.raw_user or url.raw_password:
        raise _refusal("it may not hold a user or a password; the signature shows who is calling")
    return url


def _addresses_without_lookup(host: str) -> list[str]:
    """The system's parser, since it also reads spellings such as 0x7f.1 and 2130706433."""
    if f".{host.rstrip('.')}".endswith(".localhost"):
        return ["127.0.0.1", "::1"]
    try:
        found = socket.getaddrinfo(host.rstrip("."), None, flags=socket.AI_NUMERICHOST)
    except (OSError, UnicodeError):
        return []
    return [str(address[0]) for *_, address in found]


def _refusal(fault: str) -> RefusedError:
    return RefusedError(Code.INVALID_REQUEST, f"url: {fault}.", "url")
