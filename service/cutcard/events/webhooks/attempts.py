"""The log of attempts: for each webhook, its latest successes and its latest failures."""

from collections.abc import Sequence
from typing import Annotated, Literal

from cutcard.base.fields import TimeText, TypedDict, about
from cutcard.events.webhooks.outbox import Attempt
from cutcard.store.base import Row, Store, Transaction
from cutcard.store.paging import Page, matching, newest_first
from cutcard_verify.protocol.encoding import format_time

KEPT_OF_EACH_OUTCOME = 10_000
_FORGET = "DELETE FROM webhook_attempts WHERE webhook = ? AND succeeded = ? AND ordinal > ? AND ordinal <= ?"


class WebhookAttempt(TypedDict):
    event: str
    type: str
    attempt: Annotated[int, about("From 1, and from 1 again after a replay.")]
    succeeded: bool
    status: int | None
    error: Literal["timeout", "dns", "private-address", "connection", "tls", "bad-reply"] | None
    duration_ms: int
    time: TimeText


class WebhookAttempts(TypedDict):
    attempts: list[WebhookAttempt]
    next: str | None


async def log_attempts(transaction: Transaction, webhook: Row, attempts: Sequence[Attempt]) -> None:
    """`webhook` must have been read in this transaction, since its counts number the attempts."""
    before = (webhook["failures"], webhook["successes"])
    counts, rows = list(before), []
    for attempt in attempts:
        outcome, event, succeeded = attempt.outcome, attempt.delivery.event, int(attempt.outcome.succeeded)
        counts[succeeded] += 1
        place = (webhook["id"], succeeded, counts[succeeded], sum(counts))
        result = (outcome.status, outcome.error, attempt.duration_ms, attempt.time)
        rows.append((*place, event.id, event.type, attempt.delivery.attempt, *result))
    await transaction.write_many(
        "INSERT INTO webhook_attempts "
        "(webhook, succeeded, ordinal, seq, event, type, attempt, status, error, duration, time) "
        "VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
        rows,
    )
    transaction.write("UPDATE webhooks SET failures = ?, successes = ? WHERE id = ?", *counts, webhook["id"])
    for succeeded, (old, new) in enumerate(zip(before, counts, strict=True)):
        if new > max(old, KEPT_OF_EACH_OUTCOME):
            after, up_to = old - KEPT_OF_EACH_OUTCOME, new - KEPT_OF_EACH_OUTCOME
            transaction.write(_FORGET, webhook["id"], succeeded, after, up_to)


async def attempts_page(
    store: Store, webhook_id: str, succeeded: bool | None, event: str | None, page: Page
) -> WebhookAttempts:
    """The log is bounded and seldom read, so it is sorted here rather than indexed on every delivery."""
    flag = None if succeeded is None else int(succeeded)
    select, arguments = matching("webhook_attempts", webhook=webhook_id, succeeded=flag, event=event)
    async with store.snapshot() as snapshot:
        rows, following = await newest_first(snapshot, select, *arguments, page=page)
    return {"attempts": [_view(row) for row in rows], "next": following}


def _view(row: Row) -> WebhookAttempt:
    return {
        "event": row["event"],
        "type": row["type"],
        "attempt": row["attempt"],
        "status": row["status"],
        "error": row["error"],
        "succeeded": bool(row["succeeded"]),
        "duration_ms": row["duration"],
        "time": format_time(row["time"]),
    }
