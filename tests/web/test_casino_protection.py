"""Limits, breaks and self-exclusion, and signing out."""

import pytest
from playwright.async_api import expect

from cutcard.base.clock import DAY_MS
from tests.web.casino import Tab
from tests.web.visiting import arrive, notices, section

pytestmark = pytest.mark.asyncio(loop_scope="session")


async def test_limits_and_breaks_are_set_undone_and_explained_in_local_time(casino):
    tab = await arrive(casino, await casino.api.new_player(), "/#/limits")
    standing = section(tab, "What holds now")
    await expect(section(tab, "Set a limit")).to_contain_text("A limit covers one coin")
    for typed, outcome in [("1,000", "could mean 1000 or 1"), ("9,5", "Saved")]:
        await tab.page.get_by_label("At most").fill(typed)
        await tab.click("Set limit")
        await expect(section(tab, "Set a limit").get_by_role("status")).to_contain_text(outcome)
    await expect(standing).to_contain_text("What I lose in a day, in USDT only")
    await expect(standing).to_contain_text("0 used, 9.5 left until 5 Mar 2026, 09:00")
    await tab.click("Remove")
    await expect(standing).to_contain_text("Ends on 5 Mar 2026, 21:00")
    await tab.click("Undo change")
    await expect(tab.button("Remove")).to_be_visible()
    for seconds, outcome in [("1", "1 second apart"), ("0", "The pace of 1 second ends on")]:
        await tab.page.get_by_label("Seconds between bets").fill(seconds)
        await tab.click("Set pace")
        await expect(standing).to_contain_text(outcome)
    await tab.click("Keep my pace")
    await expect(standing).not_to_contain_text("ends on")
    held = await tab.player.get("/v1/limits")
    assert [each["pending"] for each in held["limits"] + held["paces"]] == [None, None]
    await tab.click("Lobby")
    await tab.sit("three-card")
    await tab.deal(then="betting")
    await expect(tab.hint).to_contain_text("until 5 Mar 2026, 09:00")

    casino.house.clock.advance(DAY_MS)
    await tab.go("Limits")
    await tab.page.get_by_label("Exclude me for").select_option("ever")
    await tab.click("Exclude me")
    await tab.click("Close")
    assert (await tab.player.get("/v1/limits"))["self_exclusion_until"] is None
    for name, text in [("Take a break", "on a break until 6 Mar 2026, 21:00"), ("Exclude me", "for good")]:
        await tab.click(name)
        await tab.click("Confirm")
        await expect(standing).to_contain_text(text)
    await tab.page.get_by_label("Exclude me for").select_option("a year")
    await tab.click("Exclude me")
    await tab.click("Confirm")
    await expect(section(tab, "Self-exclusion")).to_contain_text("One already runs for good")
    assert (await tab.player.try_bet({"ante": "1"})).json()["code"] == "account-restricted"


async def test_a_self_exclusion_confirmed_offline_is_sent_once_at_the_next_visit(casino):
    tab = await arrive(casino, await casino.api.new_player(), "/#/limits")
    context = tab.page.context
    await context.set_offline(True)
    await tab.click("Exclude me")
    await tab.click("Confirm")
    await expect(section(tab, "Self-exclusion").get_by_role("status")).to_contain_text("Not saved yet")
    await expect(tab.page.locator("#offline")).not_to_contain_text("nothing is lost")
    await tab.page.close()
    await context.set_offline(False)
    assert (await tab.player.get("/v1/me"))["self_exclusion_until"] is None

    again = await Tab.open(casino, context, "/#/table/three-card")
    await again.reaches("betting")
    until = (await tab.player.get("/v1/me"))["self_exclusion_until"]
    assert until == "2026-09-03T12:00:00.000Z"
    await expect(notices(again)).to_contain_text("self-exclusion that you asked for earlier is now saved")
    casino.house.clock.advance(DAY_MS)
    await again.page.reload()
    await again.reaches("betting")
    assert (await tab.player.get("/v1/me"))["self_exclusion_until"] == until


async def test_signing_out_covers_every_tab_whichever_way_it_keeps_the_key(casino):
    player = await casino.api.new_player()
    alone = await casino.visit("/#/wallet")
    context = alone.page.context
    away, first = [await Tab.open(casino, context, "/#/account") for _ in range(2)]
    for tab in (alone, away, first):
        await tab.page.get_by_label("API key").fill(player.key)
        await tab.page.get_by_label("Stay signed in").set_checked(tab is first)
        await tab.click("Sign in")
        await expect(tab.balance).to_have_text("1,000")
    second = await Tab.open(casino, context, "/#/account")
    await expect(section(second, "You")).to_contain_text(player.key)
    await away.page.goto("/verify")

    await first.click("Sign out")
    await first.dialog.get_by_role("button", name="Sign out").click()
    await away.page.go_back()
    for tab in (first, second, alone, away):
        await expect(section(tab, "Have an account")).to_be_visible()
        kept = await tab.page.evaluate("JSON.stringify([localStorage, sessionStorage])")
        assert player.key not in kept + await tab.page.content()
