"""One worker at a time sends to each receiver. A killed worker's leases run out, and others take them.

Where clocks disagree, two workers may hold one lease. That repeats deliveries, and loses none.
"""

from cutcard.base.errors import SetupError
from cutcard.base.logs import log
from cutcard.events.webhooks.signing import open_secrets, store_secrets
from cutcard.house.house import House
from cutcard.house.state import read_state
from cutcard.store.base import Row

LEASE_MS = 10_000
_RENEW_WITH_MS_LEFT = 7_000


async def hold_leases(house: House, holder: str) -> set[str]:
    """Takes what is free and renews what is held. Returns the webhooks that `holder` is to send to."""
    deck_key = (await read_state(house.store)).deck_key
    held = set()
    for webhook in await house.store.rows("SELECT * FROM webhooks"):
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
    release = "UPDATE webhooks SET lease_holder = NULL, lease_until = 0 WHERE id = ? AND lease_holder = ?"
    for webhook in await house.store.rows("SELECT id FROM webhooks WHERE lease_holder = ?", holder):
        async with house.transaction(webhook["id"]) as transaction:
            transaction.write(release, webhook["id"], holder)


async def _hold(house: House, webhook: Row, holder: str) -> bool:
    is_ours: bool = webhook["lease_holder"] == holder
    if webhook["lease_until"] - house.clock() > (_RENEW_WITH_MS_LEFT if is_ours else 0):
        return is_ours
    take = (
        "UPDATE webhooks SET lease_holder = ?, lease_until = ? "
        "WHERE id = ? AND (lease_holder = ? OR lease_until <= ?) RETURNING id"
    )
    async with house.transaction(webhook["id"]) as transaction:
        now = house.clock()
        return await transaction.row(take, holder, now + LEASE_MS, webhook["id"], holder, now) is not None


async def _reseal(house: House, webhook_id: str) -> None:
    """Moves the secrets to the house's newest deck key, so that the old one can be retired."""
    async with house.transaction(webhook_id) as transaction:
        if webhook := await transaction.row("SELECT * FROM webhooks WHERE id = ?", webhook_id):
            await store_secrets(house, transaction, webhook_id, open_secrets(house, webhook))
