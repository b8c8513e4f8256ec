"""The promotions' background work."""

import asyncio

from cutcard.base.jobs import repeat
from cutcard.house.house import House
from cutcard.promotions.closing import report_delayed_periods
from cutcard.promotions.counting import count_batch
from cutcard.promotions.demo import keep_giveaway_running, keep_race_running, set_sample_terms
from cutcard.promotions.giveaways.drawing import draw_frozen_lists
from cutcard.promotions.giveaways.freezing import freeze_ended_draws
from cutcard.promotions.giveaways.relay import relay_url
from cutcard.promotions.giveaways.series import open_coming_days
from cutcard.promotions.giveaways.totals import sum_long_days
from cutcard.promotions.prizes import pay_prizes
from cutcard.promotions.races.races import close_ended_races

_PAUSE_S = 1.0
# Often, so that each batch is small: bets wait while one is counted.
_COUNTING_PAUSE_S = 0.25


async def run(house: House) -> None:
    if house.is_demo:
        await set_sample_terms(house)
    await asyncio.gather(
        repeat("counting", lambda: count_batch(house), _COUNTING_PAUSE_S),
        repeat("races", lambda: _tend_races(house), _PAUSE_S),
        repeat("delayed periods", lambda: report_delayed_periods(house), _PAUSE_S),
        repeat("prizes", lambda: pay_prizes(house), _PAUSE_S),
        repeat("opening draws", lambda: _open_draws(house), _PAUSE_S),
        repeat("freezing draws", lambda: freeze_ended_draws(house), _PAUSE_S),
        # Also the pause before a relay that failed is asked again.
        repeat("drawing", lambda: draw_frozen_lists(house), 5.0),
        repeat("summing tickets", lambda: sum_long_days(house), 30.0),
    )


async def _tend_races(house: House) -> None:
    await close_ended_races(house)
    if house.is_demo:
        await keep_race_running(house)


async def _open_draws(house: House) -> None:
    await open_coming_days(house)
    if house.is_demo:
        await keep_giveaway_running(house, has_beacon=relay_url() is not None)
