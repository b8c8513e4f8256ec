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
    player = await casino.api.new_player()
    await player.seat()
    await leak(casino)
    tab = await casino.seated(player=player)
    await tab.deal(then=None)
    await expect(tab.hint).to_contain_text("Shuffle")
    assert (await player.seat())["round"] is None
    await tab.click("Shuffle", "betting")
    await tab.click("Deal", "deciding")


async def test_going_on_pins_only_the_key_that_the_player_was_shown(casino):
    tab = await casino.seated()
    await tab.deal()
    shown = await leak(casino)
    await tab.click("Fold")
    assert await tab.stop_code("surprise") == "new-key"
    await expect(tab.page.get_by_role("alert")).to_contain_text(shown)
    unseen = await leak(casino)
    await tab.click("I understand, go on", "ended")
    await tab.click("Deal")
    await expect(tab.page.get_by_role("alert")).to_contain_text(unseen)
