"""The return alarm."""

from cutcard.events.declaring import EventData
from cutcard.monitoring.shapes import BetReturn


class ReturnsAlarmData(EventData, BetReturn, event_type="returns.alarm"):
    """A bet's return has left what chance explains. Sent once, until its figures are reset."""
