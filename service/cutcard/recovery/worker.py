"""Finishes a rotation, whichever node began it."""

from cutcard.base.jobs import repeat
from cutcard.house.house import House
from cutcard.house.key_changes import copy_key_history
from cutcard.recovery.sweep import sweep_seats

_PAUSE_S = 2.0


async def run(house: House) -> None:
    copied_up_to = None

    async def step() -> bool:
        nonlocal copied_up_to
        newest = await house.store.value("SELECT MAX(seq) FROM key_changes")
        if newest != copied_up_to:
            await copy_key_history(house.store, house.keys)
            copied_up_to = newest
        return await sweep_seats(house)

    await repeat("keys", step, _PAUSE_S)
