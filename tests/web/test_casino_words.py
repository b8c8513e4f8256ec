"""What the table says and keeps: currencies, keys, results, greyed controls and refusals."""

import pytest
from playwright.async_api import expect

from cutcard.base.clock import DAY_MS
from tests.web.casino import DESKTOP, HALVE

pytestmark = pytest.mark.asyncio(loop_scope="session")

TOKYO = DESKTOP | {"timezone_id": "Asia/Tokyo", "locale": "en-GB"}


async def test_only_a_round_in_play_sets_the_currency_and_d_deals_wherever_the_focus_is(casino):
    tab = await casino.signed_in(await casino.new_player({"USDT": "100", "BTC": "1"}))
    page, currency = tab.page, tab.page.get_by_label("Currency")

    async def go_back_and_return_with_usdt(phase):
        await page.go_back()
        await currency.select_option("USDT")
        await tab.sit("three-card", phase=phase)

    await tab.sit("three-card")
    await currency.select_option("BTC")
    await currency.press("d")
    await expect(tab.hint).to_have_text("Place an Ante to deal.")
    await tab.spot("ante").click()
    await currency.press("d")
    await tab.reaches("deciding")
    await go_back_and_return_with_usdt("deciding")
    await expect(currency).to_have_value("BTC")
    await expect(currency).to_have_accessible_description("A round keeps its currency until it ends.")
    await currency.click(force=True)
    await expect(tab.hint).to_contain_text("A round keeps its currency until it ends.")
    await tab.click("Fold", "ended")
    await go_back_and_return_with_usdt("betting")
    assert (await currency.input_value(), await tab.bets()) == ("USDT", {})

    await tab.spot("ante").click()
    await tab.click("Cutcard: rules")
    await page.keyboard.press("d")
    await tab.click("Close")
    assert await tab.reaches("betting busy deciding") == "betting"
    await page.keyboard.press("d")
    await tab.reaches("deciding")
    rounds = (await tab.player.get("/v1/rounds"))["rounds"]
    assert [(each["currency"], each["bets"]["ante"]) for each in rounds] == [("USDT", "5"), ("BTC", "0.0005")]


async def test_pair_plus_stays_off_and_brings_back_no_cleared_bet(casino):
    tab = await casino.seated()
    switch = tab.page.get_by_role("switch", name="Pair Plus")
    await tab.spot("pair_plus").click()
    await switch.uncheck()
    await tab.click("Clear All")
    await switch.check()
    assert await tab.bets() == {}

    await tab.spot("pair_plus").click()
    await switch.uncheck()
    await tab.deal()
    await tab.click("Fold", "ended")
    await tab.click("New Game")
    await switch.check()
    assert await tab.bets() == {}

    await switch.uncheck()
    await tab.page.reload()
    await tab.reaches("betting")
    await expect(switch).not_to_be_checked()
    await expect(tab.spot("pair_plus")).to_have_accessible_description("Pair Plus is switched off.")


async def test_words_and_colours_fit_the_result_and_recent_hands_open(casino):
    tab = await casino.seated(cards="Kh 9d 4c Js 8d 3c")
    lit = tab.page.locator(".hit, .at-stake")

    async def tells(words, tone):
        await expect(tab.word).to_have_text(words)
        await expect(tab.word).to_have_attribute("data-tone", tone)
        await expect(lit).to_have_count(0)

    await tab.deal("ante", "pair_plus")
    await tab.click("Play", "ended")
    await tells("You break evenThe dealer does not qualify.", "even")
    await tab.click("Lobby")
    await tab.sit("red-dog", "7c 7d 8h")
    await tab.deal(then="ended")
    await tells("Stakes returnedThe third card misses the pair: a push.", "even")
    await tab.stack("5c 9d Kh")
    await tab.click("Deal", "deciding")
    await expect(lit).to_have_text("Spread 32 to 1")
    await tab.click("Call", "ended")
    await tells("You lose 5 USDTSpread 3: the third card is not between.", "lost")

    await expect(tab.marks.locator("b")).to_have_text(["\u22125 USDT", "Shuffled", "0 USDT"])
    await expect(tab.marks.first).to_have_accessible_name(
        "five of clubs king of hearts nine of diamonds \u22125 USDT deck 3 checked"
    )
    await tab.marks.first.click()
    await expect(tab.dialog.get_by_role("img", name="king of hearts").first).to_be_visible()


async def test_every_grey_control_says_why_before_any_other_note(casino):
    tab = await casino.seated(cards="Kh 9d 4c As 8d 3c", player=await casino.new_player({"USDT": "399"}))

    async def every_grey_control_says_why():
        grey = await tab.page.locator(".table [aria-disabled=true]:visible").all()
        assert grey
        for control in grey:
            reason = await control.get_attribute("title")
            await control.dispatch_event("click")
            assert reason
            assert (await tab.hint.text_content()).startswith(reason)

    await every_grey_control_says_why()
    await tab.pick("100 USDT chip")
    await tab.deal()
    await every_grey_control_says_why()
    await casino.api.deposit(tab.player, "1")
    await tab.click("Fold", "ended")
    await expect(tab.hint).to_have_text(
        "Re-bet \u00d72: Your balance must also cover the Play bet: 400 USDT in all."
        " Also in your ledger: deposit +1 USDT."
    )
    await tab.stack("Kh 9d 4c As 8d 3c")
    await tab.click("Deal", "deciding")
    await casino.api.deposit(tab.player, "1")
    await tab.click("Play", "ended")
    await expect(tab.button("Deal")).to_be_disabled()
    await expect(tab.hint).to_have_text(
        "Your balance must also cover the Play bet: 200 USDT in all. Also in your ledger: deposit +1 USDT."
    )
    await every_grey_control_says_why()


async def test_a_refusal_is_in_a_players_words_and_local_time(casino):
    tab = await casino.seated(device=TOKYO)
    limit = {"kind": "wager", "period": "day", "currency": "USDT", "amount": "12.5"}
    await tab.player.post("/v1/limits", limit)
    await tab.player.post("/v1/pace", {"seconds": 1})
    await tab.deal()
    await tab.click("Fold", "ended")
    await tab.click("Deal")
    await expect(tab.hint).to_have_text(
        "Your daily wager limit in USDT leaves 7.5 USDT until 5 Mar 2026, 09:00, and this needs 10."
    )
    await tab.click(HALVE)
    await tab.click("Deal")
    await expect(tab.hint).to_have_text("Rounds have a set pace. You can bet again in 1 second.")
    await tab.player.post("/v1/cool-off", {"days": 1})
    await tab.click("Deal")
    await expect(tab.hint).to_have_text("You are on a break until 5 Mar 2026, 21:00. You can still withdraw.")
    casino.house.clock.advance(DAY_MS)
    await tab.player.post("/v1/self-exclusion", {"permanent": True})
    await tab.click("Deal")
    await expect(tab.hint).to_have_text("You are excluded from play for good. You can still withdraw.")


async def test_a_table_that_was_closed_on_arrival_reopens(casino):
    await casino.api.post("/v1/tables/three-card/close")
    tab = await casino.seated()
    await tab.spot("ante").click()
    await expect(tab.hint).to_have_text("This table is closed to new bets.")
    await casino.api.post("/v1/tables/three-card/open")
    await tab.click("Deal", "deciding")
