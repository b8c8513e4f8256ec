"""Sends events again, under the ids that they had. Each replay ends any rest that the receiver was given.

An index of events by id or by time would slow every bet. Without one, a search is long, and uses a snapshot.
"""

from cutcard.base.errors import Code, RefusedError
from cutcard.events.feed import place_committed_events
from cutcard.events.webhooks.outbox import SCHEDULE_ROW
from cutcard.events.webhooks.webhooks import find_webhook
from cutcard.house.house import House
from cutcard.store.base import Argument, Transaction

_REVIVED_AT_ONCE = 2000


async def replay_event(house: House, webhook_id: str, event_id: str) -> None:
    position = await _first_position(house, "id = ?", event_id)
    if position is None:
        raise RefusedError(Code.INVALID_REQUEST, "event: no event has this id.", "event")
    async with house.transaction(webhook_id) as transaction:
        await _end_rest(transaction, webhook_id)
        transaction.write(SCHEDULE_ROW, webhook_id, position, 0, house.clock())


async def replay_since(house: House, webhook_id: str, start: int) -> None:
    """From the first event of that time or later, even one from before the webhook was made."""
    position = await _first_position(house, "time >= ?", start)
    async with house.transaction(webhook_id) as transaction:
        await _end_rest(transaction, webhook_id)
        if position is not None:
            rewind = "UPDATE webhooks SET position = ? WHERE id = ? AND position >= ?"
            transaction.write(rewind, position - 1, webhook_id, position)


async def replay_failed(house: House, webhook_id: str) -> None:
    """Starts the schedule again for all that is in the outbox, abandoned or not."""
    revive_some = (
        "UPDATE webhook_outbox SET attempts = 0, due = ? WHERE webhook = ? AND position IN ("
        "  SELECT position FROM webhook_outbox WHERE webhook = ? AND position > ?"
        f"  ORDER BY position LIMIT {_REVIVED_AT_ONCE}"
        ") RETURNING position"
    )
    after: int | None = 0
    while after is not None:
        async with house.transaction(webhook_id) as transaction:
            await _end_rest(transaction, webhook_id)
            revived = await transaction.rows(revive_some, house.clock(), webhook_id, webhook_id, after)
        after = max((row[0] for row in revived), default=None)


async def _first_position(house: House, condition: str, argument: Argument) -> int | None:
    await place_committed_events(house.store)
    async with house.store.snapshot() as snapshot:
        select = f"SELECT MIN(position) FROM events WHERE {condition}"
        position: int | None = await snapshot.value(select, argument)
    return position


async def _end_rest(transaction: Transaction, webhook_id: str) -> None:
    await find_webhook(transaction, webhook_id)
    transaction.write("UPDATE webhooks SET rests_until = 0 WHERE id = ?", webhook_id)
