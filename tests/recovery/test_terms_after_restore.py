"""Terms, fees and the daily cap come back after a restore, whatever the operator does first."""

from cutcard.base.money import load_amounts
from cutcard_verify.protocol.encoding import format_amount
from tests.cashier.steps import ADDRESS, set_terms, take_steps, withdraw
from tests.recovery.steps import unfreeze
from tests.recovery.test_reconciliation import REPLAY
from tests.support.api import ok, refusal
from tests.support.signing import signing_player

TERMS = "/v1/cashier/terms"
LIMITS = {"auto_approve_up_to": "50", "auto_approve_daily": "100"}


async def replay(api, events):
    outcome = await api.post(REPLAY, {"events": events})
    assert (outcome["failed"], outcome["unhandled"]) == ([], {})


async def try_paid(api, player, reference="one", **members):
    body = {"currency": "USDT", "amount": "40", "address": ADDRESS, "reference": reference}
    path = f"/v1/reconciliation/players/{player.id}/paid"
    return await api.send("POST", path, body | {"transaction_id": "0xfeed"} | members)


async def fees_kept(api):
    rows = await api.house.store.rows("SELECT legs FROM ledger")
    return format_amount(sum(load_amounts(row["legs"]).get("fees", 0) for row in rows))


async def test_each_term_is_the_one_that_was_set_last(api, clock, backup, restored):
    await set_terms(api, instructions="Old.")
    file = await backup()
    for changes in ({"fee": "1", "least_deposit": "3"}, {"fee": "2", "instructions": ""}, LIMITS):
        clock.advance(1)
        lost = await set_terms(api, **changes)
    feed = await api.events()
    clock.advance(1)
    after = await restored(file)
    await set_terms(after, auto_approve_up_to="0")
    await replay(after, feed[::-1])
    assert (await after.get(TERMS, currency="USDT"))["terms"][0] == lost | {"auto_approve_up_to": "0"}


async def test_an_event_with_damaged_terms_or_a_damaged_fee_fails_alone(api, player, backup, restored):
    file = await backup()
    await set_terms(api, fee="1")
    await withdraw(player, "40")
    terms, request = await api.events("currency_terms.set", "withdrawal.requested")
    of_terms = [
        {"fee": "-1"},
        {"fee": "0.0000001"},
        {"network": "mars"},
        {"given": 5},
        {"given": ["x"]},
        {"given": []},
    ]
    of_request = [{"fee": "40"}, {"fee": "-1"}, {"fee": None}, {"review_reason": "x"}, {"automatic": "x"}]
    damaged = [
        event | {"data": event["data"] | change}
        for event, changes in ((terms, of_terms), (request, of_request))
        for change in changes
    ]
    after = await restored(file, player)
    outcome = await after.post(REPLAY, {"events": [*damaged, terms, request]})
    assert (len(outcome["failed"]), outcome["replayed"]) == (len(damaged), 2)


async def test_a_replay_keeps_signed_fees_and_the_used_part_of_the_cap(api, backup, restored):
    signer = await signing_player(api)
    file = await backup()
    await set_terms(api, fee="1.5", **LIMITS)
    bodies = [signer.withdrawal_body(amount, ADDRESS, fee="1.5") for amount in ("50", "50", "60")]
    made = [await signer.post("/v1/withdrawals", body) for body in bodies]
    made[0] = await take_steps(api, made[0], "claim", "sent")
    await set_terms(api, fee="0")
    after = await restored(file, signer)
    await replay(after, await api.events())
    await after.post("/v1/reconciliation/unpaid", {"withdrawals": [each["id"] for each in made[1:]]})
    await unfreeze(after)
    assert [await signer.post("/v1/withdrawals", body) for body in bodies] == made
    assert await fees_kept(after) == "1.5"
    further = await signer.post("/v1/withdrawals", signer.withdrawal_body("1", ADDRESS))
    assert further["review_reason"] == "daily-cap"


async def test_a_replay_corrects_the_fee_of_a_payment_recorded_by_hand(api, player, backup, restored):
    file = await backup()
    await set_terms(api, fee="1.5")
    await take_steps(api, await withdraw(player, "40", reference="one"), "approve", "claim", "sent")
    feed = await api.events()
    after = await restored(file, player)
    assert ok(await try_paid(after, player))["fee"] == "0"
    await replay(after, feed)
    assert (ok(await try_paid(after, player))["payout"], await fees_kept(after)) == ("38.5", "1.5")
    assert await player.balance() == {"available": "960", "held": "0"}

    # The kept feed then tells of the payment twice, and the payer's word on the fee stands.
    again = await restored(file, player)
    await again.post(REPLAY, {"events": feed + await after.events()})
    assert await fees_kept(again) == "1.5"
    assert await player.balance() == {"available": "960", "held": "0"}


async def test_a_paid_request_replaces_one_signed_again_with_another_fee_and_spelling(api, backup, restored):
    signer = await signing_player(api)
    file = await backup()
    await set_terms(api, fee="1.5")
    body = signer.withdrawal_body("40", ADDRESS, reference="one", fee="1.5")
    await take_steps(api, await signer.post("/v1/withdrawals", body), "approve", "claim", "sent")
    feed = await api.events("withdrawal.sent")
    after = await restored(file, signer)
    await unfreeze(after)
    respelt = signer.withdrawal_body("40", ADDRESS.lower(), reference="one")
    again = await signer.post("/v1/withdrawals", respelt)
    later_feed = await after.events("withdrawal.requested")
    last = await restored(file, signer)
    await replay(last, later_feed)
    await replay(last, feed)
    paid = await signer.get(f"/v1/withdrawals/{again['id']}")
    assert (paid["state"], paid["fee"]) == ("sent", "1.5")
    assert (paid["address"], paid["signed"]) == (ADDRESS, body["signed"])


async def test_a_payment_by_hand_takes_a_fee_and_counts_towards_the_cap(api, player, backup, restored):
    signer = await signing_player(api)
    await set_terms(api, fee="1.5", **LIMITS)
    await signer.post("/v1/withdrawals", signer.withdrawal_body("40", ADDRESS, reference="one", fee="1.5"))
    after = await restored(await backup(), player, signer)
    assert refusal(await try_paid(after, signer, fee="2")) == (409, "conflict")
    assert ok(await try_paid(after, signer))["fee"] == "1.5"
    for mistaken in ("40", "0.0000001"):
        assert refusal(await try_paid(after, player, fee=mistaken)) == (422, "invalid-request")
    for fee in ("3", "2", "2", "1"):
        assert ok(await try_paid(after, player, fee=fee))["fee"] == fee
    await try_paid(after, player, "two")
    assert await fees_kept(after) == "2.5"
    await unfreeze(after)
    assert (await withdraw(player, "21"))["review_reason"] == "daily-cap"
