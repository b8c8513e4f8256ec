"""Making and following promotions in the office."""

import pytest
from playwright.async_api import expect

from cutcard.base.clock import HOUR_MS
from cutcard_verify.protocol.encoding import format_time
from tests.promotions.support import count, fold, set_rates
from tests.web.office import open_office
from tests.web.test_accessibility import faults_in
from tests.web.visiting import NARROW_PHONE

pytestmark = pytest.mark.asyncio(loop_scope="session")
# The fields are in UTC wherever the operator is.
PHONE_IN_TOKYO = NARROW_PHONE | {"timezone_id": "Asia/Tokyo"}


async def test_a_race_is_made_followed_published_and_ended(casino):
    api, house = casino.api, casino.house
    await set_rates(api, house.clock, USDT="1")
    tab = await open_office(casino, "promotions", path="promotions", device=PHONE_IN_TOKYO)
    field = tab.page.get_by_label
    end = format_time(house.clock() + 2 * HOUR_MS)[:16]
    await field("Name", exact=True).fill("<b>Sprint</b>")
    await field("Ends").fill(end)
    await field("Repeats").select_option("daily")
    await field("Prizes, one").fill("500 250 100")
    await tab.click("Make race")
    await expect(tab.panel("New race")).to_contain_text("Put one prize on each line")
    await field("Prizes, one").fill("500\n\n 2,5 \n")
    await tab.confirm("Make race")
    await expect(tab.news).to_have_text("The race is made.")
    assert await faults_in(tab.page) == []
    race = (await api.get("/v1/races"))["races"][-1]
    assert (race["prizes"], race["end"][:16], race["repeat"]) == (["500", "2.5"], end, "daily")
    player = await api.new_player()
    await fold(player, "10")
    await count(house)
    await tab.page.get_by_role("row", name="Running").get_by_role("link").click()
    await tab.shows("<b>Sprint</b>")
    [[place, who, _, counted, prize]] = await tab.rows("Standings")
    assert (place, who, counted, prize) == ("1st", player.id, "$10.00", "500 USDT")
    await tab.confirm("Make public")
    await expect(tab.news).to_contain_text("Anyone can read")
    address = await tab.panel("Race").get_by_role("link").get_attribute("href")
    assert (await api.with_key(None).get(address))["players"] == 1
    assert await faults_in(tab.page) == []
    await tab.confirm("Stop repeating")
    await expect(tab.panel("Race")).to_contain_text("Stopped")
    await expect(tab.panel("Race")).not_to_contain_text("It closes")
    house.clock.advance(2 * HOUR_MS)
    await tab.page.reload()
    await expect(tab.panel("Race")).to_contain_text("After a first rate for its rounds, it waits 10 minutes")
    await tab.confirm("Cancel race")
    await expect(tab.news).to_have_text("The race is cancelled.")
    assert (await api.get("/v1/races", state="open"))["races"] == []
    await tab.go("Promotions")
    await expect(tab.panel("Cancelled races")).to_contain_text("<b>Sprint</b>")


async def test_a_giveaway_is_made_followed_and_ended(casino):
    await set_rates(casino.api, casino.house.clock, USDT="1")
    tab = await open_office(casino, "promotions", path="promotions/giveaways", device=NARROW_PHONE)
    await tab.page.get_by_label("Name").fill("Daily")
    await tab.page.get_by_label("Prizes, one").fill("250\n100")
    await tab.confirm("Make giveaway")
    await expect(tab.news).to_have_text("The giveaway is made.")
    casino.house.clock.advance(1)
    await fold(await casino.api.new_player(), "12.5")
    await count(casino.house)
    await tab.confirm("Stop")
    await expect(tab.news).to_have_text("The giveaway is stopped.")
    assert ["Running", "1", "12.5"] in [row[1:4] for row in await tab.rows("Draws")]
    assert await faults_in(tab.page) == []
    await tab.confirm("Cancel draw")
    await expect(tab.news).to_have_text("The draw is cancelled.")
    assert {draw["state"] for draw in (await casino.api.get("/v1/draws"))["draws"]} == {"cancelled"}


async def test_a_missing_rate_is_set_with_its_effect_shown_and_corrected(casino):
    await fold(await casino.api.new_player({"ETH": "1"}), "0.01", "ETH")
    await count(casino.house)
    tab = await open_office(casino, "promotions", path="promotions/rates", device=NARROW_PHONE)
    field = tab.page.get_by_label
    await expect(tab.page.get_by_text("Waiting for a dollar rate: 1 round in ETH.")).to_be_visible()
    await field("Currency").select_option("ETH")
    await field("Dollars for one coin").fill("250000")
    await tab.click("Set rate")
    await expect(tab.dialog).to_contain_text("values 1 earlier round, at $2,500.00.")
    await tab.dialog.get_by_role("button", name="Set rate").click()
    await field("Right rate").fill("2500")
    await field("Reason").fill("Two zeros too many")
    await tab.confirm("Correct rate")
    await expect(tab.panel("History")).to_contain_text("$2,500Corrected from $250,000")
    assert await faults_in(tab.page) == []
    await field("Currency").select_option("ETH")
    await field("Dollars for one coin").fill("25")
    await tab.click("Set rate")
    await expect(tab.dialog).to_contain_text("far from the last rate")
    await tab.click("Close")
    assert [rate["rate"] for rate in (await casino.api.get("/v1/rates"))["rates"]] == ["2500"]


async def test_commission_is_set_for_all_and_for_one_referrer(casino):
    api = casino.api
    referrer = await api.new_player()
    tab = await open_office(casino, "promotions", path="promotions/commission", device=NARROW_PHONE)
    field = tab.page.get_by_label
    await field("Share").fill("250")
    await tab.click("Set terms")
    await expect(tab.panel("Set terms")).to_contain_text("at most 100%")
    await field("Share").fill("25%")
    await tab.confirm("Set terms")
    await expect(tab.panel("The house's terms")).to_contain_text("25% of the theoretical win")
    await field("Share").fill("0.5")
    await tab.page.get_by_role("combobox").select_option("counted")
    await field("One referrer's id").fill(referrer.id)
    await tab.confirm("Set terms")
    await expect(tab.panel("Referrers with their own terms")).to_contain_text("0.5% of the counted stakes")
    casino.house.clock.advance(1)
    await fold(await api.new_player(referrer=referrer.referral_code), "100")
    await count(casino.house)
    await tab.confirm("Clear")
    await expect(tab.panel("Referrers with their own terms")).to_contain_text("None.")
    assert await tab.rows("Commission") == [[referrer.id, "0.5 USDT", "0 USDT", "0.5 USDT"]]
    assert await faults_in(tab.page) == []
