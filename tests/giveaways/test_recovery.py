"""Draws across restores and key rotations."""

import pytest

from cutcard.base.clock import HOUR_MS
from cutcard.promotions.giveaways.series import open_coming_days
from tests.giveaways.support import (
    download,
    enter,
    finish,
    freeze,
    giveaway_request,
    start_giveaway,
    verdict,
    view,
)
from tests.recovery.conftest import backup, empty_store, restored
from tests.recovery.steps import rotate, unfreeze
from tests.support.api import refusal
from tests.support.event_schemas import undeclared_events

__all__ = ["backup", "empty_store", "restored"]


@pytest.fixture
async def draw(api, clock):
    made = await start_giveaway(api, clock)
    await enter(api, "1", "2", "3")
    return made


async def paid(api):
    return [
        (prize["player"], prize["amount"])
        for prize in (await api.get("/v1/prizes"))["prizes"]
        if prize["paid"]
    ]


@pytest.mark.parametrize("is_cancelled", [False, True])
async def test_a_day_whose_list_may_be_lost_is_void_and_unsigned(
    api, house, clock, draw, backup, restored, is_cancelled
):
    file = await backup()
    await finish(house, clock, draw)
    saved, again = await download(api, draw), await restored(file)
    if is_cancelled:
        await again.post(f"/v1/draws/{draw['id']}/cancel")
    await unfreeze(again)
    await finish(again.house, clock, draw)
    assert ((await view(again, draw))["state"], await paid(again)) == ("void", [])
    assert await download(again, draw) == saved[:1]
    assert await undeclared_events(house) == []


async def test_a_frozen_list_gets_the_same_winners_once_reconciled(api, house, clock, draw, backup, restored):
    await freeze(house, clock, draw)
    file = await backup()
    await finish(house, clock, draw)
    saved, again = await download(api, draw), await restored(file)
    await finish(again.house, clock, draw)
    assert ((await view(again, draw))["state"], await paid(again)) == ("frozen", [])
    await unfreeze(again)
    await finish(again.house, clock, draw)
    assert await paid(again) == await paid(api) != []
    checked = await verdict(again, draw, saved=saved)
    assert (checked.status, checked.warnings) == (0, {"draw-no-beacon": 1, "draw-restored": 1})


async def test_a_running_day_goes_on_but_nothing_moves_until_reconciled(clock, draw, backup, restored):
    file = await backup()
    clock.advance(HOUR_MS)
    again = await restored(file)
    await finish(again.house, clock, draw)
    await open_coming_days(again.house)
    assert [each["state"] for each in (await again.get("/v1/draws"))["draws"]] == ["counting"]
    assert refusal(await again.send("POST", "/v1/giveaways", giveaway_request()))[1] == "house-frozen"
    await unfreeze(again)
    await finish(again.house, clock, draw)
    assert (len(await paid(again)), (await verdict(again, draw)).status) == (2, 0)


async def test_a_draw_outlives_the_keys_that_opened_it(api, house, clock, draw):
    async def needed():
        return [
            key["state"] for key in (await api.get("/v1/house/keys"))["keys"] if "draws" in key["used_by"]
        ]

    await rotate(api, "signing")
    await rotate(api, "deck")
    assert await needed() == ["retired"]
    await finish(house, clock, draw)
    assert (await needed(), len(await paid(api)), (await verdict(api, draw)).status) == ([], 2, 0)
