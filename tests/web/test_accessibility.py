"""Every page but the tables on a narrow phone, with the longest content that it can have, under axe-core."""

import pytest
from playwright.async_api import expect

from cutcard.base.clock import HOUR_MS
from cutcard.promotions.closing import CLOCK_SKEW_MS
from tests.giveaways.support import start_giveaway
from tests.liability_tree.steps import publish
from tests.promotions.support import count, fold, race_request, set_rates, settle_races
from tests.support.signing import signing_player
from tests.web.joining import casino_with_terms, invite, pass_check, shown_phrase, sign_in
from tests.web.pages import VerifierPage, vector
from tests.web.visiting import (
    ADDRESS,
    NARROW_PHONE,
    adjust,
    arrive,
    axe_violations,
    notices,
    section,
    send_withdrawal,
)

pytestmark = pytest.mark.asyncio(loop_scope="session")

PAGES = ("History", "Balances", "Deposit", "Limits", "Bet Race", "Giveaway", "Referrals", "Account")
LONG_AMOUNT = "12345.123456789012345678"
LONG_WORD = "Donaudampfschifffahrtsgesellschaftskapitän"
OVERFLOWS = """(width) => [document.documentElement, ...document.querySelectorAll("body *")]
    .filter((box) => box.checkVisibility() && !box.closest(".unseen, svg, .emblem, textarea, input, select"))
    .filter((box) => box.getBoundingClientRect().right > width + 0.5
        || (getComputedStyle(box).overflowX !== "visible" && box.scrollWidth > box.clientWidth + 1))
    .map((box) => `too wide: ${box.tagName}.${box.className} ${box.textContent.slice(0, 40)}`)"""
TOO_SMALL = """() => [
    ...[...document.querySelectorAll("button, .button, select, .field input, summary")]
        .filter((control) => control.checkVisibility() && control.getBoundingClientRect().height < 43.99),
    ...[...document.querySelectorAll("body *:not(.card *)")]
        .filter((box) => [...box.childNodes].some((child) => child.data?.trim()) && box.checkVisibility())
        .filter((box) => parseFloat(getComputedStyle(box).fontSize) < 11),
].map((box) => `too small: ${box.tagName}.${box.className} ${box.textContent.slice(0, 40)}`)"""


async def faults_in(page):
    too_wide = await page.evaluate(OVERFLOWS, page.viewport_size["width"])
    return too_wide + await page.evaluate(TOO_SMALL) + await axe_violations(page)


async def unfold(page):
    await page.evaluate("document.querySelector('details')?.setAttribute('open', '')")


async def busy_player(casino):
    """One with something long in every list."""
    house, api = casino.house, casino.api
    await start_giveaway(api, house.clock, name=LONG_WORD)
    await set_rates(api, house.clock, ETH="2500", BTC="60000")
    await api.post("/v1/referral/terms", {"share": "0.25"})
    await api.post("/v1/races", race_request(house.clock, currency="ETH", prizes=[LONG_AMOUNT]))
    player = await api.new_player({"ETH": LONG_AMOUNT, "USDT": "1000"}, name=LONG_WORD)
    await fold(player, "10")
    house.clock.advance(HOUR_MS + CLOCK_SKEW_MS)
    await settle_races(house)
    await api.post(
        "/v1/races", race_request(house.clock, name=LONG_WORD, currency="ETH", prizes=[LONG_AMOUNT])
    )
    friend = await api.new_player({"ETH": "1"}, referrer=player.referral_code)
    for who, table in [(friend, "three-card"), (player, "red-dog"), (player, "three-card")]:
        await who.play({"ante": "0.012345678901234567"}, table, "ETH")
    await player.play({"ante": "25", "pair_plus": "5", "six_card": "5"}, "three-card-six-bonus")
    await player.bet({"ante": "5"})
    await count(house)
    await adjust(api, player, LONG_AMOUNT, LONG_WORD, "ETH")
    for reference in ("pending", "sent"):
        body = {"currency": "ETH", "amount": LONG_AMOUNT, "address": ADDRESS, "reference": reference}
        withdrawal = await player.post("/v1/withdrawals", body)
    await send_withdrawal(api, withdrawal, "0x" + "ab" * 32)
    limit = {"kind": "deposit", "period": "month", "currency": "ETH"}
    await player.post("/v1/limits", limit | {"amount": LONG_AMOUNT})
    await player.post("/v1/limits/remove", limit)
    await api.deposit(player, LONG_AMOUNT, "ETH")
    await publish(house)
    return player


async def tour(casino, device):
    """Gives the page as each view shows, and the view's name."""
    player = await busy_player(casino)
    tab = await arrive(casino, None, "/#/sign-in", device)
    page = tab.page
    yield page, "sign-in"
    await page.get_by_label("API key").fill(player.key)
    await tab.click("Sign in")
    await expect(tab.button("Dismiss")).to_be_visible()
    await expect(page.locator("#counted")).to_contain_text("✓")
    yield page, "lobby"
    await tab.click("Dismiss")
    openers = {
        "History": page.get_by_role("row", name="ETH").get_by_role("button").first,
        "Giveaway": page.get_by_role("button", name="Details").first,
        "Limits": tab.button("Take a break"),
    }
    for title in PAGES:
        await tab.go(title)
        yield page, title
        if title in openers:
            await openers[title].click()
            await expect(tab.dialog).to_be_visible()
            await unfold(page)
            yield page, f"{title}, its dialog"
            await tab.click("Close")
    await page.goto("/verify")
    await VerifierPage(page).verify(vector("honest-three-card-six-bonus"))
    await unfold(page)
    await page.get_by_text("Show the decks and each check").first.click()
    await expect(page.locator(".step").first).to_be_visible()
    yield page, "verifier"


async def test_every_page_fits_a_narrow_phone_and_passes_axe(casino):
    found = {name: await faults_in(page) async for page, name in tour(casino, NARROW_PHONE)}
    assert found == {name: [] for name in found}


async def joining_tour(casino, device):
    """As `tour` does, for the ways to get a phrase and to replace one."""
    tab = await arrive(casino, None, "/#/sign-in", device)
    page = tab.page
    await unfold(page)
    yield page, "sign-in"
    await page.goto(await invite(casino, await casino.api.new_player()))
    await page.get_by_label("I accept").check()
    yield page, "terms"
    await tab.click("Show my 12 words")
    await shown_phrase(tab)
    yield page, "words"
    await pass_check(tab)
    yield page, "check"

    player = await signing_player(casino.api)
    await page.goto(await invite(casino, player, replaces_keys=True))
    await tab.click("Show my 12 words")
    await pass_check(tab)
    await tab.click("Replace my phrase")
    await expect(section(tab, "Your new phrase is waiting")).to_be_visible()
    yield page, "waiting"
    await page.reload()
    await sign_in(tab, player.phrase)
    await expect(notices(tab)).to_contain_text("Stop the change")
    await expect(page.locator(".lobby")).to_be_visible()
    yield page, "warning"
    await page.goto("/#/account")
    await expect(section(tab, "For a bot")).to_be_visible()
    yield page, "account"
    await tab.click("Show play secret")
    yield page, "play secret"


async def test_every_step_of_joining_fits_a_narrow_phone_and_passes_axe(browser, tmp_path, keys_dir):
    site = f"https://accounts.{'long' * 8}.example/join"
    async with casino_with_terms(browser, tmp_path, keys_dir, sign_up_url=site) as casino:
        found = {name: await faults_in(page) async for page, name in joining_tour(casino, NARROW_PHONE)}
    assert found == {name: [] for name in found}
