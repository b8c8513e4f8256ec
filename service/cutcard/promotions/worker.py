"""The promotions' background work."""

import asyncio

from cutcard.base.jobs import repeat
from cutcard.house.house import House
from cutcard.promotions.closing import report_delayed_periods
from cutcard.promotions.counting import count_batch
from cutcard.promotions.demo import keep_race_running, set_sample_terms
from cutcard.promotions.prizes import pay_prizes
from cutcard.promotions.races.races import close_ended_races
from cutcard.promotions.races.series import open_coming_races

_PAUSE_S = 1.0
# Often, so that each batch is small: bets wait while one is counted.
_COUNTING_PAUSE_S = 0.25


async def run(house: House) -> None:
    if house.is_demo:
        await set_sample_terms(house)
    await asyncio.gather(
        repeat("counting", lambda: count_batch(house), _COUNTING_PAUSE_S),
        repeat("races", lambda: _tend_races(house), _PAUSE_S),
        repeat("race series", lambda: open_coming_races(house), _PAUSE_S),
        repeat("delayed periods", lambda: report_delayed_periods(house), _PAUSE_S),
        repeat("prizes", lambda: pay_prizes(house), _PAUSE_S),
    )


async def _tend_races(house: House) -> None:
    await close_ended_races(house)
    if house.is_demo:
        await keep_race_running(house)
