"""The journal outlives a browser's tidying where it can, and a journal from 1.0.0 plays on."""

import pytest
from playwright.async_api import expect

from cutcard_verify.protocol.encoding import hash_text

pytestmark = pytest.mark.asyncio(loop_scope="session")

REMINDER = "This browser may erase your journal. Save it from History."
WARNING = "has not agreed to keep your journal"
COUNT_REQUESTS = """() => {
    const { persist } = StorageManager.prototype;
    globalThis.asked = 0;
    StorageManager.prototype.persist = function () { asked += 1; return persist.call(this); };
}"""
SAVE_STATE = """async (writes) => {
    const { Storage } = await import("/static/play/storage.js");
    await (await Storage.open()).write(...writes.map(([key, value]) => ["state", key, value]));
}"""


async def play_a_hand(tab):
    await tab.deal()
    await tab.click("Fold", "ended")
    return await tab.hint.text_content()


async def test_a_browser_that_will_not_keep_the_journal_says_so_and_reminds_once_a_day(casino):
    tab = await casino.seated(is_reminded=False)
    await tab.page.evaluate(COUNT_REQUESTS)
    assert await play_a_hand(tab) == REMINDER
    assert await play_a_hand(tab) != REMINDER
    casino.house.clock.advance(25 * 3_600_000)
    await tab.set_clock()
    assert await play_a_hand(tab) == REMINDER
    assert await tab.page.evaluate("asked") == 1
    await tab.go("History")
    await expect(tab.page.get_by_text(WARNING)).to_be_visible()


async def test_a_browser_that_keeps_the_journal_says_nothing(casino):
    tab = await casino.seated(is_reminded=False)
    devtools = await tab.page.context.new_cdp_session(tab.page)
    context = (await devtools.send("Target.getTargetInfo"))["targetInfo"]["browserContextId"]
    grant = {"permissions": ["durableStorage"], "origin": casino.api.url, "browserContextId": context}
    await devtools.send("Browser.grantPermissions", grant)
    assert await play_a_hand(tab) != REMINDER
    await tab.go("History")
    await expect(tab.page.get_by_text(WARNING)).to_have_count(0)


async def test_a_round_and_a_pause_that_release_1_0_0_saved_play_on(casino):
    player = await casino.new_player(signed=False)
    commitment = (await player.seat())["commitment"]
    books = await player.get("/v1/balances") | {"savedAt": casino.house.clock()}
    sealed = await player.bet({"ante": "5"}, client_seed_hash=hash_text("a seed"))
    offer = {"currency": "USDT", "bets": {"ante": "5"}, "seed": "a seed", "savedAt": casino.house.clock()}
    seen = {"id": sealed["id"], "acceptance": sealed["acceptance"], "adopted": False, "seedSent": True}
    seen |= offer | {"cards": [], "decision": None}
    state = {"commitment": commitment, "offers": [offer], "shuffling": False, "round": seen, "books": books}
    stop = {"kind": "surprise", "code": "seed-refused", "message": "The house refused to deal.", "lines": []}
    stop["seen"] = {"commitment": commitment, "offers": [], "round": seen, "books": books}
    tab = await casino.signed_in(player)
    owner = [casino.house.id, player.id, "three-card"]
    await tab.page.evaluate(
        SAVE_STATE,
        [[["seat", *owner], state | {"recent": [], "showing": False}], [["surprise", *owner], stop]],
    )
    await tab.sit("three-card", phase="stopped")
    assert (await tab.evidence())[1]["errors"] == []
    await tab.click("I understand, go on", "deciding")
    await tab.click("Play", "ended")
    await expect(tab.marks).to_have_count(1)
