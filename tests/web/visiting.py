"""What the tests of the pages around the tables share."""

from datetime import UTC, datetime
from pathlib import Path

import pytest
from playwright.async_api import expect

# Nine hours ahead of UTC, so that a time or a date that is not local shows.
NARROW_PHONE = {
    "viewport": {"width": 360, "height": 640},
    "has_touch": True,
    "is_mobile": True,
    "timezone_id": "Asia/Tokyo",
    "locale": "en-GB",
}
ADDRESS = "0x" + "5e" * 20
MARKUP = '<img src=x onerror="alert(1)"><b>Eve</b>'
POLL_MS = 5000
AXE = Path(__file__).parents[2] / "node_modules" / "axe-core" / "axe.min.js"
VIOLATIONS = """async () => (await axe.run({ resultTypes: ["violations"] })).violations.flatMap(
    ({ id, nodes }) => nodes.map(({ target }) => `${id}: ${target}`))"""


async def arrive(casino, player, path, device=NARROW_PHONE):
    """In a browser whose clock agrees with the house's."""
    tab = await casino.visit("about:blank", player, device)
    await tab.page.context.clock.install(time=datetime.fromtimestamp(casino.house.clock() / 1000, UTC))
    await tab.page.goto(path)
    await expect(tab.page.get_by_role("heading", level=1)).to_be_visible()
    return tab


async def skip_to_next_poll(tab):
    await tab.page.context.clock.fast_forward(POLL_MS)


async def axe_violations(page):
    if not AXE.exists():
        pytest.skip("axe-core is not installed: run `npm ci`")
    if not await page.evaluate("'axe' in globalThis"):
        await page.evaluate(AXE.read_text(encoding="utf-8"))
    return await page.evaluate(VIOLATIONS)


def section(tab, name):
    return tab.page.get_by_role("region", name=name, exact=True)


def notices(tab):
    return tab.page.get_by_role("complementary", name="Notices")


async def send_withdrawal(api, withdrawal, transaction_id=None):
    """Without a transaction's id, it is left with its payer."""
    path = f"/v1/withdrawals/{withdrawal['id']}"
    await api.post(f"{path}/approve")
    await api.post(f"{path}/claim", {"payer": "payer"})
    if transaction_id:
        await api.post(f"{path}/sent", {"payer": "payer", "transaction_id": transaction_id})


async def adjust(api, player, amount, reason, currency="USDT"):
    body = {
        "direction": "credit",
        "currency": currency,
        "amount": amount,
        "reason": reason,
        "reference": reason,
    }
    await api.post(f"/v1/players/{player.id}/adjustments", body)
