"""The events of webhooks."""

from typing import Literal

from pydantic import Field

from cutcard.events.declaring import EventData


class WebhookDisabledData(EventData, event_type="webhook.disabled"):
    """The service stopped sending to a receiver by itself. Its events wait until it is enabled again."""

    webhook: str = Field(description="The webhook's id.")
    reason: Literal["gone", "failing"] = Field(
        description="It answered 410, or it failed every attempt for the length of the retry schedule."
    )
