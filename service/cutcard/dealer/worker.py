"""The dealer's background work."""

from cutcard.base.jobs import repeat
from cutcard.dealer.deadlines import end_overdue_rounds
from cutcard.house.house import House

_PAUSE_S = 5.0


async def run(house: House) -> None:
    await repeat("deadlines", lambda: end_overdue_rounds(house), _PAUSE_S)
