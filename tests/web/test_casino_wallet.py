"""The page of balances: withdrawals, deposits and the ledger."""

import pytest
from playwright.async_api import expect

from tests.promotions.support import fold, reverse, set_rates
from tests.web.visiting import ADDRESS, MARKUP, adjust, arrive, notices, section, send_withdrawal

pytestmark = pytest.mark.asyncio(loop_scope="session")

TRON_ADDRESS = "TJaBZwNWCrPYawMiQCCdWNcGQV6qMk7nBy"


async def test_a_withdrawal_is_checked_as_it_is_typed_then_confirmed_held_and_cancelled(casino):
    await set_rates(casino.api, casino.house.clock, USDT="1")
    tab = await arrive(casino, await casino.api.new_player(), "/#/wallet")
    amount, address = (tab.page.get_by_label(name, exact=True) for name in ("Amount", "Address"))
    outcome = section(tab, "Withdraw").get_by_role("status")
    await expect(address).to_have_accessible_description("USDT is sent on Ethereum or Tron.")
    await address.fill(TRON_ADDRESS)
    await expect(address).to_have_accessible_description("✓ An address on Tron.")
    for typed, reason in [("0", "above zero"), ("1,000", "could mean"), ("1001", "at most 1,000 USDT")]:
        await amount.fill(typed)
        await expect(tab.page.locator("#amount-check")).to_contain_text(reason)
        await tab.click("Withdraw")
        await expect(outcome).to_contain_text(reason)
    await tab.click("Max")
    await expect(amount).to_have_accessible_description("1,000 USDT ≈ $1,000.00")
    await amount.fill("12,000001")
    await address.fill("hello")
    await expect(address).to_have_attribute("aria-invalid", "true")
    await tab.click("Withdraw")
    await expect(outcome).to_contain_text("Ethereum")
    await expect(tab.dialog).to_have_count(0)

    await address.fill(f" {ADDRESS} ")
    await tab.click("Withdraw")
    await expect(tab.dialog).to_contain_text(f"12.000001 USDT to {ADDRESS} on Ethereum")
    await tab.click("Confirm")
    rows = section(tab, "Your money").locator("tbody tr")
    await expect(rows).to_have_text(["Available987.999999 USDT≈ $988.00", "Held12.000001 USDT≈ $12.00"])
    await section(tab, "Withdrawals").get_by_role("button", name="Cancel").click()
    await expect(rows).to_have_text(["Available1,000 USDT≈ $1,000.00"])
    await expect(section(tab, "Withdrawals")).to_contain_text("Cancelled")


async def test_the_page_follows_the_money_and_gives_each_amount_part_and_reason(casino):
    api, player = casino.api, await casino.api.new_player()
    tab = await arrive(casino, player, "/#/wallet")
    newest = section(tab, "Ledger").locator("tbody tr").first
    await expect(section(tab, "Withdrawals")).to_contain_text("None yet")
    body = {"currency": "USDT", "amount": "100", "address": ADDRESS, "reference": "first"}
    withdrawal = await player.post("/v1/withdrawals", body)
    await send_withdrawal(api, withdrawal)
    await expect(section(tab, "Withdrawals")).to_contain_text("Being sent")
    await send_withdrawal(api, withdrawal, "0x" + "ab" * 32)
    await expect(section(tab, "Withdrawals")).to_contain_text("Transaction 0xabab")
    await expect(newest).to_have_text(
        "Withdrawal sent4 Mar 2026, 21:00\N{MINUS SIGN}100 USDTfrom held, leaving 0"
    )

    await player.post("/v1/limits", {"kind": "deposit", "period": "day", "currency": "USDT", "amount": "1"})
    await api.deposit(player, "50")
    await expect(newest).to_contain_text("+50 USDTto withdraw only, making 50")
    await expect(section(tab, "Deposits")).to_contain_text("Received, to withdraw only")
    await tab.click("Max")
    await expect(tab.page.get_by_label("Amount", exact=True)).to_have_value("950")
    await adjust(api, player, "5", MARKUP)
    await expect(newest).to_contain_text(f"AdjustmentReason: {MARKUP}")
    await reverse(api, await fold(player, "3", table="three-card-classic"))
    await expect(newest).to_contain_text("Reversed roundReason: malfunction")

    await api.post(f"/v1/players/{player.id}/suspend", {"reason": "We need your papers."})
    refusal = "you cannot bet or withdraw. The house's reason: We need your papers."
    for place in (section(tab, "Withdraw"), notices(tab)):
        await expect(place).to_contain_text(refusal)
    await expect(tab.button("Withdraw")).to_have_count(0)
    await api.post(f"/v1/players/{player.id}/reinstate", {"reason": "Thank you."})
    await expect(tab.button("Withdraw")).to_be_visible()
    await expect(notices(tab)).to_have_text("")

    await player.post("/v1/withdrawals", body | {"amount": "940", "reference": "second"})
    oldest = (await player.get("/v1/deposits"))["deposits"][-1]
    await api.post(f"/v1/deposits/{oldest['id']}/reverse", {"reason": "Sent twice."})
    await expect(section(tab, "Deposits")).to_contain_text("ReversedReason: Sent twice.")
    [debt] = (await player.get("/v1/balances"))["debts"].values()
    await expect(section(tab, "Your money")).to_contain_text(f"You owe the house {debt} USDT")


async def test_a_suspension_between_visits_gives_its_reason(casino):
    player = await casino.api.new_player()
    await casino.api.post(f"/v1/players/{player.id}/suspend", {"reason": MARKUP})
    tab = await arrive(casino, player, "/#/account")
    for place in (section(tab, "You"), notices(tab)):
        await expect(place).to_contain_text(f"The house's reason: {MARKUP}")


async def test_the_tables_note_gives_each_amount_part_and_reason(casino):
    tab = await casino.seated()
    api, player = casino.api, tab.player
    await tab.deal()
    body = player.withdrawal_body("100", ADDRESS)
    await send_withdrawal(api, await player.post("/v1/withdrawals", body), "0x" + "ab" * 32)
    await player.post("/v1/limits", {"kind": "deposit", "period": "day", "currency": "USDT", "amount": "1"})
    await api.deposit(player, "50")
    await adjust(api, player, "5", "Goodwill")
    await tab.click("Fold", "ended")
    await expect(tab.hint).to_contain_text(
        "Also in your ledger: withdrawal requested \N{MINUS SIGN}100 USDT,"
        " deposit +50 USDT (withdraw only), adjustment (Goodwill) +5 USDT."
    )
