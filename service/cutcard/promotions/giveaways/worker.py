"""The giveaways' background work. Prizes are paid by the promotions' own."""

import asyncio

from cutcard.base.jobs import repeat
from cutcard.house.house import House
from cutcard.house.state import read_state
from cutcard.promotions.events import PrizeTable
from cutcard.promotions.giveaways.drawing import draw_frozen_lists
from cutcard.promotions.giveaways.freezing import freeze_ended_draws
from cutcard.promotions.giveaways.relay import relay_url
from cutcard.promotions.giveaways.series import add_giveaway, count_active, open_coming_days
from cutcard.promotions.giveaways.totals import sum_long_days
from cutcard.promotions.progress import COUNTING_LOCK

_DEMO = PrizeTable(name="Daily giveaway", currency="USDT", prizes=["250", "100", "50"])


async def run(house: House) -> None:
    await asyncio.gather(
        repeat("opening draws", lambda: _open(house), 1.0),
        repeat("freezing draws", lambda: freeze_ended_draws(house), 1.0),
        # Also the pause before a relay that failed is asked again.
        repeat("drawing", lambda: draw_frozen_lists(house), 5.0),
        repeat("summing tickets", lambda: sum_long_days(house), 30.0),
    )


async def _open(house: House) -> None:
    await open_coming_days(house)
    if house.is_demo:
        await keep_demo_giveaway(house, has_beacon=relay_url() is not None)


async def keep_demo_giveaway(house: House, has_beacon: bool) -> None:
    if await count_active(house.store):
        return
    async with house.transaction(COUNTING_LOCK) as transaction:
        if not await count_active(transaction) and not (await read_state(transaction)).frozen:
            await add_giveaway(
                house, transaction, {**_DEMO, "beacon": has_beacon}, start=None, reference=None
            )
