"""Keeps the metrics and the return alarm up to date."""

import asyncio

from cutcard.house.house import House
from cutcard.jobs import repeat
from cutcard.watching.requests import save_requests
from cutcard.watching.returns import count_events

_COUNTING_PAUSE_S = 0.5
_SAVING_PAUSE_S = 5.0


async def run(house: House) -> None:
    await asyncio.gather(
        repeat("returns", lambda: count_events(house), _COUNTING_PAUSE_S),
        repeat("request-counts", lambda: save_requests(house.store), _SAVING_PAUSE_S),
    )
