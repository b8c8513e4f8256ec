"""Delivers one webhook's events, a batch at a time: a few reads, the requests, then one transaction.

No request is made inside a transaction. Where a receiver is down or overloaded, the batch ends early and the
receiver rests. So it costs the node a few dozen requests a second, however large its backlog.
"""

import asyncio
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from http import HTTPStatus
from typing import Final

from standardwebhooks.webhooks import Webhook
from yarl import URL

from cutcard.base.logs import log
from cutcard.events.webhooks.attempts import log_attempts
from cutcard.events.webhooks.events import WEBHOOK_DISABLED
from cutcard.events.webhooks.outbox import (
    BATCH,
    RETRY_DELAYS_S,
    Attempt,
    Delivery,
    due_deliveries,
    settle_attempts,
)
from cutcard.events.webhooks.sender import CONNECTIONS, Sender
from cutcard.events.webhooks.signing import open_secrets
from cutcard.house.house import House
from cutcard.store.base import Reader, Row, Transaction

REST_MS = 1000
# No request starts later than this into a batch, so that an operator's change soon takes hold.
_BATCH_S = 1.0
_FAILURES_BEFORE_REST = CONNECTIONS
_GIVE_UP_AFTER_MS = sum(RETRY_DELAYS_S) * 1000
_OVERLOADED = {HTTPStatus.TOO_MANY_REQUESTS, HTTPStatus.BAD_GATEWAY, HTTPStatus.GATEWAY_TIMEOUT}


@dataclass
class _Batch:
    attempts: list[Attempt] = field(default_factory=list)
    failures_in_a_row: int = 0
    rest_ms: int = 0
    is_gone: bool = False

    def note(self, attempt: Attempt) -> None:
        self.attempts.append(attempt)
        outcome = attempt.outcome
        if outcome.succeeded:
            self.failures_in_a_row = 0
            return
        self.failures_in_a_row += 1
        self.is_gone |= outcome.status == HTTPStatus.GONE
        is_down = self.is_gone or self.failures_in_a_row >= _FAILURES_BEFORE_REST
        if is_down or outcome.status in _OVERLOADED or outcome.retry_after_ms:
            self.rest_ms = max(self.rest_ms, REST_MS, outcome.retry_after_ms)


@dataclass
class Courier:
    house: House
    sender: Sender
    webhook_id: str
    lease_holder: str

    async def deliver(self) -> bool:
        """One batch. True where more is due at once."""
        webhook, now = await self._leased_webhook(self.house.store), self.house.clock()
        if not webhook or webhook["disabled"] or not webhook["rests_until"] <= now < webhook["lease_until"]:
            return False
        deliveries = await due_deliveries(self.house.store, webhook, now)
        if not deliveries:
            return False
        batch = await self._send_all(webhook, deliveries)
        await self._record(webhook, batch)
        return not batch.rest_ms and (len(deliveries) >= BATCH or len(batch.attempts) < len(deliveries))

    async def _leased_webhook(self, reader: Reader) -> Row | None:
        select = "SELECT * FROM webhooks WHERE id = ? AND lease_holder = ?"
        return await reader.row(select, self.webhook_id, self.lease_holder)

    async def _send_all(self, webhook: Row, deliveries: Sequence[Delivery]) -> _Batch:
        batch, waiting, url = _Batch(), iter(deliveries), URL(webhook["url"], encoded=True)
        signers = [Webhook(secret.text) for secret in open_secrets(self.house, webhook)]
        async with asyncio.TaskGroup() as lanes:
            for _ in deliveries[:CONNECTIONS]:
                lanes.create_task(self._send_in_turn(url, signers, waiting, batch))
        return batch

    async def _send_in_turn(
        self, url: URL, signers: Sequence[Webhook], waiting: Iterator[Delivery], batch: _Batch
    ) -> None:
        """Tries every delivery that it takes from `waiting`, so the webhook's position can skip none."""
        deadline = time.monotonic() + _BATCH_S
        for delivery in waiting:
            now, started = self.house.clock(), time.monotonic()
            outcome = await self.sender.send(url, signers, delivery.event)
            ended = time.monotonic()
            batch.note(Attempt(delivery, outcome, now, int((ended - started) * 1000)))
            if batch.rest_ms or ended > deadline:
                return

    async def _record(self, began_with: Row, batch: _Batch) -> None:
        async with self.house.transaction(self.webhook_id) as transaction:
            # Without the lease, its new holder sends the batch again.
            if webhook := await self._leased_webhook(transaction):
                await settle_attempts(transaction, began_with, batch.attempts)
                await log_attempts(transaction, webhook, batch.attempts)
                if webhook["url"] == began_with["url"]:
                    _judge_receiver(transaction, webhook, batch, self.house.clock())


def _judge_receiver(transaction: Transaction, webhook: Row, batch: _Batch, now: int) -> None:
    is_alive = any(attempt.outcome.succeeded for attempt in batch.attempts)
    failing_since = None if is_alive else webhook["failing_since"] or now
    if (failing_since, batch.rest_ms) != (webhook["failing_since"], 0):
        update = "UPDATE webhooks SET failing_since = ?, rests_until = ? WHERE id = ?"
        transaction.write(update, failing_since, now + batch.rest_ms if batch.rest_ms else 0, webhook["id"])
    is_dead = failing_since is not None and now - failing_since >= _GIVE_UP_AFTER_MS
    if (batch.is_gone or is_dead) and not webhook["disabled"]:
        reason: Final = "gone" if batch.is_gone else "failing"
        transaction.write("UPDATE webhooks SET disabled = ? WHERE id = ?", reason, webhook["id"])
        WEBHOOK_DISABLED.record(transaction, now, {"webhook": webhook["id"], "reason": reason})
        log.warning("webhook.disabled", webhook=webhook["id"], reason=reason)
