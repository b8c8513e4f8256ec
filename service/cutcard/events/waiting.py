"""Long polling. A waiter holds no connection: it sleeps until this node commits an event that it wants,
and looks again now and then for what other nodes have committed.
"""

import asyncio
from collections.abc import Awaitable, Callable, Collection
from contextlib import suppress
from typing import Any
from weakref import WeakKeyDictionary

from cutcard.base.errors import Code, RefusedError
from cutcard.events.feed import FeedEvent, events_after
from cutcard.events.record import Event
from cutcard.store.base import Store

MOST_WAIT_S = 30
MOST_WAITERS = 64
LOOK_AGAIN_S = 0.5


class _Waiters:
    def __init__(self) -> None:
        self.wanted: dict[asyncio.Event, Collection[str]] = {}
        """Each waiter's alarm, and the types that set it off. With no types, any event does."""
        # One reads at a time, so that many who wake at once leave the store's connections to the bets.
        self.turn_to_read = asyncio.Lock()

    def wake(self, announcements: list[Any]) -> None:
        committed = {event.type for event in announcements if isinstance(event, Event)}
        for alarm, types in self.wanted.items():
            if not types or not committed.isdisjoint(types):
                alarm.set()


_waiters: WeakKeyDictionary[Store, _Waiters] = WeakKeyDictionary()


def waiters_of(store: Store) -> _Waiters:
    if store not in _waiters:
        _waiters[store] = _Waiters()
        store.listeners.append(_waiters[store].wake)
    return _waiters[store]


async def wait_for_events(
    store: Store,
    position: int,
    limit: int,
    types: Collection[str],
    wait_s: float,
    is_abandoned: Callable[[], Awaitable[bool]],
) -> list[FeedEvent]:
    """As `events_after`, but an empty list comes only after `wait_s`, or once nobody is there to read it."""
    if (events := await events_after(store, position, limit, types)) or not wait_s:
        return events
    loop, waiters, alarm = asyncio.get_running_loop(), waiters_of(store), asyncio.Event()
    if len(waiters.wanted) >= MOST_WAITERS:
        detail = f"{MOST_WAITERS} requests are already waiting for events on this node."
        raise RefusedError(Code.RATE_LIMITED, detail, "wait", retry_after_s=1)
    deadline = loop.time() + wait_s
    waiters.wanted[alarm] = types
    try:
        while True:
            # Cleared before the read, so that a commit during the read still wakes us.
            alarm.clear()
            async with waiters.turn_to_read:
                events = await events_after(store, position, limit, types)
            if events or loop.time() >= deadline or await is_abandoned():
                return events
            with suppress(TimeoutError):
                async with asyncio.timeout_at(min(deadline, loop.time() + LOOK_AGAIN_S)):
                    await alarm.wait()
    finally:
        del waiters.wanted[alarm]
