"""The events of accounts."""

from cutcard.events.declaring import EventData


class _AccountData(EventData):
    player: str
    reason: str


class PlayerSuspendedData(_AccountData, event_type="player.suspended"):
    """An account's bets and withdrawals were stopped."""


class PlayerReinstatedData(_AccountData, event_type="player.reinstated"):
    """A suspended account is active again."""


class PlayerClosedData(_AccountData, event_type="player.closed"):
    """An account will never bet again. It can still withdraw."""
