"""Feeds that have gaps, span two restores, or contradict the store."""

import pytest

from cutcard.base.clock import HOUR_MS
from cutcard_verify.protocol.encoding import format_time
from tests.promotions.support import DEALER_DOES_NOT_QUALIFY, fold, reverse
from tests.recovery.steps import unfreeze
from tests.recovery.test_lost_money import money, reverse_deposit
from tests.recovery.test_promotions_after_restore import replay
from tests.recovery.test_reconciliation import REPLAY, record_paid, withdraw
from tests.support.api import refusal


def only(feed, *types):
    return [event for event in feed if event["type"] in types]


async def why_it_fails(api, event):
    (failed,) = (await api.post(REPLAY, {"events": [event]}))["failed"]
    return failed["detail"]


async def test_a_last_step_brings_the_steps_that_the_feed_lacks(api, player, backup, restored):
    file = await backup()
    await reverse_deposit(api, await api.deposit(player, "50"))
    await withdraw(api, player, "300", steps=2)
    feed = await api.events()
    after = await restored(file, player)
    await replay(after, only(feed, "deposit.reversed", "withdrawal.claimed"))
    assert await player.balance() == {"available": "700", "held": "300"}
    await replay(after, feed)
    assert await player.balance() == {"available": "700", "held": "300"}


async def test_a_step_that_comes_again_under_another_id_moves_nothing(api, player, backup, restored, stack):
    await stack(player, DEALER_DOES_NOT_QUALIFY)
    file = await backup()
    await reverse_deposit(api, await api.deposit(player, "50"))
    await api.deposit(player, "20")
    await fold(player, "10")
    feed = await api.events()
    after = await restored(file, player)
    await replay(after, feed + [event | {"id": f"again-{event['id']}"} for event in feed[2:]])
    assert await money(player) == ("1010", {})


async def test_a_debt_from_an_earlier_restore_comes_back_from_its_feed(api, player, backup, restored):
    file = await backup()
    first = await restored(file, player)
    await record_paid(first, player, "1200")
    await unfreeze(first)
    assert await money(player) == ("0", {"USDT": "200"})
    feed = await first.events()
    second = await restored(file, player)
    assert (await second.post(REPLAY, {"events": feed}))["unhandled"]["house.restored"] == 1
    await unfreeze(second)
    assert await money(player) == ("0", {"USDT": "200"})


async def test_a_replay_reopens_a_withdrawal_that_gave_way_to_a_payment(api, player, backup, restored):
    waiting = await withdraw(api, player, "1000", steps=0)
    file = await backup()
    await api.deposit(player, "400")
    await withdraw(api, player, "400", reference="w2")
    feed, path = await api.events(), f"/v1/withdrawals/{waiting['id']}"
    after = await restored(file, player)
    await record_paid(after, player, "400", reference="w2")
    assert (await player.get(path))["state"] == "cancelled"
    await replay(after, feed)
    assert (await player.get(path))["state"] == "pending"
    assert (await player.balance())["held"] == "1000"
    assert await money(player) == ("0", {})


async def test_a_payment_that_turns_up_after_its_withdrawal_was_cancelled(api, player, backup, restored):
    withdrawal = await withdraw(api, player, "300", steps=0)
    after = await restored(await backup(), player)
    await after.post("/v1/reconciliation/unpaid", {"withdrawals": [withdrawal["id"]]})
    await unfreeze(after)
    await player.post(f"/v1/withdrawals/{withdrawal['id']}/cancel")
    assert (await record_paid(after, player, "300"))["state"] == "sent"
    assert await player.balance() == {"available": "700", "held": "0"}
    again = await after.send("POST", "/v1/reconciliation/unpaid", {"withdrawals": [withdrawal["id"]]})
    assert refusal(again) == (409, "conflict")


async def test_an_event_at_odds_with_the_store_is_named(api, player, clock, stack, backup, restored):
    file = await backup()
    await api.deposit(player, "50", reference="d")
    adjustment = {
        "currency": "USDT",
        "amount": "5",
        "direction": "credit",
        "reason": "Why.",
        "reference": "a",
    }
    await api.post(f"/v1/players/{player.id}/adjustments", adjustment)
    await api.new_player({}, reference="p")
    await stack(player, DEALER_DOES_NOT_QUALIFY)
    await reverse(api, await player.act(await player.bet({"ante": "10"}), "play"))
    last = {event["type"]: event for event in await api.events()}
    after = await restored(file, player)
    await after.deposit(player, "51", reference="d")
    await after.post(f"/v1/players/{player.id}/adjustments", adjustment | {"amount": "6"})
    await after.new_player({}, reference="p")

    settled = last["round.settled"]
    grant = {"type": "balance.granted", "data": {"player": player.id, "currency": "USDT", "amount": "1"}}
    for event, words in [
        (last["deposit.credited"], "another player or amount"),
        (last["balance.adjusted"], "another player or amount"),
        (last["player.created"], "has been made since"),
        (last["round.reversed"], "Replay its round.settled first"),
        (settled | {"time": format_time(clock.now + HOUR_MS)}, "in the future"),
        (settled | {"data": settled["data"] | {"table": "roulette"}}, "no table roulette"),
        (settled | {"data": settled["data"] | {"returned": "31"}}, "not those of this round"),
        (settled | {"data": settled["data"] | {"counted": "-1"}}, "data.counted"),
        (settled | grant, "Only a demo house"),
    ]:
        assert words in await why_it_fails(after, event)
    assert await money(player) == ("1057", {})


async def test_a_round_from_before_a_restore_is_not_reversed(player, backup, restored, stack):
    await stack(player, DEALER_DOES_NOT_QUALIFY)
    played = await fold(player, "10")
    after = await restored(await backup(), player)
    await unfreeze(after)
    reply = await after.send("POST", f"/v1/rounds/{played['id']}/reverse", {"reason": "A fault."})
    assert refusal(reply) == (409, "conflict")
    assert await money(player) == ("990", {})


@pytest.mark.parametrize("database_url", [None])
class TestInADemo:
    @pytest.fixture
    def settings(self, settings):
        return settings.model_copy(update={"demo": True})

    async def test_a_lost_player_gets_their_play_money_once(self, api, backup, restored):
        file = await backup()
        player = await api.new_player({})
        feed, path = await api.events(), f"/v1/players/{player.id}"
        after = await restored(file)
        await replay(after, feed + [event | {"id": f"again-{event['id']}"} for event in feed])
        assert (await after.get(path))["balances"] == (await api.get(path))["balances"]
        assert (await after.get(path))["balances"]["USDT"]["available"] == "10000"
