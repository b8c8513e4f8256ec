"""Withdrawals, from the request to the payment."""

import asyncio

from cutcard.cashier.withdrawals import withdrawals
from tests.cashier.steps import ADDRESS, BODIES, freeze, take_steps, try_step, try_withdraw, withdraw
from tests.support.api import ok, refusal

# The steps that reach each state, and where each new step leads from it. Any other new step is a conflict.
LIFE = {
    "pending": ([], {"approve": "approved", "cancel": "cancelled", "reject": "rejected"}),
    "approved": (["approve"], {"claim": "claimed", "cancel": "cancelled", "reject": "rejected"}),
    "claimed": (["approve", "claim"], {"sent": "sent", "failed": "failed"}),
    "sent": (["approve", "claim", "sent"], {}),
    "failed": (["approve", "claim", "failed"], {}),
    "cancelled": (["approve", "cancel"], {}),
    "rejected": (["reject"], {}),
}


async def test_a_withdrawal_is_held_until_it_is_sent(api, player):
    pending = await withdraw(player, "250.50", currency="usdt", reference="w1")
    assert (pending["state"], pending["amount"], pending["address"]) == ("pending", "250.5", ADDRESS)
    assert await player.balance() == {"available": "749.5", "held": "250.5"}

    sent = await take_steps(api, pending, "approve", "approve", "claim", "claim", "sent", "sent")
    assert (sent["state"], sent["transaction_id"]) == ("sent", "0xfeed")
    assert await player.balance() == {"available": "749.5", "held": "0"}
    assert await withdraw(player, "250.5", reference="w1", address=f" {ADDRESS.lower()}\n") == sent
    assert (await player.get("/v1/withdrawals"))["withdrawals"] == [sent]
    types = [event["type"] for event in await api.events() if event["data"].get("withdrawal") == sent["id"]]
    assert types == [f"withdrawal.{step}" for step in ("requested", "approved", "claimed", "sent")]


async def test_every_step_from_every_state_moves_on_repeats_or_conflicts(api, player):
    for state, (earlier, onward) in LIFE.items():
        for step in BODIES:
            withdrawal = await withdraw(player, "1")
            for taken in [*earlier, step]:
                reply = await try_step(player if taken == "cancel" else api, withdrawal, taken)
            if step not in onward and step not in earlier:
                assert refusal(reply) == (409, "conflict"), (state, step)
            now = await api.get(f"/v1/cashier/withdrawals/{withdrawal['id']}")
            assert now["state"] == onward.get(step, state), (state, step)
            assert reply.status_code == 409 or reply.json() == now
            assert reply.status_code == 200 or step not in earlier


async def test_a_reference_names_one_withdrawal_of_one_player(api, player):
    await withdraw(player, "1000", reference="w")
    for change in ({"amount": "1"}, {"currency": "ETH"}, {"address": "0x" + "11" * 20}):
        members = {"amount": "1000", "reference": "w"} | change
        assert refusal(await try_withdraw(player, **members)) == (409, "conflict")
    assert (await withdraw(await api.new_player(), "5", reference="w"))["amount"] == "5"


async def test_only_one_of_many_payers_gets_the_claim_and_may_report(api, player):
    withdrawal = await take_steps(api, await withdraw(player, "10"), "approve")
    replies = await asyncio.gather(*(try_step(api, withdrawal, "claim", payer=f"p{n}") for n in range(8)))
    (payer,) = [reply.json()["payer"] for reply in replies if reply.status_code == 200]
    for step in ("claim", "sent", "failed"):
        assert refusal(await try_step(api, withdrawal, step, payer="other")) == (409, "conflict")
    ok(await try_step(api, withdrawal, "sent", payer=payer))
    reply = await try_step(api, withdrawal, "sent", payer=payer, transaction_id="0xother")
    assert refusal(reply) == (409, "conflict")


async def test_of_a_cancel_and_a_claim_at_once_exactly_one_succeeds(api, player):
    for _ in range(5):
        withdrawal = await take_steps(api, await withdraw(player, "10"), "approve")
        replies = await asyncio.gather(
            try_step(player, withdrawal, "cancel"), try_step(api, withdrawal, "claim")
        )
        assert sorted(reply.status_code for reply in replies) == [200, 409]


async def test_of_a_bet_and_a_withdrawal_of_the_same_money_exactly_one_succeeds(api):
    for _ in range(5):
        player = await api.new_player({"USDT": "200"})
        bet = player.try_bet({"ante": "100"}, deck_hash=await player.deck_hash())
        replies = await asyncio.gather(bet, try_withdraw(player, "200"))
        refused = [refusal(reply) for reply in replies if reply.status_code != 200]
        assert refused == [(409, "insufficient-funds")]


async def test_the_held_play_bet_cannot_be_withdrawn(player):
    dealt = await player.bet({"ante": "100"})
    assert refusal(await try_withdraw(player, "800.000001")) == (409, "insufficient-funds")
    await withdraw(player, "800")
    assert (await player.act(dealt, "play"))["state"] == "settled"


async def test_an_amount_that_is_no_amount_holds_nothing(player):
    for amount in ("0", "-1", "1e-37", "NaN", "0.0000001", 0.1):
        assert refusal(await try_withdraw(player, amount)) == (422, "invalid-request")
    assert await player.balance() == {"available": "1000", "held": "0"}


async def test_another_players_withdrawal_is_not_found(api, player):
    withdrawal, other = await withdraw(player, "1"), await api.new_player()
    assert refusal(await other.send("GET", f"/v1/withdrawals/{withdrawal['id']}")) == (404, "not-found")
    assert refusal(await try_step(other, withdrawal, "cancel")) == (404, "not-found")
    assert refusal(await try_step(player, withdrawal, "approve")) == (403, "forbidden")
    assert await other.get("/v1/withdrawals") == {"withdrawals": [], "next": None}


async def test_a_frozen_house_pays_nothing_and_lets_no_player_cancel(house, api, player):
    pending = await withdraw(player, "1", reference="before")
    approved = await take_steps(api, await withdraw(player, "2"), "approve")
    claimed = await take_steps(api, await withdraw(player, "4"), "approve", "claim")
    await freeze(house)
    for reply in (
        await try_withdraw(player, "1"),
        await try_step(api, pending, "approve"),
        await try_step(api, approved, "claim"),
        await try_step(api, claimed, "claim"),
        await try_step(player, pending, "cancel"),
        await try_step(player, approved, "cancel"),
    ):
        assert refusal(reply) == (409, "house-frozen")
    assert await withdraw(player, "1", reference="before") == pending
    await take_steps(api, claimed, "sent")
    assert await player.balance() == {"available": "993", "held": "3"}


async def test_withdrawals_under_way_are_bounded(api, player, monkeypatch):
    monkeypatch.setattr(withdrawals, "MOST_OPEN_WITHDRAWALS", 2)
    first, _ = await withdraw(player, "1"), await withdraw(player, "1")
    assert refusal(await try_withdraw(player, "1")) == (409, "conflict")
    await take_steps(player, first, "cancel")
    await withdraw(player, "1")


async def test_the_queue_is_filtered_by_state_and_paged(api, player):
    made = [await withdraw(player, "1") for _ in range(4)]
    await take_steps(api, made[2], "approve")
    first = await api.get("/v1/cashier/withdrawals", state="pending", player=player.id, limit=2)
    second = await api.get("/v1/cashier/withdrawals", state="pending", limit=2, cursor=first["next"])
    assert first["withdrawals"] + second["withdrawals"] == [made[3], made[1], made[0]]
    assert second["next"] is None
