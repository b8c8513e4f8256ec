import asyncio

import pytest

from cutcard.base.clock import DAY_MS
from cutcard.dealer.deadlines import end_overdue_rounds
from tests.recovery.steps import ALL_DUTIES, UNFREEZE, unfreeze
from tests.support.api import refusal

ADDRESS = "0x" + "ab" * 20
REPLAY = "/v1/reconciliation/events"
STEPS = {"approve": None, "claim": {"payer": "hot"}, "sent": {"payer": "hot", "transaction_id": "0x1"}}


def request(amount, reference="w1"):
    return {"currency": "USDT", "amount": amount, "address": ADDRESS, "reference": reference}


async def withdraw(api, player, amount, steps=3, reference="w1"):
    withdrawal = await player.post("/v1/withdrawals", request(amount, reference))
    for step, body in list(STEPS.items())[:steps]:
        await api.post(f"/v1/withdrawals/{withdrawal['id']}/{step}", body)
    return withdrawal


async def record_paid(api, player, amount, reference="w1"):
    body = {**request(amount, reference), "transaction_id": "0x1"}
    return await api.post(f"/v1/reconciliation/players/{player.id}/paid", body)


@pytest.mark.parametrize("steps_before_backup", [None, 0, 1, 2])
async def test_a_withdrawal_paid_since_the_backup_is_never_paid_again(
    api, player, backup, restored, steps_before_backup
):
    if steps_before_backup is not None:
        await withdraw(api, player, "300", steps_before_backup)
    after = await restored(await backup(), player)
    paid, *repeats = await asyncio.gather(*(record_paid(after, player, "300") for _ in range(3)))
    assert (paid["state"], repeats) == ("sent", [paid, paid])
    await unfreeze(after)
    assert await player.post("/v1/withdrawals", request("300")) == paid
    assert await player.balance() == {"available": "700", "held": "0"}
    claim = await after.send("POST", f"/v1/withdrawals/{paid['id']}/claim", {"payer": "hot"})
    assert claim.json().get("state") == "sent" or refusal(claim) == (409, "conflict")


async def test_the_house_stays_frozen_until_each_open_withdrawal_is_reviewed(api, player, backup, restored):
    waiting = await withdraw(api, player, "300", steps=1)
    after = await restored(await backup(), player)
    claim = (f"/v1/withdrawals/{waiting['id']}/claim", {"payer": "hot"})
    assert refusal(await after.send("POST", *claim)) == (409, "house-frozen")
    assert refusal(await after.send("POST", UNFREEZE, ALL_DUTIES)) == (409, "conflict")
    assert [each["id"] for each in (await after.get("/v1/reconciliation"))["unreviewed_withdrawals"]] == [
        waiting["id"]
    ]
    await after.post("/v1/reconciliation/unpaid", {"withdrawals": [waiting["id"]] * 2})
    assert refusal(await after.send("POST", UNFREEZE, {"confirmed": ["keys"]})) == (422, "invalid-request")
    assert await unfreeze(after) == await unfreeze(after)
    assert (await after.post(*claim))["state"] == "claimed"
    assert len(await after.events("house.unfrozen")) == 1


async def test_a_payment_that_the_balance_cannot_cover_cancels_others_and_books_the_rest(
    api, player, backup, restored
):
    await withdraw(api, player, "900", steps=0, reference="cancelled-later")
    after = await restored(await backup(), player)
    await record_paid(after, player, "1250")
    assert await player.balance() == {"available": "0", "held": "0"}
    assert (await after.get("/v1/reconciliation"))["shortfalls"][0]["amount"] == "250"
    # That one turns out to have been paid too, and so does the deposit that funded most of it.
    await record_paid(after, player, "900", "cancelled-later")
    await after.deposit(player, "1100")
    assert (await unfreeze(after))["shortfalls"] == [
        {"player": player.id, "currency": "USDT", "amount": "50"}
    ]
    assert await player.balance() == {"available": "0", "held": "0"}


async def test_a_payment_at_odds_with_the_store_changes_nothing(api, player, backup, restored):
    path = f"/v1/reconciliation/players/{player.id}/paid"
    assert refusal(await api.send("POST", path, {**request("1"), "transaction_id": "0x1"})) == (
        409,
        "conflict",
    )
    await withdraw(api, player, "300")
    after = await restored(await backup(), player)
    for body in ({**request("301"), "transaction_id": "0x1"}, {**request("300"), "transaction_id": "0x2"}):
        assert refusal(await after.send("POST", path, body)) == (409, "conflict")
    assert (await player.balance())["available"] == "700"


async def test_replaying_the_feed_brings_every_balance_back_once(
    house, api, player, clock, stack, backup, restored
):
    await player.play({"ante": "3"})
    await stack(player, "2c 3c 4c Js 8d 3d")
    unfinished = await player.bet({"ante": "100", "pair_plus": "100"})
    cancelled = await withdraw(api, player, "50", steps=0, reference="cancelled")
    file = await backup()
    await player.act(unfinished, "play")
    await player.post(f"/v1/withdrawals/{cancelled['id']}/cancel")
    await withdraw(api, player, "4000")
    claimed = await withdraw(api, player, "20", steps=2, reference="claimed")
    newcomer = await api.new_player(referrer=player.id)
    await api.post(f"/v1/deposits/{(await api.deposit(newcomer, '7'))['id']}/reverse", {"reason": "Reorg."})
    await api.post(f"/v1/rounds/{(await player.play({'ante': '9'}))['id']}/reverse", {"reason": "A fault."})
    adjustment = {
        "currency": "USDT",
        "amount": "2",
        "direction": "debit",
        "reason": "A fee.",
        "reference": "a",
    }
    await api.post(f"/v1/players/{player.id}/adjustments", adjustment)
    await newcomer.bet({"ante": "10"})
    clock.advance(90 * DAY_MS)
    await end_overdue_rounds(house)
    feed = await api.events()
    balances = "SELECT player, available, held FROM balances ORDER BY player"
    expected = list(map(tuple, await house.store.rows(balances)))

    after = await restored(file, player)
    first, second = await asyncio.gather(*(after.post(REPLAY, {"events": feed}) for _ in range(2)))
    assert first["failed"] == second["failed"] == []
    assert (await after.post(REPLAY, {"events": await after.events()}))["replayed"] == 0
    assert list(map(tuple, await after.house.store.rows(balances))) == expected
    checklist = await after.get("/v1/reconciliation")
    assert ([each["id"] for each in checklist["unreviewed_withdrawals"]], checklist["shortfalls"]) == (
        [claimed["id"]],
        [],
    )
    await record_paid(after, player, "20", "claimed")
    await unfreeze(after)
    assert refusal(await after.send("POST", REPLAY, {"events": feed})) == (409, "conflict")


async def test_a_damaged_event_fails_alone_and_by_name(api, player, backup, restored):
    file = await backup()
    await api.deposit(player, "5")
    good = (await api.events("deposit.credited"))[-1]
    damage = [
        ("amount", 5),
        ("amount", "0.0000001"),
        ("player", "ply_x"),
        ("reference", "\0"),
        ("deposit", "wdr_1"),
        ("currency", []),
        ("withdraw_only", "true"),
    ]
    damaged = [{**good, "data": {**good["data"], name: value}} for name, value in damage]
    after = await restored(file, player)
    outcome = await after.post(
        REPLAY, {"events": [*damaged, good, {**good, "id": "evt_2", "type": "later.kind"}]}
    )
    assert all(
        name in failure["detail"] for (name, _), failure in zip(damage, outcome["failed"], strict=True)
    )
    assert (outcome["replayed"], outcome["unhandled"]) == (1, {"later.kind": 1})
    assert (await player.balance())["available"] == "1005"
    assert refusal(await after.send("POST", REPLAY, {"events": [{**good, "data": {"a": 2**70}}]}))[0] == 422


async def test_a_debit_that_is_spelt_another_way_is_not_taken_for_a_credit(api, player, backup, restored):
    file = await backup()
    debit = {"currency": "USDT", "amount": "2", "direction": "debit", "reason": "A fee.", "reference": "a"}
    await api.post(f"/v1/players/{player.id}/adjustments", debit)
    (event,) = await api.events("balance.adjusted")
    event["data"]["direction"] = "Debit"
    (failure,) = (await (await restored(file, player)).post(REPLAY, {"events": [event]}))["failed"]
    assert "direction" in failure["detail"]
    assert (await player.balance())["available"] == "1000"


async def test_an_exclusion_may_end_in_any_zone_but_not_in_none(api, player, backup, restored):
    file = await backup()
    await player.post("/v1/cool-off", {"days": 3})
    (event,) = await api.events("exclusion.started")
    ends = ("2026-03-09 12:00:00", "9999-12-31T23:00:00-05:00", "2026-03-07 17:30:00+05:30")
    told = [event | {"data": event["data"] | {"until": until}} for until in ends]
    outcome = await (await restored(file, player)).post(REPLAY, {"events": told})
    assert ["until" in failure["detail"] for failure in outcome["failed"]] == [True, True]
    assert (await player.get("/v1/limits"))["cool_off_until"] == event["data"]["until"]


async def test_replaying_the_feed_revokes_keys_and_protects_players_again(api, player, backup, restored):
    others = {"suspend": await api.new_player(), "close": await api.new_player()}
    bot = await player.post("/v1/me/keys", {"scopes": ["read"]})
    file = await backup()
    await player.post(f"/v1/me/keys/{bot['id']}/revoke")
    await player.post("/v1/limits", {"kind": "loss", "period": "day", "currency": "USDT", "amount": "5"})
    await player.post("/v1/limits", {"kind": "wager", "period": "day", "currency": "USDT", "amount": "9"})
    await player.post("/v1/pace", {"seconds": 30})
    await player.post("/v1/self-exclusion", {"permanent": True})
    for step, other in others.items():
        await api.post(f"/v1/players/{other.id}/{step}", {"reason": "Asked for."})
    feed = await api.events()
    tighter = {"kind": "wager", "period": "day", "currency": "USDT", "amount": "2"}
    expected = await player.post("/v1/limits", tighter)

    after = await restored(file, player)
    await player.post("/v1/limits", tighter)
    assert (await after.with_key(bot["api_key"]).send("GET", "/v1/me")).status_code == 200
    assert (await after.post(REPLAY, {"events": feed}))["failed"] == []
    await unfreeze(after)
    assert refusal(await after.with_key(bot["api_key"]).send("GET", "/v1/me")) == (401, "unauthorized")
    assert await player.get("/v1/limits") == expected
    assert refusal(await player.try_bet({"ante": "1"}))[1] == "account-restricted"
    states = [(await after.get(f"/v1/players/{other.id}"))["state"] for other in others.values()]
    assert states == ["suspended", "closed"]


@pytest.mark.parametrize("kind", ["wager", "loss"])
async def test_lost_rounds_still_use_up_a_limit_unless_reversed(api, player, stack, backup, restored, kind):
    async def lose(ante):
        await stack(player, "2c 7d 9h Js 8d 3c")
        return await player.act(await player.bet({"ante": ante}), "fold")

    await player.post("/v1/limits", {"kind": kind, "period": "day", "currency": "USDT", "amount": "100"})
    kept = await lose("5")
    file = await backup()
    for undone in (kept, await lose("7")):
        await api.post(f"/v1/rounds/{undone['id']}/reverse", {"reason": "A fault."})
    await lose("40")
    feed = await api.events()

    after = await restored(file, player)
    assert (await after.post(REPLAY, {"events": feed}))["failed"] == []
    await unfreeze(after)
    assert [limit["used"] for limit in (await player.get("/v1/limits"))["limits"]] == ["40"]
    assert refusal(await player.try_bet({"ante": "31"}))[1] == "player-limit"


async def test_a_replayed_reversal_takes_no_more_than_it_took_before(api, player, stack, backup, restored):
    file = await backup()
    await stack(player, "Kh 9d 4c Js 8d 3c")
    won = await player.act(await player.bet({"ante": "100"}), "play")
    await withdraw(api, player, "1070")
    await api.post(f"/v1/rounds/{won['id']}/reverse", {"reason": "A fault."})
    await api.deposit(player, "50")
    feed = await api.events()

    after = await restored(file, player)
    assert (await after.post(REPLAY, {"events": feed}))["failed"] == []
    assert (await unfreeze(after))["shortfalls"] == []
    assert (await player.balance())["available"] == "50"
