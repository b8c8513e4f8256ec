"""The events of API keys."""

from pydantic import Field

from cutcard.events.declaring import EventData


class _ApiKeyData(EventData):
    key: str = Field(description="The key's id, never its secret.")
    player: str | None = Field(description="Null for an operator's key.")


class ApiKeyCreatedData(_ApiKeyData, event_type="api_key.created"):
    """An API key was made, other than a player's first."""

    scopes: list[str]
    created_by: str = Field(description="The id of the key that made it, or `operator` for the root key.")


class ApiKeyRevokedData(_ApiKeyData, event_type="api_key.revoked"):
    """An API key stopped working."""
