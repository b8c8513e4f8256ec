"""Fetches a beacon round from the drand relay that the operator named. There is no default relay.

The relay is not trusted: a reply counts only if it is quicknet's own signature for the round.
"""

import asyncio
import multiprocessing
from concurrent.futures import ProcessPoolExecutor

import httpx
from pydantic import BaseModel, Field, HttpUrl, ValidationError

from cutcard.base.errors import SetupError
from cutcard.base.logs import log
from cutcard.base.settings import EnvironmentSettings, read_settings
from cutcard_verify.draws import beacon

TIMEOUT_S = 10.0
_MOST_REPLY_BYTES = 4096


class BeaconSettings(EnvironmentSettings):
    beacon_url: HttpUrl | None = None


class _Reply(BaseModel):
    signature: str = Field(pattern=f"^[0-9a-f]{{{beacon.SIGNATURE_DIGITS}}}$")


class _RelayError(Exception):
    pass


def relay_url() -> str | None:
    """None where the beacon is off."""
    url = read_settings(BeaconSettings).beacon_url
    if url and not beacon.can_check_signatures():
        raise SetupError("CUTCARD_BEACON_URL is set, but py-ecc is not installed. Install cutcard[beacon].")
    return str(url).rstrip("/") if url else None


def require_relay() -> str:
    if (url := relay_url()) is None:
        raise SetupError("The beacon is off on this node. Set CUTCARD_BEACON_URL to a drand relay.")
    return url


async def fetch_signature(number: int) -> str | None:
    """The round's checked signature, or None, with the reason logged."""
    try:
        async with asyncio.timeout(TIMEOUT_S):
            content = await _download(f"{require_relay()}/{beacon.CHAIN}/public/{number}")
        signature = _Reply.model_validate_json(content).signature
        if await _is_genuine(number, signature):
            return signature
        reason = "The relay's signature is not this round's."
    except (SetupError, _RelayError) as error:
        reason = str(error)
    except ValidationError:
        reason = "The relay's reply is not a round."
    except (httpx.HTTPError, TimeoutError) as error:
        reason = f"No answer from the relay ({type(error).__name__})."
    log.warning("beacon.waiting", round=number, reason=reason)
    return None


async def _download(url: str) -> bytes:
    # Making a client reads the certificate store, which takes long enough to delay bets.
    client = await asyncio.to_thread(httpx.AsyncClient, headers={"Accept-Encoding": "identity"})
    async with client, client.stream("GET", url, timeout=TIMEOUT_S) as reply:
        if reply.status_code != httpx.codes.OK:
            raise _RelayError(f"The relay answered {reply.status_code}.")
        content = b""
        async for chunk in reply.aiter_raw():
            content += chunk
            if len(content) > _MOST_REPLY_BYTES:
                raise _RelayError("The relay's reply is too long.")
        return content


async def _is_genuine(number: int, signature: str) -> bool:
    # The check is slow and pure Python. In a thread it would hold the GIL and slow every request.
    pool = ProcessPoolExecutor(1, multiprocessing.get_context("spawn"))
    try:
        return await asyncio.wrap_future(
            pool.submit(beacon.is_round_signature, beacon.PUBLIC_KEY, number, signature)
        )
    finally:
        pool.shutdown(wait=False)
