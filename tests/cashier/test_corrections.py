"""Deposits and their reversal, adjustments, and the liabilities that result."""

import pytest

from tests.cashier.steps import freeze, take_steps, withdraw
from tests.support.api import ok, refusal
from tests.support.houses import audit_findings


async def try_reverse(api, deposit, reason="Orphaned."):
    return await api.send("POST", f"/v1/deposits/{deposit['id']}/reverse", {"reason": reason})


async def try_adjust(api, player, direction, amount, **members):
    body = {"direction": direction, "currency": "USDT", "amount": amount, "reason": "Why", "reference": "a"}
    return await api.send("POST", f"/v1/players/{player.id}/adjustments", body | members)


async def test_a_reversal_cancels_unclaimed_withdrawals_and_books_what_it_cannot_take(api):
    player = await api.new_player({"ETH": "1"})
    deposit = await api.deposit(player, "100", reference="d")
    await withdraw(player, "10")
    await take_steps(api, await withdraw(player, "20"), "approve")
    await take_steps(api, await withdraw(player, "30"), "approve", "claim")
    await withdraw(player, "1", currency="ETH")
    dealt = await player.bet({"ante": "5"})

    undone = ok(await try_reverse(api, deposit))
    assert (undone["state"], undone["shortfall"]) == ("reversed", "40")
    assert await player.balance() == {"available": "0", "held": "35"}
    states = [each["state"] for each in (await player.get("/v1/withdrawals"))["withdrawals"]]
    assert states == ["cancelled", "claimed", "cancelled", "cancelled"]
    assert await player.balance("ETH") == {"available": "1", "held": "0"}
    assert (await player.act(dealt, "play"))["state"] == "settled"

    assert ok(await try_reverse(api, deposit)) == await api.deposit(player, "100", reference="d") == undone
    assert refusal(await try_reverse(api, deposit, "Another.")) == (409, "conflict")
    assert [event["data"]["shortfall"] for event in await api.events("deposit.reversed")] == ["40"]
    assert (await api.get("/v1/cashier/deposits", reference="d"))["deposits"] == [undone]
    assert (await player.get("/v1/deposits", limit=1))["deposits"] == [undone]


@pytest.mark.parametrize("currency", ["USDT", "ETH"])
async def test_a_frozen_house_reverses_no_deposit_over_a_withdrawal_that_may_have_been_paid(
    house, api, currency
):
    player = await api.new_player({currency: "1"})
    deposit, withdrawal = await api.deposit(player, "5"), await withdraw(player, "1", currency=currency)
    await freeze(house)
    assert refusal(await try_reverse(api, deposit)) == (409, "house-frozen")
    await take_steps(api, withdrawal, "reject")
    assert ok(await try_reverse(api, deposit))["shortfall"] == "0"


async def test_an_adjustment_needs_a_reason_and_happens_once(api, player):
    for reason in (None, " "):
        assert refusal(await try_adjust(api, player, "credit", "5", reason=reason)) == (
            422,
            "invalid-request",
        )
    made = ok(await try_adjust(api, player, "credit", "5"))
    assert ok(await try_adjust(api, player, "credit", "5.0")) == made
    assert refusal(await try_adjust(api, player, "debit", "5")) == (409, "conflict")
    assert await player.balance() == {"available": "1005", "held": "0"}
    assert (await player.get("/v1/adjustments"))["adjustments"] == [made]
    assert len(await api.events("balance.adjusted")) == 1


async def test_a_debit_takes_no_held_money(api, player):
    await withdraw(player, "400")
    assert refusal(await try_adjust(api, player, "debit", "601")) == (409, "insufficient-funds")
    ok(await try_adjust(api, player, "debit", "600"))
    assert await player.balance() == {"available": "0", "held": "400"}


async def test_liabilities_count_every_place_that_a_players_money_can_be_to_the_wei(api, player):
    await api.new_player({"ETH": "10000.000000000000000001"})
    await api.new_player({"ETH": "0.009007199254740993"})
    await player.bet({"ante": "10", "pair_plus": "5"})
    await withdraw(player, "100")
    await take_steps(api, await withdraw(player, "200"), "approve", "claim")
    await take_steps(api, await withdraw(player, "300"), "approve", "claim", "sent")
    owed = (await api.get("/v1/reports/liabilities"))["liabilities"]
    assert owed["USDT"] == {
        "available": "375",
        "held": "310",
        "withdraw_only": "0",
        "in_play": "15",
        "withdrawals": "300",
        "total": "700",
    }
    assert (owed["ETH"]["total"], owed["BTC"]["total"]) == ("10000.009007199254740994", "0")


@pytest.mark.damages_the_store
@pytest.mark.parametrize(
    "damage",
    [
        "UPDATE withdrawals SET state = 'sent'",
        "UPDATE withdrawals SET state = 'cancelled'",
        "UPDATE deposits SET state = 'reversed', shortfall = '0'",
    ],
)
async def test_the_audit_finds_a_state_that_the_ledger_does_not_bear_out(house, player, damage):
    await withdraw(player, "1")
    async with house.transaction(player.id) as transaction:
        transaction.write(damage)
    (finding,) = await audit_findings(house)
    assert player.id in finding
