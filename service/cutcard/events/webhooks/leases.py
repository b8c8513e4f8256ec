"""One worker at a time sends to each receiver. A killed worker's leases run out, and others take them.

Only thrift rests on the clocks: two holders at once would repeat deliveries, and lose none.
"""

from cutcard.base.errors import SetupError
from cutcard.base.logs import log
from cutcard.events.webhooks.signing import open_secrets
from cutcard.events.webhooks.webhooks import store_secrets
from cutcard.house.house import House
from cutcard.house.state import read_state
from cutcard.store.base import Row, Transaction

LEASE_MS = 10_000
_RENEW_WITH_MS_LEFT = 7_000


async def hold_leases(house: House, holder: str) -> set[str]:
    """Takes what is free and renews what is held. Returns the webhooks that `holder` is to send to."""
    deck_key = (await read_state(house.store)).deck_key
    held = set()
    for webhook in await house.store.rows(
        "SELECT id, deck_key, disabled, lease_holder, lease_until FROM webhooks"
    ):
        try:
            if webhook["deck_key"] != deck_key:
                await _reseal(house, webhook["id"])
        except SetupError:
            # Its deck key is lost. It waits for a new secret, and must not hold up the others.
            log.error("webhook.secret_unreadable", webhook=webhook["id"])
            continue
        if not webhook["disabled"] and await _hold(house, webhook, holder):
            held.add(webhook["id"])
    return held


async def release_leases(house: House, holder: str) -> None:
    for webhook in await house.store.rows("SELECT id FROM webhooks WHERE lease_holder = ?", holder):
        async with house.transaction(webhook["id"]) as transaction:
            release = (
                "UPDATE webhooks SET lease_holder = NULL, lease_until = 0 WHERE id = ? AND lease_holder = ?"
            )
            transaction.write(release, webhook["id"], holder)


async def _hold(house: House, webhook: Row, holder: str) -> bool:
    is_ours: bool = webhook["lease_holder"] == holder
    if webhook["lease_until"] - house.clock() > (_RENEW_WITH_MS_LEFT if is_ours else 0):
        return is_ours
    async with house.transaction(webhook["id"]) as transaction:
        return await _take(transaction, webhook["id"], holder, house.clock())


async def _take(transaction: Transaction, webhook_id: str, holder: str, now: int) -> bool:
    taken = await transaction.row(
        "UPDATE webhooks SET lease_holder = ?, lease_until = ? "
        "WHERE id = ? AND (lease_holder = ? OR lease_until <= ?) RETURNING id",
        *(holder, now + LEASE_MS, webhook_id, holder, now),
    )
    return taken is not None


async def _reseal(house: House, webhook_id: str) -> None:
    """Moves the secrets to the house's newest deck key, so that the old one can be retired."""
    async with house.transaction(webhook_id) as transaction:
        if webhook := await transaction.row("SELECT * FROM webhooks WHERE id = ?", webhook_id):
            await store_secrets(
                house, transaction, webhook_id, open_secrets(house.keys, webhook, house.clock())
            )
