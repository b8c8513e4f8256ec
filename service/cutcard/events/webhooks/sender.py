"""Makes one signed request to a receiver, bounded in time, in size and in where it may connect.

Each receiver has a sender of its own, so that none can use up another's connections or lookups.
"""

import asyncio
import socket
from collections.abc import AsyncIterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from functools import partial

import aiohttp
import orjson
from aiohttp.abc import AbstractResolver, ResolveResult
from standardwebhooks.webhooks import Webhook
from yarl import URL

from cutcard.events.record import Event
from cutcard.events.webhooks.addresses import Network, is_allowed
from cutcard.events.webhooks.settings import HookSettings

CONNECTIONS = 16
_MOST_REPLY_BYTES = 64 * 1024
_REPLY_BODY_S = 1.0
_MOST_RETRY_AFTER_S = 3600
# Under the 5 s at which many servers drop an idle connection, so that a request does not race the drop.
_KEEP_ALIVE_S = 4.0


@dataclass(slots=True)
class Outcome:
    status: int | None = None
    error: str | None = None
    """Our own word for why there was no reply. Nothing that a receiver wrote is kept."""
    retry_after_ms: int = 0

    @property
    def succeeded(self) -> bool:
        return self.status is not None and 200 <= self.status < 300


class _PrivateAddressError(OSError):
    pass


class Sender:
    def __init__(self, session: aiohttp.ClientSession) -> None:
        self._session = session

    async def send(self, url: URL, signers: Sequence[Webhook], event: Event) -> Outcome:
        members = event.view()
        members["timestamp"] = members["time"]
        body = orjson.dumps(members)
        headers = _signed_headers(signers, event.id, body)
        try:
            async with self._session.post(url, data=body, headers=headers, allow_redirects=False) as reply:
                if not reply.content.is_eof():
                    await _drain(reply)
                return Outcome(reply.status, None, _retry_after_ms(reply) if reply.status >= 300 else 0)
        except (aiohttp.ClientError, OSError, ValueError) as error:
            return Outcome(error=_name_of(error))


@asynccontextmanager
async def open_sender(settings: HookSettings) -> AsyncIterator[Sender]:
    resolver = _OwnThreadResolver()
    connector = aiohttp.TCPConnector(
        limit=CONNECTIONS,
        keepalive_timeout=_KEEP_ALIVE_S,
        resolver=resolver,
        socket_factory=partial(_guarded_socket, settings.webhook_private_networks),
    )
    try:
        async with aiohttp.ClientSession(
            connector=connector,
            timeout=aiohttp.ClientTimeout(total=settings.webhook_timeout_s),
            cookie_jar=aiohttp.DummyCookieJar(),
            auto_decompress=False,
            trust_env=False,
        ) as session:
            yield Sender(session)
    finally:
        await resolver.close()


def _signed_headers(signers: Sequence[Webhook], event_id: str, body: bytes) -> dict[str, str]:
    now = datetime.now(UTC)  # The receiver holds it to its own wall clock.
    text = body.decode()
    return {
        "Content-Type": "application/json",
        "User-Agent": "Cutcard",
        "webhook-id": event_id,
        "webhook-timestamp": str(int(now.timestamp())),
        "webhook-signature": " ".join([signer.sign(event_id, now, text) for signer in signers]),
    }


def _guarded_socket(private_networks: Sequence[Network], target: aiohttp.AddrInfoType) -> socket.socket:
    """Called with the very address that is then connected to, so a name has no time to change."""
    family, kind, protocol, _, address = target
    if not is_allowed(str(address[0]), private_networks):
        raise _PrivateAddressError
    return socket.socket(family, kind, protocol)


async def _drain(reply: aiohttp.ClientResponse) -> None:
    """The status has decided. A short body is read only so that its connection can be used again."""
    with suppress(asyncio.IncompleteReadError, aiohttp.ClientError, OSError):
        async with asyncio.timeout(_REPLY_BODY_S):
            await reply.content.readexactly(_MOST_REPLY_BYTES)


def _retry_after_ms(reply: aiohttp.ClientResponse) -> int:
    text = reply.headers.get("Retry-After", "")
    try:
        seconds = (
            int(text) if text.isdigit() else (parsedate_to_datetime(text) - datetime.now(UTC)).total_seconds()
        )
    except (ValueError, TypeError, OverflowError):
        return 0
    return int(max(0, min(seconds, _MOST_RETRY_AFTER_S)) * 1000)


def _name_of(error: Exception) -> str:
    if isinstance(error, TimeoutError):
        return "timeout"
    if isinstance(error, aiohttp.ClientSSLError):
        return "tls"
    if isinstance(error, aiohttp.ClientConnectorDNSError):
        return "dns"
    if isinstance(error, aiohttp.ClientConnectorError):
        return "private-address" if isinstance(error.os_error, _PrivateAddressError) else "connection"
    return "bad-reply" if isinstance(error, aiohttp.ClientResponseError) else "connection"


class _OwnThreadResolver(AbstractResolver):
    """A lookup that hangs in the loop's shared threads could hold up the store, or another receiver."""

    def __init__(self) -> None:
        self._thread = ThreadPoolExecutor(1, "webhook-lookup")

    async def resolve(
        self, host: str, port: int = 0, family: socket.AddressFamily = socket.AF_INET
    ) -> list[ResolveResult]:
        found = await asyncio.wrap_future(
            self._thread.submit(socket.getaddrinfo, host, port, family, socket.SOCK_STREAM)
        )
        return [
            ResolveResult(
                hostname=host,
                host=str(address[0]),
                port=port,
                family=its_family,
                proto=protocol,
                flags=socket.AI_NUMERICHOST | socket.AI_NUMERICSERV,
            )
            for its_family, _, protocol, _, address in found
        ]

    async def close(self) -> None:
        self._thread.shutdown(wait=False, cancel_futures=True)
