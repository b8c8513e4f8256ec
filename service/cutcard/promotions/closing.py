"""Closes a period once every round that settled in it is counted.

A round reads the clock inside its transaction. Once every node's clock has passed the period's end, only the
rounds in flight can still belong to it. An exclusive transaction waits for those, and then the feed has all.
"""

import asyncio
from collections.abc import Awaitable, Callable

from cutcard.base.clock import SECOND_MS
from cutcard.base.logs import log
from cutcard.events.feed import last_position, place_events
from cutcard.house.house import House
from cutcard.house.state import read_state
from cutcard.promotions.counting import count_batch, must_reread
from cutcard.promotions.events import PERIOD_WAITING, WaitingData
from cutcard.promotions.periods import Period, PeriodState, finish_period
from cutcard.promotions.progress import COUNTING_LOCK, counted_position
from cutcard.store.base import Reader, Transaction

CLOCK_SKEW_MS = 5 * SECOND_MS
_UNREPORTED_DELAYS = "state = 'open' AND waiting > 0 AND ends <= ? AND delayed IS NULL"
Conclude = Callable[[Transaction, Period, int], Awaitable[None]]


async def close_period(house: House, period_id: str, conclude: Conclude | None = None) -> bool:
    """Returns False, and leaves the period as it is, if it is not open or cannot close yet.

    `conclude(transaction, period, now)` runs once, in the closing transaction, on the final totals.
    """
    if not await _closable(house.store, period_id, house.clock()):
        return False
    await count_all_so_far(house)
    async with house.transaction(COUNTING_LOCK) as transaction:
        now = house.clock()
        period = await _closable(transaction, period_id, now)
        if period is None or await must_reread(transaction):
            return False
        finish_period(transaction, period.id, PeriodState.CLOSED, now)
        if conclude:
            await conclude(transaction, period, now)
    return True


async def report_delayed_periods(house: House) -> None:
    """Records and logs, once for each, the periods that are over and cannot close for want of a rate."""
    if not await house.store.row(f"SELECT 1 FROM periods WHERE {_UNREPORTED_DELAYS}", house.clock()):
        return
    async with house.transaction(COUNTING_LOCK) as transaction:
        if await must_reread(transaction):
            return
        now, delays = house.clock(), []
        mark = f"UPDATE periods SET delayed = ? WHERE {_UNREPORTED_DELAYS} RETURNING *"
        unrated = "SELECT currency FROM rate_backlogs WHERE rounds > 0 AND since < ? ORDER BY currency"
        for period in map(Period.from_row, await transaction.rows(mark, now, now)):
            currencies = [row["currency"] for row in await transaction.rows(unrated, period.end)]
            delay = WaitingData(
                kind=period.kind, period=period.id, waiting_rounds=period.waiting, currencies=currencies
            )
            PERIOD_WAITING.record(transaction, now, delay)
            delays.append(delay)
    for delay in delays:
        log.warning("period.waiting_for_rate", **delay)


async def count_all_so_far(house: House) -> None:
    """Counts every round whose transaction began before the call. It does not wait for later ones."""
    store = house.store
    async with store.transaction(exclusive=True) as barrier:
        newest = await barrier.value("SELECT MAX(seq) FROM events") or 0
    while await store.row("SELECT 1 FROM events WHERE position IS NULL AND seq <= ? LIMIT 1", newest):
        await place_events(store)
    target = await last_position(store)
    while await counted_position(store) < target or await must_reread(store):
        await count_batch(house)
        await asyncio.sleep(0)


async def _closable(reader: Reader, period_id: str, now: int) -> Period | None:
    select = (
        "SELECT * FROM periods WHERE id = ? AND state = 'open' "
        "AND waiting = 0 AND ends <= ? AND held_until <= ?"
    )
    row = await reader.row(select, period_id, now - CLOCK_SKEW_MS, now)
    # After a restore the store may lack exclusions, which decide who wins.
    return Period.from_row(row) if row and not (await read_state(reader)).frozen else None
