"""Starting the casino, and signing in."""

import pytest
from playwright.async_api import expect

from tests.web.visiting import MARKUP, section

pytestmark = pytest.mark.asyncio(loop_scope="session")


async def test_the_page_runs_under_a_policy_that_allows_only_its_own_files(casino):
    policy = (await casino.api.http.get("/")).headers["content-security-policy"]
    sources = {source for directive in policy.split("; ") for source in directive.split()[1:]}
    assert policy.startswith("default-src 'none'")
    assert sources == {"'none'", "'self'", "'script'"}


async def test_without_https_the_page_says_so(casino):
    tab = await casino.visit("about:blank")
    await tab.page.add_init_script("Object.defineProperty(globalThis, 'isSecureContext', { value: false })")
    await tab.page.goto("/")
    await expect(tab.page.get_by_role("alert")).to_contain_text("This page needs HTTPS")


async def test_a_real_house_asks_for_a_key_and_keeps_it_for_the_tab_only(casino):
    player = await casino.api.new_player()
    tab = await casino.visit()
    await tab.page.get_by_role("link", name="Red Dog").click()
    for wrong, reason in [
        ("ccp_é", "not an API key"),
        ("ccp_wrong", "Check that you copied all of it"),
        ("cco_" + "k" * 43, "player's key"),
    ]:
        await tab.page.get_by_label("API key").fill(wrong)
        await tab.click("Sign in")
        await expect(tab.page.locator("form .bad")).to_contain_text(reason)
    await tab.page.get_by_label("API key").fill(f" {player.key} ")
    await tab.click("Sign in", "betting")
    assert player.key not in await tab.page.evaluate("JSON.stringify(localStorage)")
    await tab.go("Account")
    await tab.click("Sign out")
    await tab.dialog.get_by_role("button", name="Sign out").click()
    await expect(tab.page.get_by_label("API key")).to_be_visible()
    assert player.key not in await tab.page.evaluate("JSON.stringify(sessionStorage)")
    await tab.page.get_by_label("API key").fill(player.key)
    await tab.page.get_by_label("Stay signed in").check()
    await tab.click("Sign in")
    await expect(tab.balance).to_have_text("1,000")
    assert player.key in await tab.page.evaluate("JSON.stringify(localStorage)")


async def test_another_house_at_the_same_address_needs_the_players_word(casino):
    tab = await casino.signed_in()
    await expect(tab.balance).to_be_visible()
    facts = await casino.api.get("/v1/house")
    await tab.page.route("**/v1/house", lambda route: route.fulfill(json=facts | {"house": "house-other"}))
    await tab.page.reload()
    await expect(tab.page.get_by_role("alert")).to_contain_text(facts["house"])
    await tab.click("Trust the new house")
    await expect(tab.page.get_by_role("link", name="Sign in")).to_be_visible()


async def test_markup_in_a_name_or_a_seed_stays_text(demo):
    tab = await demo.visit("/?ref=NOBODY#/account")
    await tab.page.get_by_label("Name").fill(MARKUP)
    await tab.click("Start playing")
    await expect(section(tab, "You")).to_contain_text(MARKUP)
    assert await tab.page.locator("main img, main b").count() == 0
    await tab.click("Lobby")
    await expect(tab.page.locator(".lobby")).to_contain_text("Nobody has the referral code")

    tab = await demo.signed_in(await demo.api.new_player())
    player = tab.player
    await player.act(await player.bet({"ante": "1"}, client_seed=MARKUP), "fold")
    await tab.go("History")
    await tab.click("✓ Checked")
    await expect(tab.dialog).to_contain_text("onerror")
    assert await tab.page.locator("main img, main b, dialog img, dialog b").count() == 0
