"""Putting chips out: every gesture, tool and reason why Deal waits."""

import pytest
from playwright.async_api import expect

from tests.web.casino import DOUBLE

pytestmark = pytest.mark.asyncio(loop_scope="session")


async def pile(tab, bet):
    """From the bottom up."""
    return await tab.spot(bet).locator(".chip").all_text_contents()


async def test_chips_stack_from_high_to_low_and_come_off_the_top(casino):
    tab = await casino.seated()
    for chip in ("1", "25", "0.1", "5"):
        await tab.pick(f"{chip} USDT chip")
        await tab.spot("ante").click()
    assert (await pile(tab, "ante"), await tab.bets()) == (["25", "5", "1", ".1"], {"ante": "31.1"})
    await tab.spot("ante").click(modifiers=["Shift"])
    assert await pile(tab, "ante") == ["25", "5", "1"]
    await tab.pick("X chip: remove the top chip")
    await tab.spot("ante").click()
    assert await tab.bets() == {"ante": "30"}

    await tab.pick("100 USDT chip")
    await tab.spot("ante").hover()
    await tab.page.mouse.down()
    await expect(tab.spot("ante")).to_have_accessible_name("Ante spot: empty")
    await tab.page.mouse.up()
    assert await tab.bets() == {}

    await tab.spot("ante").click(click_count=5)
    assert await tab.bets() == {"ante": "450"}
    await tab.spot("ante").click()
    assert await tab.bets() == {}


async def test_undo_double_clear_all_and_the_pair_plus_switch(casino):
    tab = await casino.seated()
    for name in ("Undo", DOUBLE, "Clear All", "Re-bet", "Re-bet ×2", "New Game"):  # noqa: RUF001
        await expect(tab.button(name)).to_be_disabled()
    await tab.spot("ante").click()
    await tab.spot("pair_plus").click()
    for name, bets in [
        (DOUBLE, {"ante": "10", "pair_plus": "10"}),
        ("Clear All", {}),
        ("Undo", {"ante": "10", "pair_plus": "10"}),
        ("Undo", {"ante": "5", "pair_plus": "5"}),
    ]:
        await tab.click(name)
        assert await tab.bets() == bets

    switch = tab.page.get_by_role("switch", name="Pair Plus")
    await switch.uncheck()
    await expect(switch).to_contain_text("OFF")
    await expect(tab.spot("pair_plus")).to_be_disabled()
    assert await tab.bets() == {"ante": "5"}
    await switch.check()
    assert await tab.bets() == {"ante": "5", "pair_plus": "5"}
    await tab.button(DOUBLE).click(click_count=7)
    assert await tab.bets() == {"ante": "450", "pair_plus": "450"}


async def test_deal_says_why_it_waits_and_the_six_card_bonus_steps_by_five(casino):
    player = await casino.new_player({"USDT": "59"})
    tab = await casino.seated("three-card-six-bonus", player=player)

    async def waits(reason):
        await expect(tab.button("Deal")).to_be_disabled()
        await expect(tab.button("Deal")).to_have_accessible_description(reason)

    await waits("Place an Ante or a Pair Plus to deal.")
    await tab.pick("25 USDT chip")
    await tab.spot("six_card").click(click_count=3)
    await tab.spot("six_card").click(modifiers=["Shift"])
    assert await tab.bets() == {"six_card": "10"}
    await waits("The 6 Card Bonus needs an Ante or a Pair Plus beside it.")
    await tab.spot("ante").click()
    await waits("Your balance must also cover the Play bet: 60 USDT in all.")
    await tab.spot("ante").click()
    await waits("Your balance does not cover 60 USDT.")
    await tab.spot("ante").click(modifiers=["Shift"])
    await casino.api.deposit(player, "1")
    await expect(tab.button("Deal")).to_be_enabled()


async def test_currency_and_default_chip_are_remembered_and_amounts_stay_exact(casino):
    player = await casino.new_player({"ETH": "10000.000000000000000001"})
    tab = await casino.seated(cards="Kh 9d 4c Js 8d 3c", player=player)
    await tab.page.get_by_label("Currency").select_option("ETH")
    await tab.pick("0.0001 ETH chip")
    await tab.page.reload()
    await tab.reaches("betting")
    await expect(tab.page.get_by_role("radio", name="0.0001 ETH chip")).to_be_checked()
    await tab.deal("ante", "ante", "ante")
    await expect(tab.page.get_by_label("Currency")).to_be_disabled()
    await tab.click("Play", "ended")
    await expect(tab.word).to_contain_text("You win 0.0003 ETH")
    await expect(tab.balance).to_have_text("10,000.000300000000000001")
