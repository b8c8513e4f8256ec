"""Histories that a replay could get wrong by working their outcomes out again."""

import pytest

from cutcard.house.opening import open_house
from tests.promotions.support import DEALER_DOES_NOT_QUALIFY, count, fold, reverse, settle_races
from tests.recovery.steps import unfreeze
from tests.recovery.test_any_history import as_from_version_1
from tests.recovery.test_promotions_after_restore import finish_race, replay, start_race
from tests.recovery.test_reconciliation import REPLAY, record_paid, withdraw
from tests.support.api import refusal
from tests.support.houses import serving


@pytest.fixture(params=["with entries", "from 1.0.0"])
def kept_feed(request):
    async def read(api):
        events = await api.events()
        return events if request.param == "with entries" else list(map(as_from_version_1, events))

    return read


async def reverse_deposit(api, deposit):
    await api.post(f"/v1/deposits/{deposit['id']}/reverse", {"reason": "A fork."})


async def money(player):
    view = await player.get("/v1/balances")
    return view["balances"]["USDT"]["available"], view["debts"]


async def test_a_deposit_that_was_reversed_in_the_middle_of_a_round(api, stack, backup, restored, kept_feed):
    player = await api.new_player({})
    deposit = await api.deposit(player, "100")
    file = await backup()
    await stack(player, DEALER_DOES_NOT_QUALIFY)
    dealt = await player.bet({"ante": "50"})
    await reverse_deposit(api, deposit)
    await player.act(dealt, "fold")
    assert await money(player) == ("50", {"USDT": "100"})
    feed = await kept_feed(api)

    after = await restored(file, player)
    await replay(after, feed)
    await unfreeze(after)
    assert await money(player) == ("50", {"USDT": "100"})


@pytest.mark.parametrize("is_paid_first", [True, False])
async def test_the_order_of_a_manual_payment_and_the_replay_does_not_matter(
    api, player, backup, restored, kept_feed, is_paid_first
):
    file = await backup()
    deposit = await api.deposit(player, "500")
    await withdraw(api, player, "1500")
    await reverse_deposit(api, deposit)
    await api.deposit(player, "300")
    assert await money(player) == ("300", {"USDT": "500"})
    feed = await kept_feed(api)

    after = await restored(file, player)
    if is_paid_first:
        await record_paid(after, player, "1500")
    await replay(after, feed)
    await record_paid(after, player, "1500")
    await unfreeze(after)
    assert await money(player) == ("300", {"USDT": "500"})


async def test_a_round_that_was_reversed_since_the_backup_counts_for_nothing(
    house, api, player, clock, stack, backup, restored, kept_feed
):
    await api.post("/v1/referral/terms", {"basis": "counted", "share": "0.01"})
    await start_race(api, clock)
    friend = await api.new_player(referrer=player.referral_code)
    await stack(friend, DEALER_DOES_NOT_QUALIFY)
    played = await fold(friend, "100")
    await count(house)
    file = await backup()
    await reverse(api, played)
    feed = await kept_feed(api)

    after = await restored(file, player, friend)
    await replay(after, feed)
    await unfreeze(after)
    await finish_race(after.house, clock)
    await settle_races(after.house)
    assert (await friend.get(f"/v1/rounds/{played['id']}"))["state"] == "reversed"
    assert (await money(friend), await after.events("prize.paid")) == (("1000", {}), [])
    assert {each["accrued"] for each in (await player.get("/v1/referral"))["commissions"]} <= {"0"}


@pytest.fixture
async def other_house(settings, clock, tmp_path):
    places = {"data_dir": tmp_path / "other", "keys_dir": tmp_path / "other-keys", "database_url": None}
    other = type(settings)(**settings.model_dump() | places)
    async with open_house(other, clock) as house, serving(house) as api:
        await api.new_player()
        yield api


async def test_the_feed_of_another_house_is_refused(player, backup, restored, other_house):
    after, feed = await restored(await backup()), await other_house.events()
    assert refusal(await after.send("POST", REPLAY, {"events": feed})) == (409, "conflict")

    outcome = await after.post(REPLAY, {"events": list(map(as_from_version_1, feed))})
    assert outcome["replayed"] == 0
    assert {"player.created", "deposit.credited"} <= {failure["type"] for failure in outcome["failed"]}
    assert [each["id"] for each in (await after.get("/v1/players"))["players"]] == [player.id]


async def test_entries_that_contradict_their_event_are_refused(api, player, backup, restored):
    file = await backup()
    await api.deposit(player, "5")
    deposited = (await api.events("deposit.credited"))[-1]
    after, (entry,) = await restored(file, player), deposited["entries"]
    for legs in ({"available": "6", "cashier": "-6"}, {"available": "5", "house": "-5"}, {"held": "x"}, {}):
        outcome = await after.post(REPLAY, {"events": [deposited | {"entries": [entry | {"legs": legs}]}]})
        assert outcome["failed"][0]["detail"].startswith("entries:")
    assert await money(player) == ("1000", {})


async def test_a_claim_in_the_feed_outweighs_a_rejection_by_hand(api, player, backup, restored, kept_feed):
    path = f"/v1/withdrawals/{(await withdraw(api, player, '1000', steps=1))['id']}"
    file = await backup()
    await api.post(f"{path}/claim", {"payer": "hot"})
    feed = await kept_feed(api)
    after = await restored(file, player)
    await after.post(f"{path}/reject", {"reason": "It looks odd."})
    await replay(after, feed)
    (listed,) = (await after.get("/v1/reconciliation"))["unreviewed_withdrawals"]
    assert (listed["state"], listed["payer"]) == ("claimed", "hot")
    assert await player.balance() == {"available": "0", "held": "1000"}


async def test_a_repayment_waits_for_the_event_that_made_its_debt(api, backup, restored):
    player = await api.new_player({})
    deposit = await api.deposit(player, "100")
    await withdraw(api, player, "100")
    file = await backup()
    await reverse_deposit(api, deposit)
    await api.deposit(player, "300")
    body = {"currency": "USDT", "amount": "100", "direction": "debit", "reason": "Owed.", "reference": "a"}
    await api.post(f"/v1/players/{player.id}/adjustments", body | {"repays_debt": True})
    feed, lost = await api.events(), await money(player)
    after = await restored(file, player)
    with_a_gap = [event for event in feed if event["type"] != "deposit.reversed"]
    (failed,) = (await after.post(REPLAY, {"events": with_a_gap}))["failed"]
    assert "Replay what made it first" in failed["detail"]
    await replay(after, feed)
    assert (await after.get("/v1/reconciliation"))["shortfalls"] == []
    assert await money(player) == lost
