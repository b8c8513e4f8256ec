"""Small withdrawals need no person, up to a daily cap, and never where the account is in doubt."""

import asyncio

import pytest

from cutcard.base.clock import DAY_MS, HOUR_MS
from cutcard.cashier.withdrawals.approval import NEW_KEYS_MS
from cutcard.enrolment.key_changes import WAIT_MS, complete_due_changes
from tests.accounts.enrolling import start_change
from tests.cashier.steps import ADDRESS, set_terms, take_steps, try_withdraw, withdraw
from tests.cashier.test_screening import base58
from tests.recovery.steps import rotate
from tests.support.api import refusal
from tests.support.signing import SigningPlayer, signing_player

LIMITS = {"auto_approve_up_to": "50", "auto_approve_daily": "100"}


@pytest.fixture(autouse=True)
async def limits(api):
    await set_terms(api, **LIMITS)


async def outcome(player, amount, **members):
    """`approved`, or why it waits."""
    if isinstance(player, SigningPlayer):
        members = player.withdrawal_body(amount, ADDRESS)
        del members["amount"]
    made = await withdraw(player, amount, **members)
    assert (made["state"], made["automatic"]) in (("approved", True), ("pending", False))
    return made["review_reason"] or made["state"]


async def test_a_small_withdrawal_is_approved_once_and_can_be_claimed(api, player):
    made = await withdraw(player, "50", reference="one")
    assert await withdraw(player, "50", reference="one") == made == await take_steps(api, made, "approve")
    events = await api.events("withdrawal.requested", "withdrawal.approved")
    steps = [(event["data"]["state"], event["data"]["automatic"]) for event in events]
    assert steps == [("pending", False), ("approved", True)]
    assert (await take_steps(api, made, "claim", "sent"))["automatic"] is True


async def test_a_larger_one_waits_for_a_person_and_leaves_the_cap_alone(api, player):
    await set_terms(api, fee="1")
    large = await withdraw(player, "50.000001")
    assert (large["state"], large["review_reason"]) == ("pending", "amount")
    assert (await take_steps(api, large, "approve"))["automatic"] is False
    assert [await outcome(player, "50") for _ in range(3)] == ["approved", "approved", "daily-cap"]


async def test_the_cap_is_for_one_player_and_currency_over_24_hours(api, player, clock):
    await api.deposit(player, "100", "ETH")
    await set_terms(api, network="tron", **LIMITS)
    assert await outcome(player, "1", currency="ETH") == "pending"
    await set_terms(api, currency="ETH", **LIMITS)
    assert await outcome(player, "50") == "approved"
    clock.advance(HOUR_MS)
    assert await outcome(player, "50", address=base58(0x41)) == "approved"
    assert await outcome(player, "0.000001") == "daily-cap"
    assert await outcome(player, "50", currency="ETH") == "approved"
    assert await outcome(await api.new_player(), "50") == "approved"
    clock.advance(DAY_MS - HOUR_MS - 1)
    assert await outcome(player, "1") == "daily-cap"
    clock.advance(1)
    assert [await outcome(player, "50") for _ in range(2)] == ["approved", "daily-cap"]


async def test_requests_at_once_cannot_pass_the_cap(player):
    outcomes = await asyncio.gather(*(outcome(player, "30") for _ in range(10)))
    assert sorted(outcomes) == ["approved"] * 3 + ["daily-cap"] * 7


async def test_only_a_cancellation_gives_its_share_of_the_cap_back(api, player):
    await take_steps(player, await withdraw(player, "50"), "cancel")
    await take_steps(api, await withdraw(player, "50"), "claim", "failed")
    assert (await take_steps(api, await withdraw(player, "50"), "reject"))["automatic"] is True
    assert await outcome(player, "1") == "daily-cap"


async def test_a_debt_in_any_currency_needs_a_person_until_it_is_repaid(api, player):
    deposit = await api.deposit(player, "2", "ETH")
    await take_steps(api, await withdraw(player, "2", currency="ETH"), "approve", "claim", "sent")
    await api.post(f"/v1/deposits/{deposit['id']}/reverse", {"reason": "Reorganised."})
    assert [await outcome(player, amount) for amount in ("1", "51")] == ["debt", "debt"]
    await api.deposit(player, "2", "ETH")
    debit = {"direction": "debit", "currency": "ETH", "amount": "2", "reason": "Owed.", "reference": "a"}
    await api.post(f"/v1/players/{player.id}/adjustments", debit | {"repays_debt": True})
    assert await outcome(player, "1") == "approved"


async def test_changed_signing_keys_need_a_person_for_72_hours(api, house, clock):
    owner = await signing_player(api)
    assert await outcome(owner, "1") == "approved"
    device, _ = await start_change(api, owner)
    during = await owner.send("POST", "/v1/withdrawals", owner.withdrawal_body("1", ADDRESS))
    assert refusal(during) == (403, "account-restricted")
    clock.advance(WAIT_MS)
    await complete_due_changes(house)
    heir = await device.sign_in()
    clock.advance(NEW_KEYS_MS - 1)
    assert await outcome(heir, "1") == "new-keys"
    # Neither the statement that a new key of the house's brings, nor a new device, is a change.
    await rotate(api, "signing")
    heir = await device.sign_in()
    await heir.get("/v1/me/signing-keys")
    clock.advance(1)
    assert await outcome(heir, "1") == "approved"


async def test_so_does_any_new_key_that_can_withdraw_from_an_older_account(api, house, player, clock):
    clock.advance(DAY_MS + 1)
    await api.post(f"/v1/players/{player.id}/keys", {"scopes": ["read", "play"]})
    assert await outcome(player, "1") == "approved"
    await api.post(f"/v1/players/{player.id}/keys", {"scopes": ["withdraw"]})
    assert await outcome(player, "1") == "new-keys"
    clock.advance(NEW_KEYS_MS)
    assert await outcome(player, "1") == "approved"
    signer = SigningPlayer(player, house.id)
    await signer.register()
    assert await outcome(signer, "1") == "new-keys"


async def test_a_refused_request_approves_nothing(api, player):
    assert refusal(await try_withdraw(await api.new_player({}), "1")) == (409, "insufficient-funds")
    await api.post(f"/v1/players/{player.id}/suspend", {"reason": "Checks."})
    assert refusal(await try_withdraw(player, "1")) == (403, "account-restricted")
    assert await api.events("withdrawal.approved") == []
