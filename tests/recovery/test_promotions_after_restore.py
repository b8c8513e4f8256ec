"""Prizes and commission that were paid after the backup reach their player once."""

import pytest

from cutcard.base.clock import HOUR_MS
from cutcard.promotions.closing import CLOCK_SKEW_MS
from cutcard.recovery.backup import back_up
from tests.promotions.support import (
    DEALER_DOES_NOT_QUALIFY,
    count,
    fold,
    race_request,
    set_rates,
    settle_races,
)
from tests.recovery.steps import unfreeze
from tests.recovery.test_reconciliation import REPLAY, record_paid, withdraw

CLAIMS = "/v1/referral/claims"


async def start_race(api, clock):
    await set_rates(api, clock, USDT="1")
    await api.post("/v1/races", race_request(clock, currency="USDT", prizes=["50", "20"]))


async def finish_race(house, clock):
    clock.advance(HOUR_MS + CLOCK_SKEW_MS)
    await settle_races(house)


async def replay(api, feed):
    outcome = await api.post(REPLAY, {"events": feed})
    assert outcome["failed"] == []
    assert not {"prize.paid", "commission.claimed"} & outcome["unhandled"].keys()


async def claim(player, reference):
    return await player.post(CLAIMS, {"currency": "USDT", "reference": reference})


async def available(player):
    return (await player.balance())["available"]


@pytest.fixture
def lose(stack):
    """Folds a hand that has no ante bonus."""

    async def fold_stacked(player, ante):
        await stack(player, DEALER_DOES_NOT_QUALIFY)
        await fold(player, ante)

    return fold_stacked


@pytest.fixture
async def friend(api, clock, player):
    """Each 100 that they fold earns `player` 1."""
    await api.post("/v1/referral/terms", {"basis": "counted", "share": "0.01"})
    clock.advance(1)
    return await api.new_player(referrer=player.referral_code)


@pytest.mark.parametrize("has_feed", [True, False])
@pytest.mark.parametrize(("withdrawn", "left"), [("10", "1030"), ("1020", "20"), ("1040", "0")])
async def test_a_prize_is_had_once(
    house, api, player, clock, lose, backup, restored, has_feed, withdrawn, left
):
    await start_race(api, clock)
    await lose(player, "10")
    file = await backup()
    await finish_race(house, clock)
    await withdraw(api, player, withdrawn)
    feed = await api.events()

    after = await restored(file, player)
    await (replay(after, feed) if has_feed else record_paid(after, player, withdrawn))
    await unfreeze(after)
    await settle_races(after.house)
    assert len(await after.events("prize.paid")) == 1
    assert await available(player) == left
    assert (await after.get("/v1/reconciliation"))["shortfalls"] == []


async def test_the_prize_of_a_race_that_the_backup_lacks_is_not_lost(
    house, api, player, clock, lose, backup, restored
):
    file = await backup()
    await start_race(api, clock)
    await lose(player, "10")
    await finish_race(house, clock)
    feed = await api.events()

    after = await restored(file, player)
    (paid,) = (event for event in feed if event["type"] == "prize.paid")
    await replay(after, [*feed, paid | {"id": "evt_told_again"}])
    assert await available(player) == "1040"


@pytest.mark.parametrize("is_paid", [False, True])
async def test_a_kept_race_with_a_prize_past_the_cap_replays(
    house, api, player, clock, lose, backup, restored, is_paid
):
    """Version 1.0.0 offered and paid such prizes. No replay passes the cap, so the prize stays owed."""
    file, huge = await backup(), "999999999999999999"
    await start_race(api, clock)
    await lose(player, "10")
    if is_paid:
        await finish_race(house, clock)
    else:
        await api.post(f"/v1/races/{(await api.get('/v1/races'))['races'][0]['id']}/cancel")
    feed = [{name: event[name] for name in ("id", "type", "time", "data")} for event in await api.events()]
    for event in feed:
        event["data"] |= {"race.created": {"prizes": [huge]}, "prize.paid": {"amount": huge}}.get(
            event["type"], {}
        )

    after = await restored(file, player)
    failed = (await after.post(REPLAY, {"events": feed}))["failed"]
    assert [each["type"] for each in failed] == ["prize.paid"] * is_paid
    (race,) = (await after.get("/v1/races"))["races"]
    assert (race["prizes"], race["state"]) == ([huge], "closed" if is_paid else "cancelled")
    prizes = (await after.get("/v1/prizes"))["prizes"]
    assert [(each["amount"], each["paid"]) for each in prizes] == [(huge, None)] * is_paid
    assert await available(player) == "990"


async def test_a_lost_round_that_changed_the_places_counts(house, api, player, clock, lose, backup, restored):
    rival = await api.new_player()
    await start_race(api, clock)
    await lose(player, "10")
    await lose(rival, "20")
    file = await backup()
    await lose(player, "30")
    await finish_race(house, clock)
    feed = await api.events()

    after = await restored(file, player, rival)
    await replay(after, feed)
    await unfreeze(after)
    await settle_races(after.house)
    assert (await available(player), await available(rival)) == ("1010", "1000")


async def test_a_replayed_claim_stands_and_leaves_later_commission_whole(
    house, api, player, friend, backup, restored
):
    await fold(friend, "100")
    file = await backup()
    await fold(friend, "100")
    await count(house)
    first = await claim(player, "c1")
    await withdraw(api, player, "1002")
    feed = await api.events()

    after = await restored(file, player, friend)
    await replay(after, feed)
    await unfreeze(after)
    await count(after.house)
    assert (await claim(player, "c1"))["id"] == first["id"]
    assert await available(player) == "0"
    assert (await player.get("/v1/referral"))["commissions"][0]["balance"] == "0"


async def test_a_claim_made_again_repays_the_shortfall_even_after_another_restore(
    house, api, player, friend, backup, restored, tmp_path
):
    await fold(friend, "100")
    await count(house)
    file = await backup()
    await claim(player, "c1")
    await withdraw(api, player, "1001")

    between = await restored(file, player)
    await record_paid(between, player, "1001")
    await back_up(between.house.settings, tmp_path / "frozen.sqlite3")
    after = await restored(tmp_path / "frozen.sqlite3", player)
    assert [each["amount"] for each in (await unfreeze(after))["shortfalls"]] == ["1"]
    assert (await claim(player, "c2"))["amount"] == "1"
    assert await available(player) == "0"
    assert (await after.get("/v1/reconciliation"))["shortfalls"] == []
