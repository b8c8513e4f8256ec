"""The house knows the cards once it has the seed, so from then on no refusal passes unexamined."""

import json

import pytest
from playwright.async_api import expect

from tests.web.wire import intercept, mend

pytestmark = pytest.mark.asyncio(loop_scope="session")


async def refuse(tab, step, code):
    await intercept(tab, step, lambda route: route.fulfill(status=409, json={"code": code, "detail": "No."}))


@pytest.mark.parametrize("code", ["conflict", "player-limit"])
async def test_a_refused_play_stops_the_page(casino, code):
    tab = await casino.seated(cards="Kh Kd 4c Qs 8d 3c")
    await tab.deal()
    await refuse(tab, "decision", code)
    await tab.click("Play")
    assert await tab.stop_code("fault") == "decision-refused"
    account = json.loads((await tab.download("Download what this browser saw")).read_text())
    assert account["seen"]["round"]["decision"] == {"action": "play"}


async def test_a_raise_is_refused_only_for_a_reason_that_the_player_can_check(casino):
    tab = await casino.seated("red-dog", cards="3h Kd 8c")
    await tab.deal()
    await refuse(tab, "raise", "player-limit")
    await tab.click("Raise")
    await expect(tab.hint).to_have_text("No.")
    await tab.reaches("deciding")

    await refuse(tab, "raise", "insufficient-funds")
    await tab.click("Raise")
    assert await tab.stop_code("surprise") == "raise-refused"
    await tab.click("I understand, go on", "deciding")

    await refuse(tab, "raise", "table-closed")
    await tab.click("Raise")
    assert await tab.stop_code("fault") == "decision-refused"


async def test_a_play_that_meets_the_operators_void_accuses_nobody(casino):
    tab = await casino.seated()
    await tab.deal()
    unfinished = (await tab.player.seat())["round"]
    await casino.api.post(f"/v1/rounds/{unfinished['id']}/void", {"reason": "malfunction"})
    await tab.click("Play")
    assert await tab.stop_code("surprise") == "voided"


async def test_a_seed_that_is_refused_as_a_conflict_pauses_play(casino):
    tab = await casino.seated()
    await refuse(tab, "seed", "conflict")
    await tab.deal(then=None)
    assert await tab.stop_code("surprise") == "seed-refused"
    await mend(tab)
    await tab.click("I understand, go on", "deciding")
