"""A withdrawal's fee is agreed at the request, and reaches the ledger only if the withdrawal is sent."""

import pytest

from tests.cashier.steps import ADDRESS, set_terms, take_steps, try_withdraw, withdraw
from tests.support.api import refusal
from tests.support.houses import audit_findings
from tests.support.signing import signing_player

PATH = "/v1/withdrawals"


@pytest.fixture(autouse=True)
async def fee(api):
    await set_terms(api, fee="1.5")


async def test_the_fee_at_the_request_is_kept_when_the_rest_is_sent(api, player):
    checked = await player.post(f"{PATH}/check", {"currency": "USDT", "address": ADDRESS, "amount": "1000"})
    assert checked == {"network": "ethereum", "fee": "1.5", "payout": "998.5"}
    made = await withdraw(player, "1000", reference="all")
    await set_terms(api, fee="7")
    assert await withdraw(player, "1000", reference="all", fee="7") == made
    sent = await take_steps(api, made, "approve", "claim", "sent", "sent")
    assert (sent["amount"], sent["fee"], sent["payout"]) == ("1000", "1.5", "998.5")
    (event,) = await api.events("withdrawal.sent")
    assert (event["data"]["fee"], event["data"]["payout"]) == ("1.5", "998.5")
    assert [each["legs"] for each in event["entries"]] == [
        {"held": "-1000", "cashier": "998.5", "fees": "1.5"}
    ]
    assert await player.balance() == {"available": "0", "held": "0"}


async def test_a_withdrawal_that_is_not_sent_costs_nothing(api, house, player):
    await take_steps(player, await withdraw(player, "40"), "cancel")
    await take_steps(api, await withdraw(player, "40"), "reject")
    await take_steps(api, await withdraw(player, "40"), "approve", "claim", "failed")
    assert await player.balance() == {"available": "1000", "held": "0"}
    assert await house.store.rows("SELECT 1 FROM ledger WHERE legs LIKE '%fees%'") == []


async def test_a_player_is_charged_no_other_fee_than_they_agreed_to(api, player):
    signer = await signing_player(api)
    for stale in ("0", "1.499999", "2"):
        signed = await signer.send("POST", PATH, signer.withdrawal_body("40", ADDRESS, fee=stale))
        for reply in (signed, await try_withdraw(player, "40", fee=stale)):
            assert (*refusal(reply), reply.json()["member"]) == (409, "conflict", "fee")
            assert " 1.5 USDT." in reply.json()["detail"]
    at_odds = signer.withdrawal_body("40", ADDRESS, fee="0") | {"fee": "1.5"}
    assert refusal(await signer.send("POST", PATH, at_odds)) == (422, "wrong-signature")
    assert await api.events("withdrawal.requested") == []
    assert (await withdraw(player, "40", fee="1.50"))["payout"] == "38.5"


async def test_a_signed_request_may_be_repeated_after_the_fee_has_changed(api):
    signer = await signing_player(api)
    body = signer.withdrawal_body("40", ADDRESS, reference="one", fee="1.5")
    made = await signer.post(PATH, body)
    await set_terms(api, fee="3")
    assert await signer.post(PATH, body) == made
    assert await signer.post(PATH, signer.withdrawal_body("40", ADDRESS, reference="one", fee="3")) == made
    assert (made["signed"], made["payout"]) == (body["signed"], "38.5")


async def test_the_longest_name_of_a_payer_is_kept_whole(api, player):
    made, payer = await take_steps(api, await withdraw(player, "40"), "approve"), "teller:".ljust(200, "f")
    assert (await api.post(f"{PATH}/{made['id']}/claim", {"payer": payer}))["payer"] == payer


@pytest.mark.damages_the_store
async def test_the_audit_finds_a_fee_that_was_changed(api, house, player):
    signer = await signing_player(api)
    sent = await take_steps(api, await withdraw(player, "40"), "approve", "claim", "sent")
    signed = await signer.post(PATH, signer.withdrawal_body("40", ADDRESS, fee="1.5"))
    waiting = await withdraw(player, "2")
    assert await audit_findings(house) == []
    async with house.transaction(exclusive=True) as transaction:
        transaction.write("UPDATE withdrawals SET fee = '2'")
    booked, too_large, unsigned = await audit_findings(house)
    assert sent["id"] in booked
    assert "fees by 1.5 and not 2" in booked
    assert too_large.startswith(f"{waiting['id']} has a fee of 2")
    assert unsigned.startswith(f"{signed['id']} is not as its player signed it")
