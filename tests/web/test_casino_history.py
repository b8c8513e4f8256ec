"""History: its filters and chart, a round's dialog, and the files for an offline verifier."""

import pytest
from playwright.async_api import expect

from tests.promotions.support import DEALER_DOES_NOT_QUALIFY, reverse, set_rates
from tests.support.processes import run_command
from tests.web.casino import stacking
from tests.web.visiting import arrive, section

pytestmark = pytest.mark.asyncio(loop_scope="session")

DEALER_WINS = "Kh 9d 4c As 8d 3c"


async def play(player, cards, ante, table="three-card", currency="USDT"):
    await player.seat(table)
    with stacking(cards) as seed:
        await player.shuffle(table)
    return await player.act(await player.bet({"ante": ante}, table, currency, client_seed=seed), "play")


async def test_rounds_are_filtered_charted_and_open_on_their_cards_bets_and_payout(casino):
    await set_rates(casino.api, casino.house.clock, USDT="2")
    player = await casino.api.new_player({"USDT": "1000", "BTC": "1"})
    won = await play(player, DEALER_DOES_NOT_QUALIFY, "100", "three-card-classic")
    await play(player, DEALER_WINS, "0.001", currency="BTC")
    tab = await arrive(casino, player, "/#/history")
    lost = await play(player, DEALER_WINS, "20", "three-card-classic")
    rounds, chart = section(tab, "Rounds"), section(tab, "You and the odds")
    await expect(rounds).to_contain_text("3 of your 3 rounds")
    # The Ante's edge at this table is 3.37%, and the Antes come to 120.
    await expect(chart.locator("dd")).to_have_text(
        ["+60 USDT≈ $120.00", "\N{MINUS SIGN}4.05 USDT≈ \N{MINUS SIGN}$8.10"]
    )
    await expect(chart.locator("polyline.actual")).to_have_attribute("points", "0,961 500,0 1000,384")
    for name, option, shown in [
        ("Coin", "BTC", 1),
        ("Table", "Three Card Classic", 2),
        ("Result", "Lost", 2),
    ]:
        await tab.page.get_by_role("combobox", name=name).select_option(label=option)
        await expect(rounds).to_contain_text(f"{shown} of your 3 rounds")
        await expect(chart).to_contain_text("1 settled round in BTC" if name == "Coin" else "in USDT")
        await tab.page.get_by_role("combobox", name=name).select_option(index=0)
        await expect(rounds).to_contain_text("3 of your 3 rounds")

    await tab.button("✓ Checked").last.click()
    await expect(tab.dialog.locator(".card:visible")).to_have_count(6)
    await expect(tab.dialog.locator(".story li")).to_have_count(5)
    await expect(tab.dialog).to_contain_text("Result+100 USDT ≈ $200.00")
    await expect(tab.dialog).to_contain_text(f"Round id{won['id']}")
    await expect(tab.dialog.locator(".hands").first).to_be_in_viewport()
    await tab.click("Close")
    await reverse(casino.api, lost)
    await expect(chart).to_contain_text("1 settled round in USDT")
    await rounds.get_by_role("row", name="Reversed").get_by_role("button").click()
    await expect(tab.dialog).to_contain_text("Its reason: malfunction")
    await tab.click("Close")

    await tab.page.context.clock.fast_forward("25:00:00")
    await tab.page.get_by_role("combobox", name="Played").select_option(label="Last 24 hours")
    await expect(rounds).to_contain_text("0 of your 3 rounds")
    await tab.click("Download journal")
    await expect(tab.dialog).to_contain_text("A journal stays in the browser where you played")


async def test_each_round_is_checked_and_the_export_agrees_with_the_journal(casino):
    player = await casino.api.new_player()
    for _ in range(20):
        await player.play({"ante": "1"}, "red-dog")
    tab = await casino.seated(player=player)
    await tab.deal()
    await tab.go("History")
    await expect(tab.button("✓ Checked")).to_have_count(19)
    await tab.click("Show more")
    await expect(tab.button("✓ Checked")).to_have_count(20)
    await tab.page.get_by_role("link", name="Resume").click()
    await tab.click("Fold", "ended")
    await tab.go("History")
    names = ("key", "journal", "whole evidence")
    key, *files = [await tab.download(f"Download {name}") for name in names]
    assert run_command("cutcard-verify", "--strict", "--key", key, *files).returncode == 0
    assert (await tab.verify("Download whole evidence"))["proofs"] == 21
