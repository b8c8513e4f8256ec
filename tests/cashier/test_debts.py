"""What could not be taken back is a debt, which shows wherever money is about to leave."""

import pytest

from tests.recovery.test_reconciliation import withdraw
from tests.support.api import refusal


@pytest.fixture
async def debtor(api):
    """Owes 60 USDT, and has 100."""
    player = await api.new_player({})
    deposit = await api.deposit(player, "100")
    await withdraw(api, player, "60")
    await api.post(f"/v1/deposits/{deposit['id']}/reverse", {"reason": "A fork."})
    await api.deposit(player, "100")
    return player


async def repay(api, player, amount, direction="debit"):
    body = {"direction": direction, "currency": "USDT", "amount": amount, "reference": amount}
    path = f"/v1/players/{player.id}/adjustments"
    return await api.send("POST", path, body | {"reason": "Your debt.", "repays_debt": True})


async def test_a_debt_shows_beside_each_of_the_players_withdrawals(api, debtor, player):
    await withdraw(api, player, "10", steps=0)
    requested = await withdraw(api, debtor, "10", steps=0, reference="w2")
    assert requested["debts"] == (await debtor.get("/v1/balances"))["debts"] == {"USDT": "60"}
    listed = (await api.get("/v1/cashier/withdrawals", state="pending"))["withdrawals"]
    assert {each["player"]: each["debts"] for each in listed} == {debtor.id: {"USDT": "60"}, player.id: {}}
    assert (await api.post(f"/v1/withdrawals/{requested['id']}/approve"))["debts"] == {"USDT": "60"}


async def test_a_debit_repays_a_debt_once_and_no_more_than_is_owed(api, debtor):
    assert refusal(await repay(api, debtor, "61")) == (422, "invalid-request")
    assert refusal(await repay(api, debtor, "1", "credit")) == (422, "invalid-request")
    for amount, left, debts in ("20", "80", {"USDT": "40"}), ("20", "80", {"USDT": "40"}), ("40", "40", {}):
        assert (await repay(api, debtor, amount)).status_code == 200
        view = await debtor.get("/v1/balances")
        assert (view["balances"]["USDT"]["available"], view["debts"]) == (left, debts)
    assert (await debtor.get("/v1/ledger/latest"))["entries"][0]["reason"] == "Your debt."
