"""Completes the changes of keys that have waited long enough."""

from cutcard.base.jobs import repeat
from cutcard.enrolment.key_changes import complete_due_changes
from cutcard.house.house import House

_PAUSE_S = 30.0


async def run(house: House) -> None:
    await repeat("key-changes", lambda: complete_due_changes(house), _PAUSE_S)
