"""The parts that races and giveaways are made of."""

import asyncio

import pytest

from cutcard.base.clock import HOUR_MS
from cutcard.promotions.closing import CLOCK_SKEW_MS, close_period
from cutcard.promotions.periods import Period, open_period
from cutcard.promotions.prizes import award_prize, pay_prizes
from cutcard.promotions.progress import COUNTING_LOCK
from cutcard.promotions.rates.rates import HOLD_MS, set_rates
from cutcard.promotions.standings import leaders
from cutcard.promotions.unrounded import format_unrounded, from_sortable, to_sortable
from cutcard_verify.protocol.encoding import COIN
from tests.promotions.support import count, fold, reverse


@pytest.fixture
async def period(house, clock):
    hour = Period("day_1", "giveaway", clock.now, clock.now + HOUR_MS)
    async with house.transaction(COUNTING_LOCK) as transaction:
        await open_period(transaction, hour)
    return hour


async def totals(reader, period):
    return {each.player: format_unrounded(each.usd) for each in await leaders(reader, period.id, 100)}


async def award_to_all(transaction, period, now):
    for place, player in enumerate(await totals(transaction, period), start=1):
        award_prize(transaction, period.id, place, player, "BTC", "1", now)


def test_stored_totals_sort_as_numbers():
    numbers = [0, 1, 9, 10, 10**36 - 1, 10**36, 10**36 + 1, 10**99, 10**100]
    assert [from_sortable(text) for text in sorted(map(to_sortable, reversed(numbers)))] == numbers


async def test_a_period_waits_for_a_missing_rate_and_then_counts_its_rounds(
    api, house, clock, player, period
):
    await fold(player, "10")
    await reverse(api, await fold(player, "7"))
    clock.advance(HOUR_MS + CLOCK_SKEW_MS)
    assert not await close_period(house, period.id, award_to_all)
    await set_rates(house, {"USDT": COIN + 1})
    clock.advance(HOLD_MS)
    await count(house)
    assert await close_period(house, period.id, award_to_all)
    assert await totals(house.store, period) == {player.id: "10.00000000000000001"}


async def test_closing_and_paying_at_once_pay_once(api, house, clock, player, period):
    await set_rates(house, {"USDT": COIN})
    await reverse(api, await fold(player, "7"))
    await fold(player, "10")
    clock.advance(HOUR_MS + CLOCK_SKEW_MS)
    closed = await asyncio.gather(*(close_period(house, period.id, award_to_all) for _ in range(4)))
    await asyncio.gather(*(pay_prizes(house) for _ in range(4)))
    assert sum(closed) == 1
    assert (await player.balance("BTC"))["available"] == "1"
    assert len(await api.events("prize.paid")) == 1
