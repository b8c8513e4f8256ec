"""Webhooks. They send the whole house's events to another host, so all of this needs the `admin` scope."""

from typing import Annotated

from fastapi import Query
from pydantic import Field

from cutcard.base.errors import Code, RefusedError
from cutcard.base.fields import Body, Text, Time, TypedDict
from cutcard.events.schemas import MOST_TYPES, EventTypeName
from cutcard.events.webhooks import replay, webhooks
from cutcard.events.webhooks.attempts import WebhookAttempts, attempts_page
from cutcard.events.webhooks.webhooks import Webhook, WebhookWithSecret
from cutcard.http.call import Call
from cutcard.http.queries import Paging
from cutcard.http.routing import Routes
from cutcard.players.api_keys.keys import OperatorScope

_ADMIN = OperatorScope.ADMIN
_ONE = "/v1/webhooks/{webhook_id}"
_DAY_S = 24 * 3600
ReceiverUrl = Annotated[str, Field(max_length=1000, examples=["https://accounts.example/cutcard"])]
WantedTypes = Annotated[
    list[EventTypeName], Field(max_length=MOST_TYPES, description="Empty for every type.")
]


class WebhookRequest(Body):
    url: ReceiverUrl
    types: WantedTypes = Field(default_factory=list)


class WebhookChange(Body):
    url: ReceiverUrl | None = None
    types: WantedTypes | None = None


class WebhookRotationRequest(Body):
    overlap_s: int = Field(
        _DAY_S, ge=0, le=7 * _DAY_S, strict=True, description="How long the older secrets go on signing."
    )


class WebhookReplayRequest(Body):
    """With neither member, every delivery that has failed is tried again now."""

    event: Text | None = Field(None, description="One event's id.")
    start: Time | None = Field(None, alias="from", description="Every event from this time on.")


class Webhooks(TypedDict):
    webhooks: list[Webhook]


class DeletedWebhook(TypedDict):
    id: str


async def _exists(call: Call) -> None:
    await webhooks.find_webhook(call.house.store, call.path_params["webhook_id"])


routes = Routes("Webhooks", exists=_exists)


@routes.add("POST /v1/webhooks", _ADMIN, refusals=[Code.CONFLICT])
async def create_webhook(call: Call, body: WebhookRequest) -> WebhookWithSecret:
    """Sends events from now on to a URL, signed as the Standard Webhooks specification says.

    A repeat gives the same webhook with no secret. Rotate the secret to get one.
    """
    return await webhooks.create_webhook(call.house, body.url, body.types)


@routes.add("GET /v1/webhooks", _ADMIN)
async def list_webhooks(call: Call) -> Webhooks:
    """Every webhook, oldest first."""
    return {"webhooks": await webhooks.list_webhooks(call.house)}


@routes.add(f"GET {_ONE}", _ADMIN)
async def read_webhook(call: Call, webhook_id: str) -> Webhook:
    """A webhook, with its health and its backlog."""
    return await webhooks.show_webhook(call.house, webhook_id)


@routes.add(f"POST {_ONE}", _ADMIN, refusals=[Code.CONFLICT])
async def change_webhook(call: Call, webhook_id: str, body: WebhookChange) -> Webhook:
    """Changes the URL or the types, within about a second. The secret and the backlog stay.

    An added type is sent from the start of the backlog, or from now if there is none.
    """
    await webhooks.change_webhook(call.house, webhook_id, body.url, body.types)
    return await read_webhook(call, webhook_id)


@routes.add(f"DELETE {_ONE}", _ADMIN)
async def delete_webhook(call: Call, webhook_id: str) -> DeletedWebhook:
    """Forgets a webhook, its backlog and its log. The events stay in the feed."""
    await webhooks.delete_webhook(call.house, webhook_id)
    return {"id": webhook_id}


@routes.add(f"POST {_ONE}/disable", _ADMIN)
async def disable_webhook(call: Call, webhook_id: str) -> Webhook:
    """Stops sending. The events wait."""
    await webhooks.set_enabled(call.house, webhook_id, False)
    return await read_webhook(call, webhook_id)


@routes.add(f"POST {_ONE}/enable", _ADMIN)
async def enable_webhook(call: Call, webhook_id: str) -> Webhook:
    """Sends again, beginning with the events that waited."""
    await webhooks.set_enabled(call.house, webhook_id, True)
    return await read_webhook(call, webhook_id)


@routes.add(f"POST {_ONE}/rotate-secret", _ADMIN, refusals=[Code.CONFLICT])
async def rotate_webhook_secret(
    call: Call, webhook_id: str, body: WebhookRotationRequest
) -> WebhookWithSecret:
    """Makes a new secret. Until the overlap ends, each delivery carries a signature by each secret."""
    secret = await webhooks.rotate_secret(call.house, webhook_id, body.overlap_s * 1000)
    return {**await webhooks.show_webhook(call.house, webhook_id), "secret": secret}


@routes.add(f"POST {_ONE}/replay", _ADMIN)
async def replay_webhook(call: Call, webhook_id: str, body: WebhookReplayRequest) -> Webhook:
    """Sends events again, under the same ids, even those from before the webhook was made."""
    if body.event is not None and body.start is not None:
        raise RefusedError(Code.INVALID_REQUEST, "from: give `event` or `from`, not both.", "from")
    if body.event is not None:
        await replay.replay_event(call.house, webhook_id, body.event)
    elif body.start is not None:
        await replay.replay_since(call.house, webhook_id, body.start)
    else:
        await replay.replay_failed(call.house, webhook_id)
    return await read_webhook(call, webhook_id)


@routes.add(f"GET {_ONE}/attempts", _ADMIN)
async def list_webhook_attempts(
    call: Call,
    webhook_id: str,
    page: Paging,
    succeeded: bool | None = None,
    event: Annotated[str | None, Query(max_length=64, description="One event's id.")] = None,
) -> WebhookAttempts:
    """The last 10,000 successes and the last 10,000 failures, newest first. Replies' bodies are not kept."""
    await _exists(call)
    return await attempts_page(call.house.store, webhook_id, succeeded, event, page)
