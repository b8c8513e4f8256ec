"""The promotions' background work."""

import asyncio

from cutcard.house.house import House
from cutcard.jobs import repeat
from cutcard.promotions.counting import count_batch
from cutcard.promotions.demo import set_sample_terms
from cutcard.promotions.prizes import pay_prizes

_PAUSE_S = 1.0


async def run(house: House) -> None:
    if house.is_demo:
        await set_sample_terms(house)
    await asyncio.gather(
        repeat("counting", lambda: count_batch(house), _PAUSE_S),
        repeat("prizes", lambda: pay_prizes(house), _PAUSE_S),
    )
