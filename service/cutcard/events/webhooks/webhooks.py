"""The operator's list of receivers. A webhook's id is the lock on everything that is its own."""

from collections.abc import Collection
from typing import Annotated, Literal

from cutcard.base.errors import Code, RefusedError
from cutcard.base.fields import TimeText, TypedDict, about
from cutcard.base.identifiers import new_id
from cutcard.base.settings import read_settings
from cutcard.events.feed import last_position, place_committed_events, placed_events_after
from cutcard.events.webhooks.addresses import check_url
from cutcard.events.webhooks.outbox import count_owed
from cutcard.events.webhooks.settings import HookSettings
from cutcard.events.webhooks.signing import Secret, open_secrets, rotated, store_secrets
from cutcard.house.house import House
from cutcard.store.base import Reader, Row, Transaction
from cutcard_verify.protocol.encoding import format_time

MOST_WEBHOOKS = 20
_LIST_LOCK = "webhooks"
_DELETED_AT_ONCE = 2000
_URL_TAKEN = "url: another webhook has it. Change or delete that one."


class Webhook(TypedDict):
    id: str
    url: str
    types: list[str]
    enabled: bool
    disabled_reason: Literal["operator", "gone", "failing"] | None
    backlog: Annotated[int, about("Deliveries still to be made, retries included.")]
    abandoned: Annotated[int, about("Deliveries whose retries ran out. A replay revives them.")]
    successes: Annotated[int, about("Attempts that were answered with a 2xx.")]
    failures: Annotated[int, about("All other attempts.")]
    failing_since: TimeText | None
    time: TimeText


class WebhookWithSecret(Webhook):
    secret: Annotated[str | None, about("Shown this once. Null where the webhook was already there.")]


async def find_webhook(reader: Reader, webhook_id: str) -> Row:
    webhook = await reader.row("SELECT * FROM webhooks WHERE id = ?", webhook_id)
    if webhook is None:
        raise RefusedError(Code.NOT_FOUND, "There is no such webhook. GET /v1/webhooks lists them.")
    return webhook


async def show_webhook(house: House, webhook_id: str) -> Webhook:
    async with house.store.snapshot() as snapshot:
        return await _view(snapshot, await find_webhook(snapshot, webhook_id))


async def list_webhooks(house: House) -> list[Webhook]:
    async with house.store.snapshot() as snapshot:
        rows = await snapshot.rows("SELECT * FROM webhooks ORDER BY seq")
        return [await _view(snapshot, row) for row in rows]


async def create_webhook(house: House, url: str, types: Collection[str]) -> WebhookWithSecret:
    """It is owed the events from now on. A repeat returns the same webhook, without its secret."""
    url = _checked(url)
    await place_committed_events(house.store)
    async with house.transaction(_LIST_LOCK) as transaction:
        if earlier := await transaction.row("SELECT * FROM webhooks WHERE url = ?", url):
            if earlier["types"] != _joined(types):
                raise RefusedError(Code.CONFLICT, _URL_TAKEN, "url")
            webhook_id, secret = earlier["id"], None
        else:
            webhook_id, secret = await _insert(house, transaction, url, _joined(types))
    return {**await show_webhook(house, webhook_id), "secret": secret}


async def change_webhook(
    house: House, webhook_id: str, url: str | None, types: Collection[str] | None
) -> None:
    url = None if url is None else _checked(url)
    await place_committed_events(house.store)
    async with house.transaction(_LIST_LOCK, webhook_id) as transaction:
        webhook = await find_webhook(transaction, webhook_id)
        if url and url != webhook["url"]:
            if await transaction.row("SELECT id FROM webhooks WHERE url = ?", url):
                raise RefusedError(Code.CONFLICT, _URL_TAKEN, "url")
            move = "UPDATE webhooks SET url = ?, failing_since = NULL, rests_until = 0 WHERE id = ?"
            transaction.write(move, url, webhook_id)
        if types is not None and _joined(types) != webhook["types"]:
            retype = "UPDATE webhooks SET types = ?, position = ? WHERE id = ?"
            transaction.write(retype, _joined(types), await _backlog_start(transaction, webhook), webhook_id)


async def _backlog_start(reader: Reader, webhook: Row) -> int:
    """Just before the first event that is owed, so that a type which is added brings no older events."""
    end = await last_position(reader)
    owed = await placed_events_after(reader, webhook["position"], 1, webhook["types"].split())
    return min(end, owed[0].position - 1) if owed else end


async def set_enabled(house: House, webhook_id: str, is_enabled: bool) -> None:
    async with house.transaction(webhook_id) as transaction:
        if bool((await find_webhook(transaction, webhook_id))["disabled"]) == is_enabled:
            update = "UPDATE webhooks SET disabled = ?, failing_since = NULL, rests_until = 0 WHERE id = ?"
            transaction.write(update, None if is_enabled else "operator", webhook_id)


async def rotate_secret(house: House, webhook_id: str, overlap_ms: int) -> str:
    async with house.transaction(webhook_id) as transaction:
        webhook = await find_webhook(transaction, webhook_id)
        # With no overlap the old secrets are not read, which mends a webhook whose deck key is lost.
        signing = rotated(open_secrets(house, webhook) if overlap_ms else [], house.clock() + overlap_ms)
        await store_secrets(house, transaction, webhook_id, signing)
    return signing[0].text


async def delete_webhook(house: House, webhook_id: str) -> None:
    """In short transactions, since the outbox may be large. Cut short, it leaves the webhook disabled."""
    await set_enabled(house, webhook_id, False)
    delete_some = (
        "DELETE FROM webhook_outbox WHERE webhook = ? AND position IN ("
        f"SELECT position FROM webhook_outbox WHERE webhook = ? LIMIT {_DELETED_AT_ONCE}) RETURNING position"
    )
    while True:
        async with house.transaction(webhook_id) as transaction:
            if len(await transaction.rows(delete_some, webhook_id, webhook_id)) < _DELETED_AT_ONCE:
                transaction.write("DELETE FROM webhook_attempts WHERE webhook = ?", webhook_id)
                transaction.write("DELETE FROM webhooks WHERE id = ?", webhook_id)
                return


async def _insert(house: House, transaction: Transaction, url: str, types: str) -> tuple[str, str]:
    if await transaction.value("SELECT COUNT(*) FROM webhooks") >= MOST_WEBHOOKS:
        raise RefusedError(Code.CONFLICT, f"A house has at most {MOST_WEBHOOKS} webhooks. Delete one first.")
    webhook_id, secret, position = new_id("whk"), Secret(), await last_position(transaction)
    columns = "id, url, types, deck_key, secrets, position, time"
    insert = f"INSERT INTO webhooks ({columns}) VALUES (?, ?, ?, ?, ?, ?, ?)"
    transaction.write(insert, webhook_id, url, types, "", b"", position, house.clock())
    await store_secrets(house, transaction, webhook_id, [secret])  # Fills in the two empty columns.
    return webhook_id, secret.text


async def _view(reader: Reader, webhook: Row) -> Webhook:
    backlog, abandoned = await count_owed(reader, webhook)
    return {
        "id": webhook["id"],
        "url": webhook["url"],
        "successes": webhook["successes"],
        "failures": webhook["failures"],
        "types": webhook["types"].split(),
        "enabled": not webhook["disabled"],
        "disabled_reason": webhook["disabled"],
        "backlog": backlog,
        "abandoned": abandoned,
        "failing_since": webhook["failing_since"] and format_time(webhook["failing_since"]),
        "time": format_time(webhook["time"]),
    }


def _checked(url: str) -> str:
    return check_url(url, read_settings(HookSettings).webhook_private_networks)


def _joined(types: Collection[str]) -> str:
    return " ".join(sorted(set(types)))
