"""Signing in, and the pages around the tables."""

import pytest
from playwright.async_api import expect

from cutcard.base.clock import DAY_MS, HOUR_MS
from cutcard.promotions.closing import CLOCK_SKEW_MS
from tests.giveaways.support import enter, finish, start_giveaway
from tests.promotions.support import count, fold, race_request, set_rates, settle_races
from tests.support.processes import run_command
from tests.web.casino import PHONE

pytestmark = pytest.mark.asyncio(loop_scope="session")

MARKUP = '<img src=x onerror="alert(1)"><b>Eve</b>'
ADDRESS = "0x" + "5e" * 20


def section(tab, name):
    return tab.page.get_by_role("region", name=name, exact=True)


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
    for wrong, reason in [("é", "not an API key"), ("wrong", "key")]:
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
    player = await tab.demo_player()
    await player.act(await player.bet({"ante": "1"}, client_seed=MARKUP), "fold")
    await tab.go("History")
    await tab.click("✓ Checked")
    await expect(tab.dialog).to_contain_text("onerror")
    assert await tab.page.locator("main img, main b, dialog img, dialog b").count() == 0
    await tab.click("Close")
    await tab.click("Lobby")
    await expect(tab.page.locator(".lobby")).to_contain_text("Nobody has the referral code")


async def test_history_checks_each_round_and_its_export_agrees_with_the_journal(casino):
    player = await casino.api.new_player()
    for _ in range(20):
        await player.play({"ante": "1"}, "red-dog")
    tab = await casino.seated(player=player, device=PHONE)
    await tab.deal()
    await tab.go("History")
    await expect(tab.button("✓ Checked")).to_have_count(19)
    await tab.click("Show more")
    await expect(tab.button("✓ Checked")).to_have_count(20)
    assert await tab.page.evaluate("document.documentElement.scrollWidth") == PHONE["viewport"]["width"]
    await tab.page.get_by_role("link", name="Resume").click()
    await tab.click("Fold", "ended")
    await tab.go("History")
    names = ("key", "journal", "the house's export")
    key, *files = [await tab.download(f"Download {name}") for name in names]
    assert run_command("cutcard-verify", "--strict", "--key", key, *files).returncode == 0
    assert len(files[1].read_text().splitlines()) == 21


async def test_a_withdrawal_is_confirmed_held_and_cancelled(casino):
    tab = await casino.signed_in(device=PHONE)
    await tab.go("Balances")
    await expect(section(tab, "Deposits")).to_contain_text("1,000 USDT")
    await tab.page.get_by_label("Amount").fill("12.000001")
    for address, outcome in [("nowhere", "address"), (ADDRESS, "Requested: 12.000001 USDT")]:
        await tab.page.get_by_label("Address").fill(address)
        await tab.click("Withdraw")
        await tab.click("Confirm")
        await expect(section(tab, "Withdraw").get_by_role("status")).to_contain_text(outcome)
    row = section(tab, "Your money").get_by_role("row", name="USDT").get_by_role("cell")
    await expect(row).to_have_text(["987.999999", "12.000001"])
    cancel = await tab.button("Cancel").bounding_box()
    assert cancel["x"] + cancel["width"] <= PHONE["viewport"]["width"]
    await tab.click("Cancel")
    await expect(row).to_have_text(["1,000", "0"])
    await expect(section(tab, "Withdrawals")).to_contain_text("cancelled")
    await tab.click("Show the ledger")
    await expect(section(tab, "Ledger").locator("tbody tr")).to_have_count(3)


async def test_limits_and_exclusions_are_set_and_stop_bets(casino):
    tab = await casino.signed_in()
    standing = section(tab, "What holds now")
    await tab.go("Limits")
    await tab.page.get_by_label("At most").fill("9")
    await tab.click("Set limit")
    await expect(standing).to_contain_text("loss a day9 USDT")
    await tab.click("Remove")
    await expect(standing).to_contain_text("ends on")
    await tab.page.get_by_label("Seconds between bets").fill("30")
    await tab.click("Set pace")
    await expect(standing).to_contain_text("30 seconds apart")
    await tab.click("Lobby")
    await tab.sit("three-card")
    await tab.deal(then="betting")
    await expect(tab.hint).to_contain_text("limit")

    casino.house.clock.advance(DAY_MS)
    await tab.go("Limits")
    await tab.page.get_by_label("Exclude me for").select_option("ever")
    await tab.click("Exclude me")
    await tab.click("Close")
    assert (await tab.player.get("/v1/limits"))["self_exclusion_until"] is None
    for name, text in [("Cool off", "cooling off until"), ("Exclude me", "excluded for good")]:
        await tab.click(name)
        await tab.click("Confirm")
        await expect(standing).to_contain_text(text)
    assert (await tab.player.try_bet({"ante": "1"})).json()["code"] == "account-restricted"


async def test_the_race_shows_the_leaders_the_players_place_and_their_prize(casino):
    house, api = casino.house, casino.api
    tab = await casino.signed_in()
    await tab.go("Bet Race")
    await expect(section(tab, "No race yet")).to_be_visible()
    await set_rates(api, house.clock, USDT="1")
    await api.post("/v1/races", race_request(house.clock, name=MARKUP))
    await fold(await api.new_player(), "30")
    await fold(tab.player, "12.345")
    house.clock.advance(HOUR_MS + CLOCK_SKEW_MS)
    await settle_races(house)
    await api.post("/v1/races", race_request(house.clock))
    await tab.page.reload()
    await tab.page.get_by_label("Race").select_option(label=f"{MARKUP} (closed)")
    await expect(section(tab, MARKUP).get_by_role("row").last).to_have_text("2You$12.340.25 BTC")
    await expect(section(tab, "Your prizes")).to_contain_text("0.25 BTC")


async def test_a_referrer_copies_their_link_and_claims_commission(demo):
    await demo.api.post("/v1/referral/terms", {"basis": "counted", "share": "0.005"})
    demo.house.clock.advance(1)
    referrer = await demo.api.new_player({})
    await fold(await demo.api.new_player({}, referrer=referrer.referral_code), "100")
    await count(demo.house)
    tab = await demo.signed_in(referrer)
    await tab.page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    await tab.go("Referrals")
    await expect(section(tab, "Invite a friend")).to_contain_text("0.5% of what they wager")
    await tab.click("Copy link")
    await expect(section(tab, "Invite a friend")).to_contain_text("Copied.")
    link = await tab.page.evaluate("navigator.clipboard.readText()")
    assert link == f"{demo.api.url}/?ref={referrer.referral_code}"
    await tab.click("Claim 0.5 USDT")
    await expect(tab.balance).to_have_text("10,000.5")
    await expect(section(tab, "Claims")).to_contain_text("0.5 USDT")


async def test_the_giveaway_shows_tickets_then_winners_and_gives_the_draws_file(casino):
    house = casino.house
    draw = await start_giveaway(casino.api, house.clock)
    [player] = await enter(casino.api, "12.5")
    await count(house)
    tab = await casino.signed_in(player, "/#/giveaway")
    await expect(section(tab, "Daily")).to_contain_text("12.5 of 12.5")
    await finish(house, house.clock, draw)
    await tab.page.reload()
    await tab.page.get_by_role("row", name="drawn").get_by_role("button", name="Details").click()
    await expect(tab.dialog.get_by_role("row").last).to_have_text("1You0.5 BTC")
    key = casino.folder / "house.pem"
    key.write_text(await casino.api.first_public_key())
    assert (
        run_command("cutcard-verify", "--key", key, await tab.download("Download the draw")).returncode == 0
    )
