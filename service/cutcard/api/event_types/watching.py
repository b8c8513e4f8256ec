"""The return alarm."""

from cutcard.api.event_types.base import EventData
from cutcard.api.routes.watching import BetReturn


class ReturnsAlarmData(EventData, BetReturn, event_type="returns.alarm"):
    """A bet's return has left what chance explains. Sent once, until its figures are reset."""
