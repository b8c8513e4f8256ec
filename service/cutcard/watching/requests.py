"""Counts requests in memory, and adds them to the store now and then, so that they sum over processes."""

from bisect import bisect_left
from collections import defaultdict

from cutcard.house.state import read_state
from cutcard.store.base import Store

UNBOUNDED_MS = 2**31
BUCKETS_MS = (5, 10, 25, 50, 100, 250, 500, 1000, 2500, 10_000, UNBOUNDED_MS)
# Labels come from a closed set, so that no caller can make the counts grow.
_METHODS = frozenset(("GET", "HEAD", "POST", "PUT", "PATCH", "DELETE", "OPTIONS"))

_unsaved: defaultdict[tuple[str, str, int, int], list[int]] = defaultdict(lambda: [0, 0])


def count_request(method: str, route: str | None, status: int, elapsed_ms: float) -> None:
    bucket = BUCKETS_MS[bisect_left(BUCKETS_MS, elapsed_ms, hi=len(BUCKETS_MS) - 1)]
    counts = _unsaved[method if method in _METHODS else "other", route or "other", status, bucket]
    counts[0] += 1
    counts[1] += int(elapsed_ms * 1000)


async def save_requests(store: Store) -> None:
    """Counts outlive an outage, whose errors are the ones that an operator most wants to see."""
    taken = dict(_unsaved)
    _unsaved.clear()
    if not taken:
        return
    try:
        async with store.transaction("request-counts") as transaction:
            await read_state(transaction)
            await transaction.write_many(
                "INSERT INTO request_counts (method, route, status, within_ms, requests, microseconds) "
                "VALUES (?, ?, ?, ?, ?, ?) ON CONFLICT (method, route, status, within_ms) DO UPDATE SET "
                "requests = request_counts.requests + excluded.requests, "
                "microseconds = request_counts.microseconds + excluded.microseconds",
                [(*labels, *counts) for labels, counts in taken.items()],
            )
    except Exception:
        for labels, (requests, microseconds) in taken.items():
            _unsaved[labels][0] += requests
            _unsaved[labels][1] += microseconds
        raise
