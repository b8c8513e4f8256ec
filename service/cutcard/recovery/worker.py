"""Moves the high-water mark, and finishes a rotation, whichever node began it."""

from cutcard.base.jobs import repeat
from cutcard.base.tasks import running
from cutcard.house.high_water import FAILED_OVER, TICK_S
from cutcard.house.house import House
from cutcard.house.key_changes import copy_key_history
from cutcard.recovery.epochs import freeze_after_failover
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

    async with running(repeat("keys", step, _PAUSE_S)):
        await repeat("high-water", lambda: tick(house), TICK_S)


async def tick(house: House) -> None:
    if await house.high_water.advance() == FAILED_OVER:
        await freeze_after_failover(house)
        await house.high_water.advance()
