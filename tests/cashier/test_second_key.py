"""Above an amount, an approval or a credit by hand takes two keys."""

import asyncio

import pytest

from tests.cashier.steps import set_terms, take_steps, try_step, withdraw
from tests.support.api import ok, refusal

PATH = "/v1/cashier/second-key"
CONFLICT, INVALID = (409, "conflict"), (422, "invalid-request")
CREDITS = {"deposit": {}, "adjustment": {"direction": "credit", "reason": "Goodwill."}}


async def require_two_keys(api, above="100"):
    return await api.post(PATH, {"currency": "usdt", "above": above})


async def try_credit(caller, player, kind, **members):
    body = {"currency": "USDT", "amount": "100.000001", "reference": "big", **CREDITS[kind], **members}
    return await caller.send("POST", f"/v1/players/{player.id}/{kind}s", body)


def waits(reply):
    assert (reply.status_code, reply.json()["state"]) == (202, "waiting"), reply.text
    return reply.json()


async def waiting(api):
    acts = (await api.get(PATH))["waiting"]
    assert (await api.get("/v1/status"))["second_approvals"] == len(acts)
    return acts


@pytest.mark.parametrize("kind", CREDITS)
async def test_a_large_credit_waits_until_another_key_repeats_it(api, player, kind):
    await require_two_keys(api)
    ann, bob = await api.staff("cashier", name="Ann"), await api.staff("cashier")
    first = waits(await try_credit(ann, player, kind))
    assert (first["first_key"], first["first_key_name"], first["kind"]) == (ann.id, "Ann", kind)
    assert waits(await try_credit(ann, player, kind, reference=" big", amount="100.0000010")) == first
    other = await api.new_player({})
    for whom, change in ((player, {"amount": "200"}), (player, {"amount": "1"}), (other, {})):
        assert refusal(await try_credit(bob, whom, kind, **change)) == CONFLICT
    assert (await waiting(api), (await player.balance())["available"]) == ([first], "1000")
    done = ok(await try_credit(bob, player, kind))
    assert ok(await try_credit(ann, player, kind)) == done
    assert (await waiting(api), (await player.balance())["available"]) == ([], "1100.000001")
    assert refusal(await ann.send("POST", f"{PATH}/{first['id']}/dismiss")) == CONFLICT
    assert [act["actor"] for act in (await api.get("/v1/operator/log", limit=3))["acts"]] == [
        bob.id,
        "operator",
        ann.id,
    ]


async def test_one_key_passes_the_amount_itself_a_debit_and_another_currency(api, player):
    await require_two_keys(api)
    ok(await try_credit(api, player, "deposit", amount="100"))
    ok(await try_credit(api, player, "adjustment", direction="debit"))
    await api.deposit(player, "500", "LTC")
    await take_steps(api, await withdraw(player, "100"), "approve")
    waits(await try_credit(api, player, "deposit", reference="later"))
    assert await require_two_keys(api, None) == {"currency": "USDT", "above": None}
    ok(await try_credit(api, player, "deposit", reference="later"))
    assert await api.get(PATH) == {"amounts": {}, "waiting": []}


async def test_a_large_withdrawal_is_not_approved_by_the_terms_or_by_one_key(api, player):
    await require_two_keys(api)
    await set_terms(api, auto_approve_up_to="500", auto_approve_daily="1000")
    assert (await withdraw(player, "100"))["state"] == "approved"
    large, cancelled = await withdraw(player, "101"), await withdraw(player, "102")
    assert (large["state"], large["review_reason"]) == ("pending", "second-key")
    for withdrawal in (large, large, cancelled):
        assert waits(await try_step(api, withdrawal, "approve"))["subject"] == withdrawal["id"]
    assert refusal(await try_step(api, large, "claim")) == CONFLICT
    await take_steps(player, cancelled, "cancel")
    assert [act["subject"] for act in await waiting(api)] == [large["id"]]
    assert (await take_steps(await api.staff("cashier"), large, "approve"))["state"] == "approved"
    await take_steps(api, large, "approve", "claim", "sent")
    assert await waiting(api) == []


async def test_a_revoked_or_dismissed_first_key_counts_for_nothing(api, player):
    await require_two_keys(api)
    ann, bob = await api.staff("cashier"), await api.staff("cashier")
    waits(await try_credit(ann, player, "deposit"))
    await api.post(f"/v1/operator/keys/{ann.id}/revoke")
    second = waits(await try_credit(bob, player, "deposit"))
    assert await waiting(api) == [second]
    dismiss = f"{PATH}/{second['id']}/dismiss"
    assert (await api.post(dismiss))["state"] == (await api.post(dismiss))["state"] == "dismissed"
    waits(await try_credit(api, player, "deposit", amount="150"))
    assert ok(await try_credit(bob, player, "deposit", amount="150"))["amount"] == "150"
    assert refusal(await api.send("POST", f"{PATH}/none/dismiss")) == (404, "not-found")


async def test_requests_at_once_take_two_keys_and_credit_once(api, player):
    await require_two_keys(api, "0")
    ann = await api.staff("cashier")
    alone = await asyncio.gather(*(try_credit(ann, player, "deposit") for _ in range(4)))
    assert len({waits(reply)["id"] for reply in alone}) == 1
    await asyncio.gather(*(try_credit(key, player, "deposit") for key in (api, ann, api, ann)))
    assert (await player.balance())["available"] == "1100.000001"


async def test_only_admin_sets_the_amount_and_no_slip_lifts_it(api):
    await require_two_keys(api)
    lifting = {"currency": "USDT", "above": None}
    assert refusal(await (await api.staff("cashier")).send("POST", PATH, lifting)) == (403, "forbidden")
    for members in (
        {},
        {"above": ""},
        {"above": 5},
        {"above": "-1"},
        {"above": "0.0000001"},
        {"amount": "5"},
    ):
        assert refusal(await api.send("POST", PATH, {"currency": "USDT", **members})) == INVALID
    assert (await api.get(PATH))["amounts"] == {"USDT": "100"}
