"""Getting an account in the browser, and signing in and out with its phrase."""

import re

import pytest
import pytest_asyncio
from playwright.async_api import expect

from cutcard.base.clock import DAY_MS
from cutcard.client.phrase import new_phrase, read_phrase
from tests.support.api import Api
from tests.support.signing import signing_player
from tests.web.casino import Casino, Tab
from tests.web.joining import (
    STORED,
    TERMS,
    asked_words,
    casino_with_terms,
    invite,
    keys_of,
    outcome,
    pass_check,
    registered_keys,
    secrets_in,
    shown_phrase,
    sign_in,
    sign_out,
    watch_requests,
)
from tests.web.visiting import section

pytestmark = pytest.mark.asyncio(loop_scope="session")

IS_PRIVATE = """(fields) => fields.map((field) => !field.spellcheck && !field.translate
    && field.type !== "password" && field.autocomplete === "off" && field.writingSuggestions === "false"
    && field.getAttribute("autocorrect") === "off")"""
WITHOUT_ED25519 = """() => {
    const importKey = crypto.subtle.importKey.bind(crypto.subtle);
    crypto.subtle.importKey = (format, key, algorithm, ...rest) =>
        importKey(format, key, algorithm === "Ed25519" ? "unknown" : algorithm, ...rest);
}"""


@pytest_asyncio.fixture(loop_scope="session")
async def open_house(browser, tmp_path, keys_dir):
    async with casino_with_terms(browser, tmp_path, keys_dir, sign_up=True) as opened:
        yield opened


async def players(casino):
    return (await casino.api.get("/v1/players"))["players"]


async def test_a_friend_follows_a_referral_link_accepts_the_terms_and_saves_a_phrase(open_house):
    casino = open_house
    referrer = await casino.signed_in(await casino.api.new_player({}), "/#/referrals")
    tab = await casino.visit(await referrer.page.locator("#referral-link").inner_text())
    sent = watch_requests(tab)
    await tab.page.get_by_role("link", name="Create an account").click()
    await expect(tab.page.get_by_role("group", name="terms")).to_have_text(TERMS)
    await tab.page.get_by_label("Name").fill("Ada")
    await tab.click("Show my 12 words")
    await expect(tab.page.get_by_label("I accept")).to_be_focused()
    await tab.page.get_by_label("I accept").check()
    await tab.click("Show my 12 words")

    phrase = await shown_phrase(tab)
    assert await tab.page.locator(".phrase").evaluate("(list) => list.translate") is False
    assert read_phrase((await tab.download("Download")).read_text()) == phrase
    await tab.click("I have saved them")
    assert secrets_in(await tab.page.inner_text("body"), casino, phrase) == set()
    assert await tab.page.locator("form input").evaluate_all(IS_PRIVATE) == [True] * 3
    asked = await asked_words(tab)
    for place, field in asked.items():
        await field.fill(f" {place}. {phrase.split()[place - 1].upper()} ")
    await asked[max(asked)].fill("misspelt")
    await tab.click("Create my account")
    await expect(outcome(tab)).to_contain_text(f"That is not word {max(asked)}.")
    assert len(await players(casino)) == 1

    await tab.click("See the words again")
    assert await pass_check(tab) == phrase
    await tab.click("Create my account")
    await expect(tab.balance).to_have_text("0")
    joined, _ = await players(casino)
    assert (joined["name"], joined["referrer"]) == ("Ada", referrer.player.id)
    assert await registered_keys(casino, joined["id"]) == keys_of(casino, phrase)
    assert secrets_in(" ".join(sent), casino, phrase) == set()
    assert secrets_in(await tab.page.evaluate(STORED), casino, phrase) == {"play", "withdrawal"}
    assert secrets_in(await tab.page.evaluate("JSON.stringify(localStorage)"), casino, phrase) == set()


async def test_a_sign_up_whose_reply_was_lost_is_sent_again_and_makes_one_account(open_house):
    tab = await open_house.visit("/?ref=NOBODY#/sign-up")
    await tab.page.get_by_label("I accept").check()
    await tab.click("Show my 12 words")
    await pass_check(tab)

    async def lose_a_success(route):
        reply = await route.fetch()
        await (route.abort() if reply.ok else route.fulfill(response=reply))

    await tab.page.route("**/v1/sign-up", lose_a_success)
    await tab.click("Create my account")
    await expect(outcome(tab)).to_contain_text("Try again")
    await tab.page.unroute("**/v1/sign-up")
    await tab.click("Create my account")
    await expect(tab.balance).to_have_text("0")
    assert len(await players(open_house)) == 1


async def test_a_house_that_changes_its_terms_or_closes_during_a_sign_up_makes_no_account(
    open_house, tmp_path
):
    tab = await open_house.visit("/#/sign-up")
    await tab.page.get_by_label("I accept").check()
    await tab.click("Show my 12 words")
    await pass_check(tab)
    newer = tmp_path / "newer.txt"
    newer.write_text("You must be 21 or older.")
    # Settings are frozen, since only a restart changes them.
    settings = vars(open_house.house.settings)
    settings["terms"] = newer
    await tab.click("Create my account")
    await expect(outcome(tab)).to_contain_text("changed its terms")
    settings["sign_up"] = False
    await tab.click("Create my account")
    await expect(outcome(tab)).to_contain_text("closed sign-up")
    assert await players(open_house) == []


async def test_past_the_rate_of_sign_ups_the_page_says_when_to_come_back(browser, new_node, tmp_path):
    async with Api(new_node(sign_up="true", sign_up_rate_limit="1/hour").start().url) as api:
        casino = Casino(browser, None, api, tmp_path)
        tab = await casino.visit("/#/sign-up")
        second = await Tab.open(casino, tab.page.context, "/#/sign-up")
        for each in (tab, second):
            await each.click("Show my 12 words")
            await pass_check(each)
        await tab.click("Create my account")
        await expect(tab.balance).to_have_text("0")
        await second.click("Create my account")
        await expect(outcome(second)).to_contain_text(re.compile(r"Too many accounts.* in \d+ minutes"))
        await tab.page.context.close()
    assert casino.complaints == []


async def test_a_browser_that_cannot_sign_says_so_before_it_shows_any_words(open_house):
    tab = await open_house.visit("/#/sign-up")
    await tab.page.evaluate(WITHOUT_ED25519)
    await tab.page.get_by_label("I accept").check()
    await tab.click("Show my 12 words")
    await expect(outcome(tab)).to_contain_text("This browser is too old")


async def test_a_phrase_signs_in_however_it_is_typed_and_no_mistake_sends_it(casino):
    player = await signing_player(casino.api)
    words = player.phrase.split()
    tab = await casino.visit("/#/wallet")
    sent = watch_requests(tab)
    await expect(section(tab, "New here")).to_contain_text("Ask the house for a link")
    assert await tab.page.locator("textarea").evaluate_all(IS_PRIVATE) == [True]
    misspelt = [*words[:6], "qqq", *words[7:]]
    for typed, reason in [
        (" ".join(misspelt), "Word 7 is not"),
        ("-".join(misspelt), "Word 7 is not"),
        (" ".join(words[:11]), "this has 11"),
        ("abandon " * 12, "do not belong together"),
        (new_phrase(), "No account here has this phrase"),
        (f"{player.key} {player.phrase}", "not an API key"),
        (player.key + player.secrets.play.text, "not an API key"),
        (player.secrets.play.text, "for a bot"),
    ]:
        await sign_in(tab, typed)
        await expect(outcome(tab)).to_contain_text(reason)
    await sign_in(tab, "\n".join(f" {place}.  {word.title()}," for place, word in enumerate(words, 1)))
    await expect(tab.balance).to_have_text("1,000")

    await tab.page.get_by_label("Address", exact=True).fill(player.phrase)
    await expect(tab.page.locator("#address-check")).to_contain_text("An address has no spaces")
    await tab.page.get_by_label("Address", exact=True).fill(player.secrets.play.text)
    await expect(tab.page.locator("#address-check")).to_contain_text("only for a bot")
    assert secrets_in(" ".join(sent), casino, player.phrase) == set()


async def test_signing_out_wipes_the_secrets_from_every_tab(casino):
    player = await signing_player(casino.api)
    alone = await casino.visit("/#/account")
    away, first = [await Tab.open(casino, alone.page.context, "/#/account") for _ in range(2)]
    for tab in (alone, away, first):
        await sign_in(tab, player.phrase, stay=tab is first)
        await expect(tab.balance).to_have_text("1,000")
    second = await Tab.open(casino, alone.page.context, "/#/account")
    await second.click("Show play secret")
    assert secrets_in(await second.page.content(), casino, player.phrase) == {"play"}
    await away.page.goto("/verify")

    await sign_out(first)
    await away.page.go_back()
    for tab in (first, second, alone, away):
        await expect(tab.page.get_by_label("Recovery phrase or API key")).to_be_empty()
        await expect(tab.page.locator("dialog")).to_have_count(0)
        kept = await tab.page.evaluate(STORED) + await tab.page.content()
        assert secrets_in(kept, casino, player.phrase) == set()
        assert "ccp_" not in kept


async def test_a_closed_house_points_to_its_site_whose_link_works_once(browser, tmp_path, keys_dir):
    site = "https://casino.example/join"
    async with casino_with_terms(browser, tmp_path, keys_dir, sign_up_url=site) as casino:
        tab = await casino.visit("/?ref=FRIEND")
        await tab.page.get_by_role("link", name="Create an account").click()
        await expect(tab.page.get_by_role("link", name="Join at casino.example")).to_have_attribute(
            "href", site
        )
        await expect(section(tab, "New here")).to_contain_text("referral code is FRIEND")

        player = await casino.api.new_player()
        link = await invite(casino, player)
        await tab.page.goto(f"{link}).")
        await tab.page.get_by_label("I accept").check()
        await tab.page.get_by_label("Stay signed in").check()
        await tab.click("Show my 12 words")
        phrase = await pass_check(tab)
        await tab.click("Create my account")
        await expect(tab.balance).to_have_text("1,000")
        assert tab.page.url.endswith("#/")
        assert await registered_keys(casino, player.id) == keys_of(casino, phrase)
        kept = await tab.page.evaluate("JSON.stringify(localStorage)")
        assert secrets_in(kept, casino, phrase) == {"play", "withdrawal"}

        another = await invite(casino, await casino.api.new_player())
        await tab.page.goto(another)
        await expect(section(tab, "You are already signed in")).to_be_visible()
        casino.house.clock.advance(DAY_MS)
        for dead in (link, another, link[:-1], "/#/join/"):
            await tab.page.goto("/#/")
            await expect(tab.page.locator(".lobby")).to_be_visible()
            await tab.page.goto(dead)
            await expect(section(tab, "This link does not work")).to_be_visible()


async def test_a_link_that_expires_while_the_phrase_is_saved_says_so(casino):
    tab = await casino.visit(await invite(casino, await casino.api.new_player()))
    await tab.click("Show my 12 words")
    await pass_check(tab)
    casino.house.clock.advance(DAY_MS)
    await tab.click("Create my account")
    await expect(outcome(tab)).to_contain_text("has expired")


async def test_a_demo_deals_a_signed_hand_in_three_clicks_and_the_phrase_is_saved_later(demo):
    tab = await demo.visit()
    await tab.page.get_by_role("link", name="Three Card Poker").click()
    await tab.click("Deal", "deciding")
    await tab.click("Play", "ended")
    assert "cutcard.proof.v2" in await (await tab.demo_player()).export()
    await tab.click("Lobby")
    await expect(tab.page.locator(".lobby")).to_contain_text("not saved yet")
    balance = await tab.balance.inner_text()
    await tab.go("Account")
    await tab.click("Sign out")
    await expect(tab.dialog).to_contain_text("lose this account for good")
    await tab.click("Close")

    await tab.page.get_by_role("link", name="Save my phrase").click()
    phrase = await pass_check(tab)
    await tab.click("Finish")
    await expect(section(tab, "Recovery phrase")).to_contain_text("cannot show them again")
    assert secrets_in(await tab.page.evaluate(STORED), demo, phrase) == {"play", "withdrawal"}
    await sign_out(tab)
    await tab.page.get_by_label("Name").fill(phrase)
    await tab.click("Start playing")
    await expect(outcome(tab)).to_contain_text("not a name")
    await tab.page.get_by_label("Name").fill("ccs_" + "5e" * 32)
    await tab.click("Start playing")
    await expect(outcome(tab)).to_contain_text("only for a bot")
    await sign_in(tab, phrase)
    await expect(tab.balance).to_have_text(balance)


async def test_a_demo_that_has_terms_asks_for_them_first(browser, tmp_path, keys_dir):
    async with casino_with_terms(browser, tmp_path, keys_dir, demo=True) as casino:
        tab = await casino.visit()
        await tab.page.get_by_role("link", name="Red Dog").click()
        await section(tab, "New here").get_by_role("link", name="Create an account").click()
        await expect(tab.page.get_by_label("I accept")).to_be_visible()
