"""One player's stream, as server-sent events."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import suppress

import orjson

from cutcard.base.errors import UnavailableError
from cutcard.events.live.hub import Inbox
from cutcard.ledger.balances import balances_of
from cutcard.ledger.statements import last_entry_number
from cutcard.store.base import Reader
from cutcard_verify.protocol.encoding import Json

CHECK_S = 5.0
_RESYNC = b"event: resync\ndata: {}\n\n"
_KEEP_ALIVE = b": alive\n\n"


async def messages(
    store: Reader, inbox: Inbox, is_allowed: Callable[[], Awaitable[bool]]
) -> AsyncIterator[bytes]:
    """Ends where the key no longer holds, or the store cannot say that it does."""
    with suppress(UnavailableError):
        sent_up_to = await last_entry_number(store, inbox.player)
        yield _RESYNC
        while await _wait(inbox) and await is_allowed():
            last_entry = await last_entry_number(store, inbox.player)
            events, has_missed = inbox.take()
            # Without Redis, the ledger is how a stream learns of what other nodes did.
            has_missed |= not events and last_entry != sent_up_to
            sent_up_to = last_entry
            updates = await _updates(store, inbox.player, events) if events else b""
            yield updates + (_RESYNC if has_missed else b"") or _KEEP_ALIVE


async def _wait(inbox: Inbox) -> bool:
    with suppress(TimeoutError):
        async with asyncio.timeout(CHECK_S):
            await inbox.has_news.wait()
    return not inbox.is_ended


async def _updates(store: Reader, player: str, events: list[Json]) -> bytes:
    """Balances are read now, so that events which arrive out of order never bring an older one."""
    balances = await balances_of(store, player)

    def update(event: Json) -> bytes:
        currency = event["data"].get("currency")
        balance = balances[currency].view() if currency else None
        return b"event: update\ndata: %s\n\n" % orjson.dumps({"event": event, "balance": balance})

    return b"".join(map(update, events))
