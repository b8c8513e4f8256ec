"""Keeps the counts of events and the return alarm up to date."""

from cutcard.base.jobs import repeat
from cutcard.house.house import House
from cutcard.monitoring.returns import count_events

_PAUSE_S = 0.5


async def run(house: House) -> None:
    await repeat("returns", lambda: count_events(house), _PAUSE_S)
