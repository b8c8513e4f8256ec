"""The race, the giveaway and referrals, on their own pages and in the lobby."""

import re
import shlex

import pytest
from playwright.async_api import expect

from cutcard.base.clock import HOUR_MS
from cutcard.promotions.closing import CLOCK_SKEW_MS
from tests.giveaways.support import enter, finish, start_giveaway
from tests.promotions.support import count, fold, race_request, set_rates, settle_races
from tests.support.processes import run_command
from tests.web.visiting import MARKUP, arrive, notices, section, skip_to_next_poll

pytestmark = pytest.mark.asyncio(loop_scope="session")


def places(panel):
    return panel.locator("tbody tr")


async def test_the_race_follows_its_places_and_its_end_and_the_prize_is_announced(casino):
    house, api = casino.house, casino.api
    tab = await arrive(casino, await api.new_player(), "/#/race")
    await expect(section(tab, "No race yet")).to_be_visible()
    await set_rates(api, house.clock, USDT="1")
    await api.post("/v1/races", race_request(house.clock, name=MARKUP))
    await fold(await api.new_player(), "30")
    await fold(tab.player, "8.5")
    await fold(await api.new_player({"ETH": "1"}), "0.01", "ETH")
    await count(house)
    await skip_to_next_poll(tab)
    race = section(tab, MARKUP)
    await expect(places(race).last).to_have_text("2 You$8.500.25 BTC")
    await expect(race).to_contain_text("once there is a dollar rate: 1 round.")

    await set_rates(api, house.clock, ETH="1")
    house.clock.advance(HOUR_MS + CLOCK_SKEW_MS)
    await settle_races(house)
    await expect(notices(tab)).to_contain_text("You won 0.25 BTC for 2nd place in the Bet Race.")
    await expect(race).to_contain_text("Finished")
    await expect(section(tab, "Your prizes")).to_contain_text("0.25 BTC")
    cancelled = await api.post("/v1/races", race_request(house.clock))
    await api.post(f"/v1/races/{cancelled['id']}/cancel")
    await tab.page.reload()
    await tab.click("Dismiss")
    await expect(section(tab, "Hour")).to_contain_text("The house cancelled this race")
    await expect(section(tab, "Hour")).not_to_contain_text("Play a hand")
    await tab.page.get_by_role("combobox", name="Race").select_option(label=f"{MARKUP} (finished)")
    await expect(places(race)).to_have_count(3)


async def test_a_break_warns_of_what_it_costs_and_the_pages_then_say_so(casino):
    house, api = casino.house, casino.api
    draw = await start_giveaway(api, house.clock)
    await api.post("/v1/races", race_request(house.clock))
    leader, _ = await enter(api, "40", "30")
    await count(house)
    tab = await arrive(casino, leader, "/#/limits")
    await tab.click("Take a break")
    await expect(tab.dialog).to_contain_text("give up 0.5 BTC for 1st place in Hour and 40 tickets in Daily")
    await tab.click("Confirm")
    await expect(section(tab, "A break")).to_contain_text("Saved")

    because = "because you are on a break until 5 Mar 2026, 21:00"
    for title, name, text in [
        ("Giveaway", "Daily", f"leaves out your 40 tickets, {because}"),
        ("Bet Race", "Hour", f"You win no prize in this race, {because}"),
    ]:
        await tab.click("Lobby")
        await expect(section(tab, f"{title}: {name}")).to_contain_text(text)
        await tab.go(title)
        await expect(section(tab, name)).to_contain_text(text)
    shown = ["1 You$40.00\N{EN DASH}", re.compile(r"2 \w{16}\$30.000.5 BTC")]
    await expect(places(section(tab, "Hour"))).to_have_text(shown)

    house.clock.advance(HOUR_MS + CLOCK_SKEW_MS)
    await settle_races(house)
    await finish(house, house.clock, draw)
    await skip_to_next_poll(tab)
    await expect(section(tab, "Hour")).to_contain_text(
        "You won no prize, because your account was on a break"
    )
    await expect(places(section(tab, "Hour"))).to_have_text(shown)
    await tab.go("Giveaway")
    await tab.page.get_by_role("row", name="Drawn").get_by_role("button").click()
    await expect(tab.dialog).to_contain_text("Your tickets were left out")


async def test_a_draw_shows_tickets_then_winners_and_gives_all_that_verifies_it(casino):
    house = casino.house
    draw = await start_giveaway(casino.api, house.clock)
    [player] = await enter(casino.api, "12.5")
    await count(house)
    tab = await arrive(casino, player, "/#/giveaway")
    await expect(section(tab, "Daily")).to_contain_text("12.5 of 12.5")
    await expect(tab.page.get_by_role("main")).to_contain_text("except a Play bet that comes back")
    await finish(house, house.clock, draw)
    await expect(notices(tab)).to_contain_text("You won 0.5 BTC for 1st place in the giveaway.")
    await tab.click("Dismiss")
    await expect(tab.page.get_by_role("row", name="Drawn")).to_contain_text("4 Mar 2026")
    await tab.click("Details of Daily, 4 Mar 2026")
    await expect(tab.dialog.get_by_role("row").last).to_have_text("1st You0.5 BTC")
    saved = {path.name: path for path in [await tab.download(f"Download {n}") for n in ("the draw", "key")]}
    command = shlex.split(await tab.dialog.locator("pre").inner_text())
    verified = run_command(*(saved.get(word, word) for word in command))
    assert verified.returncode == 0
    assert "0.5 BTC (you)" in verified.stdout


async def test_the_lobby_counts_down_and_follows_places_and_tables(casino):
    house, api = casino.house, casino.api
    await start_giveaway(api, house.clock)
    await set_rates(api, house.clock, BTC="60000")
    await api.post("/v1/races", race_request(house.clock))
    await api.post("/v1/tables/red-dog/close")
    [player] = await enter(api, "10")
    await count(house)
    tab = await arrive(casino, None, "/")
    race, tile = section(tab, "Bet Race: Hour"), tab.page.locator("[data-table=red-dog]")
    await expect(race).to_contain_text("0.5 · 0.25 BTC≈ $45,000.00 in all")
    await expect(tile).to_contain_text("Closed")
    await api.post("/v1/tables/red-dog/open")
    await tab.page.context.clock.fast_forward("30:00")
    await expect(tile).not_to_contain_text("Closed")
    await expect(race).to_contain_text("Ends in 00:2")
    await expect(tab.page.get_by_role("link", name="Giveaway Ends in 11:2")).to_be_in_viewport()

    await tab.page.get_by_role("link", name="Sign in").click()
    await tab.page.get_by_label("API key").fill(player.key)
    await tab.click("Sign in")
    await expect(race).to_contain_text("1st of 1")
    await enter(api, "20")
    await count(house)
    await skip_to_next_poll(tab)
    await expect(race).to_contain_text("2nd of 2")
    await expect(section(tab, "Giveaway: Daily")).to_contain_text("30, held by 2 players")


async def test_a_referral_link_outlasts_its_address_and_the_referrer_sees_commission_come(demo):
    await demo.api.post("/v1/referral/terms", {"basis": "counted", "share": "0.005"})
    demo.house.clock.advance(1)
    tab = await arrive(demo, await demo.api.new_player({}), "/#/referrals")
    await tab.page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    await expect(section(tab, "Invite a friend")).to_contain_text("0.5% of what they wager")
    await tab.click("Copy link")
    await expect(section(tab, "Invite a friend")).to_contain_text("Copied.")
    link = await tab.page.evaluate("navigator.clipboard.readText()")
    assert link == f"{demo.api.url}/?ref={tab.player.referral_code}"

    friend = await arrive(demo, None, link)
    await friend.page.goto("/#/sign-in")
    await friend.click("Start playing")
    await expect(friend.balance).to_be_visible()
    await (await friend.demo_player()).play({"ante": "100"}, bold=False)
    await count(demo.house)
    await skip_to_next_poll(tab)
    await tab.click("Collect USDT")
    await expect(tab.balance).to_have_text("10,000.5")
    await expect(section(tab, "Collected")).to_contain_text("0.5 USDT")
