"""Closes a period once every round that settled in it is counted.

A round reads the clock inside its transaction. So once every node's clock has passed the period's end, an
exclusive transaction waits out the last round that could belong to it, and the feed then holds them all.
"""

import asyncio
from collections.abc import Awaitable, Callable

from cutcard.clock import SECOND_MS
from cutcard.events.feed import last_position, place_events
from cutcard.house.house import House
from cutcard.house.state import read_state
from cutcard.promotions.counting import count_batch, rated_backlogs
from cutcard.promotions.periods import Period, PeriodState, find_period, finish_period
from cutcard.promotions.progress import COUNTING_LOCK, counted_position
from cutcard.store.base import Reader, Transaction

CLOCK_SKEW_MS = 5 * SECOND_MS
Conclude = Callable[[Transaction, Period, int], Awaitable[None]]


async def close_period(house: House, period_id: str, conclude: Conclude) -> bool:
    """False, having changed nothing of the period, where it is not open or cannot close yet.

    `conclude(transaction, period, now)` runs once, in the closing transaction, on the final totals.
    """
    if not await _closable(house.store, period_id, house.clock()):
        return False
    await count_all_so_far(house)
    async with house.transaction(COUNTING_LOCK) as transaction:
        now = house.clock()
        period = await _closable(transaction, period_id, now)
        if period is None or await rated_backlogs(transaction):
            return False
        finish_period(transaction, period.id, PeriodState.CLOSED, now)
        await conclude(transaction, period, now)
    return True


async def count_all_so_far(house: House) -> None:
    """Counts every round that had begun its transaction before the call, however many follow."""
    store = house.store
    async with store.transaction(exclusive=True) as barrier:
        newest = await barrier.value("SELECT MAX(seq) FROM events") or 0
    while await store.row("SELECT 1 FROM events WHERE position IS NULL AND seq <= ? LIMIT 1", newest):
        await place_events(store)
    target = await last_position(store)
    while await counted_position(store) < target or await rated_backlogs(store):
        await count_batch(house)
        await asyncio.sleep(0)


async def _closable(reader: Reader, period_id: str, now: int) -> Period | None:
    period = await find_period(reader, period_id)
    if period is None or period.state is not PeriodState.OPEN or now < period.end + CLOCK_SKEW_MS:
        return None
    # After a restore the store may lack exclusions, which decide who wins.
    return None if period.waiting or (await read_state(reader)).frozen else period
