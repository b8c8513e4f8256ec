"""The public page of daily totals."""

import pytest
from playwright.async_api import expect

from cutcard.base.clock import DAY_MS
from tests.cashier.paying import report_wallets
from tests.liability_tree.steps import publish
from tests.web.test_accessibility import LONG_AMOUNT, faults_in
from tests.web.visiting import NARROW_PHONE

pytestmark = pytest.mark.asyncio(loop_scope="session")


async def open_page(casino, **device):
    context = await casino.browser.new_context(base_url=casino.api.url, **device)
    casino.contexts.append(context)
    page = await context.new_page()
    page.on("pageerror", lambda error: casino.complaints.append(str(error)))
    await page.goto("/liabilities")
    return page


async def test_a_stranger_sees_the_totals_beside_the_wallets_and_what_each_is_worth(casino):
    await casino.api.new_player({"USDT": "1000", "ETH": LONG_AMOUNT})
    for hot in (None, "1200", "900"):
        if hot:
            held = {"confirmations": 1, "hot": hot, "unswept": "0", "cold": None}
            await report_wallets(casino.api, currencies={"USDT": held, "ETH": held})
        await publish(casino.house)
        casino.house.clock.advance(DAY_MS)
    page = await open_page(casino, **NARROW_PHONE)
    await expect(page.locator("tbody td").first).to_have_text("12,345.123456789012345678")
    await expect(page.get_by_text("only as good as the players who check it")).to_be_visible()
    await expect(page.get_by_text("This figure is the house's word")).to_be_visible()
    assert await faults_in(page) == []
    await page.get_by_role("button", name="USDT").click()
    assert await page.locator("tbody :is(th, td)").all_text_contents() == [
        *("2026-03-06", "1,000", "900as of 2026-03-06 12:00", "\u2212100 (short)"),
        *("2026-03-05", "1,000", "1,200as of 2026-03-05 12:00", "+200"),
        *("2026-03-04", "1,000", "Not reported", "Unknown"),
    ]
    await expect(page.locator("path.held")).to_have_attribute("d", "M500,0h0L1000,250")


async def test_no_root_a_failed_request_and_earlier_days(casino):
    page = await open_page(casino)
    await expect(page.get_by_role("status")).to_have_text("The house has not signed a total yet.")
    await casino.api.new_player()
    for _ in range(3):
        await publish(casino.house)
        casino.house.clock.advance(DAY_MS)
    await page.route("**/roots", lambda route: route.continue_(url=f"{route.request.url}?limit=2"))
    await page.route("**/roots", lambda route: route.abort(), times=1)
    await page.reload()
    await expect(page.get_by_role("status")).to_have_text("The house did not give its totals.")
    await page.get_by_role("button", name="Try again").click()
    await expect(page.locator("tbody tr")).to_have_count(2)
    await page.get_by_role("button", name="Show earlier days").click()
    await expect(page.locator("tbody tr")).to_have_count(3)
    await expect(page.locator("#more")).to_be_hidden()
