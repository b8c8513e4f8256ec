"""Over any history, the opening liabilities and the movements make the closing ones, to the wei."""

import asyncio
import random
from collections import Counter
from fractions import Fraction

import pytest

from cutcard.base.clock import HOUR_MS
from cutcard.books import counting
from cutcard.recovery.backup import back_up
from tests.books.recount import check_books, count_books
from tests.promises.test_releases import cutcard, serving_as_of_then
from tests.promotions.support import fold, set_rates
from tests.promotions.test_rate_corrections import CORRECTIONS, correction
from tests.recovery.history import History
from tests.recovery.test_any_history import as_from_version_1, reconcile
from tests.support.seeds import FIRST_SEED, IS_SOAK, seed_the_cards

STEPS = 60


async def win_by_table(api):
    rows = (await api.get("/v1/reports/profit", by="table,currency"))["rows"]
    return {(row["table"], row["currency"]): row["game_win"] for row in rows if row["game_win"] != "0"}


@pytest.mark.parametrize("seed", range(FIRST_SEED, FIRST_SEED + (100 if IS_SOAK else 3)))
async def test_the_books_close_over_any_history_and_a_restore(
    house,
    api,
    clock,
    settings,
    tmp_path,
    restored,
    monkeypatch,
    seed,
):
    seed_the_cards(monkeypatch, seed)
    monkeypatch.setattr(counting, "BATCH_ENTRIES", 7)
    chance = random.Random(seed)
    history, moment_of_backup = History(house, api, clock, chance), chance.randrange(STEPS * 2 // 3)
    await history.begin()
    for step in range(STEPS):
        if step == moment_of_backup:
            await back_up(settings, tmp_path / "backup")
            first_lost = len(await api.events())
        await history.take_step()
        clock.advance(chance.choice([0] * 9 + [9 * HOUR_MS]))
        if chance.random() < 0.2:
            await counting.keep_books(house.store)
    await check_books(api, house, chance)
    await history.end()
    await count_books(house)
    await check_books(api, house, chance)

    feed = await api.events()
    after = await restored(tmp_path / "backup")
    await reconcile(
        after, [as_from_version_1(each) for each in feed] if seed % 2 else feed, first_lost, chance
    )
    await count_books(after.house)
    await check_books(after, after.house, chance)
    assert await win_by_table(after) == await win_by_table(api)


async def test_two_bookkeepers_beside_bets_and_corrections_count_each_entry_once(
    house, api, clock, monkeypatch
):
    async def keep_counting():
        while not playing.done():
            await counting.keep_books(house.store)
            await asyncio.sleep(0)

    async def play(player):
        for _ in range(6):
            await fold(player, "1")
            clock.advance(HOUR_MS)

    async def correct_the_rate():
        for rate in range(1, 6):
            await api.post(CORRECTIONS, correction(str(rate), str(rate + 1)) | {"currency": "USDT"})

    monkeypatch.setattr(counting, "BATCH_ENTRIES", 3)
    await set_rates(api, clock, USDT="1")
    players = [await api.new_player({"USDT": "100"}) for _ in range(3)]
    playing = asyncio.gather(*map(play, players), correct_the_rate())
    await asyncio.gather(playing, keep_counting(), keep_counting())
    await count_books(house)
    await check_books(api, house, random.Random(0))


async def test_a_released_stores_books_close(release, facts):
    cutcard(release, "migrate")
    async with serving_as_of_then(release, facts) as api:
        await check_books(api, api.house, random.Random(0))
        await count_books(api.house)
        await check_books(api, api.house, random.Random(1))

        staked, players = Counter(), {}
        for row in (await api.get("/v1/reports/turnover"))["rows"]:
            staked[row["day"], row["currency"]] += Fraction(row["staked"])
            players.setdefault((row["day"], row["currency"]), set()).add(row["player"])
        rows = (await api.get("/v1/reports/turnover", by="day,currency"))["rows"]
        assert staked
        assert {(row["day"], row["currency"]): (Fraction(row["staked"]), row["players"]) for row in rows} == {
            key: (staked[key], len(players[key])) for key in staked
        }
