"""The events of accounts and their API keys."""

from pydantic import Field

from cutcard.api.event_types.base import EventData


class _AccountData(EventData):
    player: str
    reason: str


class PlayerSuspendedData(_AccountData, event_type="player.suspended"):
    """An account's bets and withdrawals were stopped."""


class PlayerReinstatedData(_AccountData, event_type="player.reinstated"):
    """A suspended account is active again."""


class PlayerClosedData(_AccountData, event_type="player.closed"):
    """An account will never bet again. It can still withdraw."""


class _ApiKeyData(EventData):
    key: str = Field(description="The key's id, never its secret.")
    player: str | None = Field(description="Null for an operator's key.")


class ApiKeyCreatedData(_ApiKeyData, event_type="api_key.created"):
    """An API key was made, other than a player's first."""

    scopes: list[str]
    created_by: str = Field(description="The id of the key that made it, or `operator` for the root key.")


class ApiKeyRevokedData(_ApiKeyData, event_type="api_key.revoked"):
    """An API key stopped working."""
