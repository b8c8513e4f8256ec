"""The events of API keys."""

from typing import Annotated

from cutcard.base.fields import TypedDict, about
from cutcard.events.declaring import EventType


class KeyData(TypedDict):
    key: Annotated[str, about("The key's id, never its secret.")]
    player: Annotated[str | None, about("Null for an operator's key.")]


class NewKeyData(KeyData):
    scopes: list[str]
    created_by: Annotated[str, about("Its maker: a key's id, `operator` for the root key, or `sign-in`.")]


KEY_CREATED = EventType(
    "api_key.created", NewKeyData, "An API key was made, other than with `POST /v1/players`."
)
KEY_REVOKED = EventType("api_key.revoked", KeyData, "An API key stopped working.")
