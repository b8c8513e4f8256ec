"""What a webhook is owed: the feed past its `position`, and its rows in `webhook_outbox`.

The position moves past an event only once the event is delivered, or has a row for its retry. So a crash
can repeat a delivery, but never lose one.
"""

import random
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import zip_longest

from cutcard.events.feed import EVENT_COLUMNS, FeedEvent, events_after
from cutcard.events.webhooks.sender import Outcome
from cutcard.store.base import Reader, Row, Store, Transaction

BATCH = 500
# The schedule that the Standard Webhooks specification gives, after the first attempt.
RETRY_DELAYS_S = (5, 5 * 60, 30 * 60, *(hours * 3600 for hours in (2, 5, 10, 14, 20, 24)))
_JITTER = 0.1
SCHEDULE_ROW = (
    "INSERT INTO webhook_outbox (webhook, position, attempts, due) VALUES (?, ?, ?, ?) "
    "ON CONFLICT (webhook, position) DO UPDATE SET attempts = excluded.attempts, due = excluded.due"
)


@dataclass(slots=True)
class Delivery:
    event: FeedEvent
    attempt: int
    is_from_feed: bool


@dataclass(slots=True)
class Attempt:
    delivery: Delivery
    outcome: Outcome
    time: int
    duration_ms: int

    def next_due(self) -> int | None:
        if self.delivery.attempt > len(RETRY_DELAYS_S):
            return None
        delay_ms = int(RETRY_DELAYS_S[self.delivery.attempt - 1] * 1000 * random.uniform(1, 1 + _JITTER))
        return self.time + self.duration_ms + max(delay_ms, self.outcome.retry_after_ms)


async def due_deliveries(store: Store, webhook: Row, now: int) -> list[Delivery]:
    """Alternates retries with new events, so that neither starves. New ones keep the feed's order."""
    select = (
        f"SELECT {EVENT_COLUMNS}, owed.attempts FROM ("
        "  SELECT position, attempts, due FROM webhook_outbox WHERE webhook = ? AND due <= ?"
        f"  ORDER BY due, position LIMIT {BATCH}"
        ") AS owed JOIN events ON events.position = owed.position ORDER BY owed.due, owed.position"
    )
    rows = await store.rows(select, webhook["id"], now)
    again = [Delivery(FeedEvent.from_row(row), row["attempts"] + 1, False) for row in rows]
    events = await events_after(store, webhook["position"], BATCH, webhook["types"].split())
    new = [Delivery(event, 1, True) for event in events]
    return [delivery for pair in zip_longest(new, again) for delivery in pair if delivery]


async def settle_attempts(transaction: Transaction, webhook: Row, attempts: Sequence[Attempt]) -> None:
    """`webhook` is the row that the batch began with. Its new events must have been tried with no gap."""
    delivered = [attempt.delivery for attempt in attempts if attempt.outcome.succeeded]
    if cleared := [(webhook["id"], done.event.position) for done in delivered if not done.is_from_feed]:
        await transaction.write_many("DELETE FROM webhook_outbox WHERE webhook = ? AND position = ?", cleared)
    if retries := [
        (webhook["id"], attempt.delivery.event.position, attempt.delivery.attempt, attempt.next_due())
        for attempt in attempts
        if not attempt.outcome.succeeded
    ]:
        await transaction.write_many(SCHEDULE_ROW, retries)
    if passed := [attempt.delivery.event.position for attempt in attempts if attempt.delivery.is_from_feed]:
        # Not where a replay has moved the position meanwhile.
        move = "UPDATE webhooks SET position = ? WHERE id = ? AND position = ?"
        transaction.write(move, max(passed), webhook["id"], webhook["position"])


async def count_owed(reader: Reader, webhook: Row) -> tuple[int, int]:
    """How many deliveries are still to be made, and how many have run out of retries. May be a long read."""
    types = webhook["types"].split()
    wanted = f" AND type IN ({', '.join('?' * len(types))})" if types else ""
    select = (
        f"SELECT (SELECT COUNT(*) FROM events WHERE position > ?{wanted})"
        f" + (SELECT COUNT(*) FROM events WHERE position IS NULL{wanted})"
        " + COUNT(due), COUNT(*) - COUNT(due) FROM webhook_outbox WHERE webhook = ?"
    )
    (counts,) = await reader.rows(select, webhook["position"], *types, *types, webhook["id"])
    return counts[0], counts[1]
