"""The events of webhooks."""

from typing import Annotated, Literal

from cutcard.base.fields import TypedDict, about
from cutcard.events.declaring import EventType


class WebhookDisabledData(TypedDict):
    """The service stopped sending to a receiver by itself. Its events wait until it is enabled again."""

    webhook: Annotated[str, about("The webhook's id.")]
    reason: Annotated[
        Literal["gone", "failing"],
        about("It answered 410, or it failed every attempt for the length of the retry schedule."),
    ]


WEBHOOK_DISABLED = EventType("webhook.disabled", WebhookDisabledData)
