"""The office's queue of withdrawals, and what waits for a second key."""

import pytest
from playwright.async_api import expect

from tests.cashier.steps import take_steps, withdraw
from tests.promotions.support import DEALER_DOES_NOT_QUALIFY, count, fold
from tests.web.office import open_office
from tests.web.test_accessibility import faults_in
from tests.web.visiting import NARROW_PHONE

pytestmark = pytest.mark.asyncio(loop_scope="session")


async def states(api):
    """Oldest first."""
    return [each["state"] for each in reversed((await api.get("/v1/cashier/withdrawals"))["withdrawals"])]


async def test_several_are_decided_at_once_and_a_refusal_holds_up_no_other(casino, stack):
    api = casino.api
    debtor = await api.new_player(name="<i>Dee</i>")
    deposit = await api.deposit(debtor, "1", "ETH")
    await take_steps(api, await withdraw(debtor, "1", currency="ETH"), "approve", "claim", "sent")
    await api.post(f"/v1/deposits/{deposit['id']}/reverse", {"reason": "Reorganised"})
    await stack(debtor, DEALER_DOES_NOT_QUALIFY)
    await fold(debtor, "10")
    await count(casino.house)
    suspect, plain = await api.new_player(name="Sam"), await api.new_player(name="Pat")
    for player, amount in [(suspect, "30"), (debtor, "20"), (plain, "1.5"), (plain, "2")]:
        await withdraw(player, amount)
    await api.post(f"/v1/players/{suspect.id}/suspend", {"reason": "Checks"})
    tab = await open_office(casino, "cashier", "support", path="withdrawals", device=NARROW_PHONE)
    queue = await tab.rows("Queue")
    assert [row[-1] for row in queue] == ["Suspended", "Owes 1 ETH", "", ""]
    assert queue[1][2:6] == ["1,000 USDT", "0 USDT1 ETH", "10 USDT", "0 USDT"]
    assert await faults_in(tab.page) == []
    await tab.click("Approve")
    await expect(tab.panel("Queue")).to_contain_text("Tick at least one")
    await tab.page.get_by_label("Tick all").check()
    await tab.page.get_by_label("20 USDT for <i>Dee</i>").uncheck()
    await tab.click("Approve")
    await expect(tab.dialog).to_contain_text("33.5 USDT may then be paid.")
    await tab.dialog.get_by_role("button", name="Approve").click()
    await expect(tab.news).to_contain_text("Approved 2 of 3. 30 USDT for Sam: ")
    approved = tab.panel("Approved, waiting for a payer")
    await expect(approved.get_by_role("link")).to_have_text(["Pat", "Pat"])
    await tab.page.get_by_label("Tick all").check()
    await tab.click("Reject")
    await expect(tab.panel("Queue")).to_contain_text("Type a reason")
    await tab.page.get_by_label("Reason to reject").fill("Checks failed")
    await tab.confirm("Reject")
    await expect(tab.news).to_have_text("Rejected 2 of 2.")
    assert await states(api) == ["sent", "rejected", "rejected", "approved", "approved"]


async def test_a_large_approval_or_credit_waits_for_another_person(casino):
    api = casino.api
    player = await api.new_player()
    ann = await open_office(casino, "cashier", "admin", path="withdrawals")
    await ann.page.get_by_label("Above").fill("100")
    await withdraw(player, "100")
    await withdraw(player, "100.01")
    await ann.confirm("Set amount")
    await expect(ann.news).to_contain_text("above 100 USDT need two keys")
    assert [row[-1] for row in await ann.rows("Queue")] == ["", "Needs two keys"]
    await ann.page.get_by_label("Tick all").check()
    await ann.confirm("Approve")
    await expect(ann.news).to_have_text("Approved 1 of 2. Waiting for a second key: 1.")
    await ann.panel("Queue").get_by_role("link", name=player.id).click()
    await ann.page.get_by_label("Amount").fill("500")
    await ann.page.get_by_label("Reason for the adjustment").fill("Goodwill")
    await ann.confirm("Adjust")
    await expect(ann.news).to_contain_text("Not credited yet")
    for amount in ("200", "300"):
        body = {"currency": "USDT", "amount": amount, "reference": f"wire-{amount}"}
        assert (await ann.staff.send("POST", f"/v1/players/{player.id}/deposits", body)).status_code == 202
    await ann.go("Withdrawals")
    await expect(ann.button("Dismiss")).to_have_count(3)
    await expect(ann.button("Credit")).to_have_count(0)

    bob = await open_office(casino, "cashier", path="withdrawals", name="Bob", device=NARROW_PHONE)
    assert [row[-1] for row in await bob.rows("Queue")] == ["1 of 2 keys: Ann"]
    assert await faults_in(bob.page) == []
    await bob.page.get_by_label("Tick all").check()
    await bob.confirm("Approve")
    await expect(bob.news).to_have_text("Approved 1 of 1.")
    for label, news in [("Credit", "Credited 500"), ("Credit", "Credited 200"), ("Dismiss", "Nothing was")]:
        await bob.button(label).first.click()
        await bob.dialog.get_by_role("button", name=label).click()
        await expect(bob.news).to_contain_text(news)
    assert await states(api) == ["approved", "approved"]
    assert (await player.balance())["available"] == "1499.99"
    await ann.confirm("Remove")
    await expect(ann.panel("Second key")).to_contain_text("No amount is set")


async def test_support_pages_through_a_long_queue_and_cannot_decide(casino):
    player = await casino.api.new_player()
    for amount in range(1, 27):
        await withdraw(player, str(amount))
    tab = await open_office(casino, "support", path="withdrawals")
    await expect(tab.panel("Queue")).to_contain_text("26 waiting, for 351 USDT.")
    await expect(tab.page.locator("main :is(button, input)")).to_have_count(0)
    await tab.page.get_by_role("link", name="Newer").click()
    await expect(tab.panel("Queue").locator("tbody th")).to_contain_text(["26 USDT"])
