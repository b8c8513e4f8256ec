"""Long polling. A waiter holds no connection: it sleeps until this node commits an event that it wants,
and looks again now and then for what other nodes have committed.
"""

import asyncio
from collections import defaultdict
from collections.abc import Awaitable, Callable, Collection, Iterator
from contextlib import contextmanager, suppress
from typing import Any
from weakref import WeakKeyDictionary

from cutcard.base.errors import Code, RefusedError
from cutcard.events.feed import FeedEvent, events_after
from cutcard.events.record import Event
from cutcard.store.base import Store

MOST_WAIT_S = 30
MOST_WAITERS = 64
LOOK_AGAIN_S = 0.5
_ANY_TYPE = "*"


class _Waiters:
    def __init__(self) -> None:
        self.count = 0
        # However many wake at once, they leave the store's connections to the bets.
        self.turn_to_read = asyncio.Lock()
        # By type, so that a bet pays nothing for those who wait for something else.
        self._asleep: defaultdict[str, set[asyncio.Event]] = defaultdict(set)

    def wake(self, announcements: list[Any]) -> None:
        if self.count:
            for name in (_ANY_TYPE, *(event.type for event in announcements if isinstance(event, Event))):
                for alarm in self._asleep.get(name, ()):
                    alarm.set()

    @contextmanager
    def join(self, types: Collection[str]) -> Iterator[asyncio.Event]:
        if self.count >= MOST_WAITERS:
            detail = f"{MOST_WAITERS} requests are already waiting for events on this node."
            raise RefusedError(Code.RATE_LIMITED, detail, "wait", retry_after_s=1)
        alarm = asyncio.Event()
        groups = [self._asleep[name] for name in types or [_ANY_TYPE]]
        self.count += 1
        for group in groups:
            group.add(alarm)
        try:
            yield alarm
        finally:
            self.count -= 1
            for group in groups:
                group.discard(alarm)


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
    loop = asyncio.get_running_loop()
    deadline = loop.time() + wait_s
    waiters = waiters_of(store)
    with waiters.join(types) as alarm:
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
