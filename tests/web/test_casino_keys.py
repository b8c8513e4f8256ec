"""A key from before a leak reads the decks that it signed, and is trusted for nothing new."""

import pytest
from playwright.async_api import expect

from tests.web.test_casino_cheats import resign
from tests.web.wire import seeds_sent, tamper

pytestmark = pytest.mark.asyncio(loop_scope="session")


async def leak(casino):
    """Gives the key that replaces the leaked one."""
    key = (await casino.api.post("/v1/house/keys", {"kind": "signing"}))["key"]
    await casino.api.post("/v1/house/keys/rotate", {"kind": "signing", "key": key, "leaked": True})
    return key


async def active_key(player):
    return (await player.seat())["commitment"]["statement"]["key"]


async def test_a_first_visit_finishes_a_round_of_a_leaked_key_and_takes_no_acceptance_from_it(casino):
    first = await casino.seated()
    await first.deal()
    leaked = await active_key(first.player)
    await leak(casino)
    tab = await casino.signed_in(first.player, "/#/table/three-card")
    await tab.reaches("deciding")
    await tab.click("Fold", "ended")

    sent = seeds_sent(tab)
    await tamper(tab, "bet", lambda reply: resign(casino, reply["acceptance"], key=leaked))
    await tab.click("Deal")
    assert await tab.stop_code("fault") == "untrusted-key"
    assert sent == []


async def test_no_bet_goes_on_a_deck_that_a_leaked_key_signed(casino):
    player = await casino.new_player()
    await player.seat()
    key = await leak(casino)
    tab = await casino.seated(player=player)
    await tab.deal()
    await expect(tab.marks.locator("b")).to_have_text(["Shuffled"])
    assert await active_key(player) == key


async def test_a_leak_is_one_notice_on_another_device(casino):
    desktop = await casino.seated()
    await desktop.deal()
    await desktop.click("Fold", "ended")
    await desktop.click("Lobby")
    await desktop.sit("red-dog")
    await desktop.go("History")
    await leak(casino)
    await desktop.player.play({"ante": "1"})
    key = await leak(casino)
    for table in ("three-card", "red-dog"):
        await desktop.player.play({"ante": "1"}, table)

    await desktop.page.reload()
    await expect(desktop.page.get_by_role("alert")).to_contain_text(["The house has a new key"])
    await expect(desktop.page.get_by_role("alert")).to_contain_text(key)
    await expect(desktop.page.get_by_text("New key", exact=True)).to_have_count(3)
    await expect(desktop.button("✕ Failed")).to_have_count(0)
    await desktop.click("I understand, go on")
    await expect(desktop.button("✓ Checked")).to_have_count(4)
    for table, marks in [("three-card", 3), ("red-dog", 1)]:
        await desktop.click("Lobby")
        await desktop.sit(table)
        await expect(desktop.marks).to_have_count(marks)


async def test_a_new_key_that_is_accepted_at_one_table_lifts_the_pause_at_the_others(casino):
    tab = await casino.seated()
    await tab.click("Lobby")
    await leak(casino)
    await tab.sit("three-card", phase="stopped")
    await tab.click("Lobby")
    await tab.sit("red-dog", phase="stopped")
    await tab.click("I understand, go on", "betting")
    await tab.click("Lobby")
    await tab.sit("three-card")
    await tab.deal()


async def test_going_on_pins_only_the_key_that_the_player_was_shown(casino):
    tab = await casino.seated()
    await tab.deal()
    shown = await leak(casino)
    await tab.click("Fold")
    assert await tab.stop_code("surprise") == "untrusted-key"
    await expect(tab.page.get_by_role("alert")).to_contain_text(shown)
    unseen = await leak(casino)
    await tab.click("I understand, go on")
    await expect(tab.page.get_by_role("alert")).to_contain_text(unseen)
