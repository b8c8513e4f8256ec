"""Players' keys through a restore, a replay and a change of the house's key."""

import random

import pytest

from cutcard.base.clock import HOUR_MS
from cutcard.enrolment.key_changes import WAIT_MS, complete_due_changes
from cutcard_verify.protocol.encoding import format_time
from tests.accounts.enrolling import ADDRESS, KEYS, Device, device_of, invite, keys_in, start_change
from tests.cashier.steps import take_steps
from tests.recovery.steps import rotate, sweep, unfreeze
from tests.recovery.test_reconciliation import REPLAY
from tests.support.api import ok, refusal
from tests.support.signing import SigningPlayer, signing_player
from tests.support.verifying import verify


@pytest.fixture
def settings(settings):
    return settings.model_copy(update={"sign_up": True})


async def replay(api, feed):
    outcome = await api.post(REPLAY, {"events": feed})
    assert (outcome["failed"], outcome["unhandled"]) == ([], {})


async def test_a_restore_signs_each_account_again_for_its_epoch(api, backup, restored, tmp_path):
    players = [await signing_player(api) for _ in range(2)]
    await players[0].play({"ante": "1"})
    after = await restored(await backup(), *players)
    epoch = (await after.get("/v1/reconciliation"))["epoch"]
    assert await after.house.store.value("SELECT COUNT(*) FROM account_statements") == 4
    await unfreeze(after)
    for player in players:
        statement = (await player.register())["statement"]
        assert (statement["epoch"], statement["decks"]) == (epoch, {})
        assert refusal(await player.try_bet({"ante": "1"})) == (403, "signature-required")
        await player.play({"ante": "1"})
    assert verify(tmp_path, await api.first_public_key(), await players[0].export())["errors"] == []


async def test_an_account_that_has_only_a_phrase_comes_back(api, house, backup, restored, clock):
    file, device = await backup(), Device(api, house.id)
    player = await device.sign_up()
    await api.deposit(player, "100")
    clock.advance(HOUR_MS)
    body = player.withdrawal_body("30", ADDRESS)
    await take_steps(api, await player.post("/v1/withdrawals", body), "approve", "claim", "sent")
    feed = await api.events()

    after = await restored(file)
    device = device_of(after, player)
    assert "Keep your phrase" in (await device.try_sign_in()).json()["detail"]
    assert refusal(await device.try_sign_up()) == (409, "house-frozen")
    for _ in range(2):
        await replay(after, feed)
    await unfreeze(after)
    back = await device.sign_in()
    assert (back.id, (await back.balance())["available"]) == (player.id, "70")
    repeated = await back.post("/v1/withdrawals", body)
    assert (repeated["state"], repeated["signed"]) == ("sent", body["signed"])
    await back.play({"ante": "1"})


async def test_the_feed_outranks_keys_registered_since_the_restore(
    api, house, player, backup, restored, clock
):
    accomplice, file = await api.new_player(), await backup()
    owner = SigningPlayer(player, house.id)
    keys = keys_in(await owner.register())
    feed = await api.events()
    clock.advance(1)
    after = await restored(file, player, accomplice)
    thief = Device(after, house.id)
    await player.post(KEYS, thief.keys)
    await accomplice.post(KEYS, keys)
    intruder = await thief.sign_in()
    await replay(after, feed)
    assert refusal(await intruder.send("GET", "/v1/me")) == (401, "unauthorized")
    assert refusal(await thief.try_sign_in()) == (404, "not-found")
    back = ok(await device_of(after, owner).try_sign_in())
    assert (back["player"], keys_in(back["account"])) == (player.id, keys)


@pytest.mark.parametrize("is_feed_kept", [True, False])
async def test_a_change_that_was_stopped_does_not_slip_through(api, backup, restored, clock, is_feed_kept):
    owner = await signing_player(api)
    new, change = await start_change(api, owner)
    file = await backup()
    ok(await device_of(api, owner).try_stop(change))
    feed = await api.events()
    clock.advance(WAIT_MS)
    after = await restored(file, owner)
    assert (await owner.get(KEYS))["change"]["effective"] == format_time(clock.now + WAIT_MS)
    clock.advance(WAIT_MS)
    await complete_due_changes(after.house)
    assert refusal(await device_of(after, new).try_sign_in()) == (409, "conflict")
    if is_feed_kept:
        await replay(after, feed)
    else:
        ok(await device_of(after, owner).try_stop(change))
    await unfreeze(after)
    await complete_due_changes(after.house)
    assert refusal(await device_of(after, new).try_sign_in()) == (404, "not-found")


async def test_a_replayed_change_waits_its_whole_time_again(api, backup, restored, clock):
    owner, file = await signing_player(api), await backup()
    new, change = await start_change(api, owner)
    clock.advance(HOUR_MS)
    feed = await api.events()
    after = await restored(file, owner)
    await replay(after, feed)
    await unfreeze(after)
    assert (await owner.get(KEYS))["change"] == change | {"effective": format_time(clock.now + WAIT_MS)}
    clock.advance(WAIT_MS)
    assert (await device_of(after, new).sign_in()).id == owner.id


async def test_the_last_keys_come_back_in_any_order_of_events(api, house, player, backup, restored, clock):
    file = await backup()
    owners = [SigningPlayer(player, house.id)]
    await owners[0].register()
    for _ in range(2):
        await owners[-1].post("/v1/withdrawals", owners[-1].withdrawal_body("1", ADDRESS))
        new, _ = await start_change(api, owners[-1])
        clock.advance(WAIT_MS)
        owners.append(await new.sign_in())
    feed = await api.events()
    for order in (feed, feed[::-1], random.Random(15).sample(feed, len(feed))):
        after = await restored(file, player)
        await after.post(REPLAY, {"events": order})
        await replay(after, feed)
        assert refusal(await player.send("GET", "/v1/me")) == (401, "unauthorized")
        replies = [await device_of(after, owner).try_sign_in() for owner in owners]
        assert [reply.status_code for reply in replies] == [404, 404, 200]
        assert replies[-1].json()["change"] is None


async def test_a_link_that_was_used_since_the_backup_stays_used(api, house, player, backup, restored):
    token, file = await invite(api, player), await backup()
    await Device(api, house.id).sign_up(invitation=token)
    after = await restored(file)
    assert refusal(await Device(after, house.id).try_sign_up(invitation=token)) == (404, "not-found")


async def test_a_damaged_event_sets_no_key_and_holds_no_money(api, house, player, backup, restored):
    file, signer = await backup(), SigningPlayer(player, house.id)
    await signer.register()
    await signer.post("/v1/withdrawals", signer.withdrawal_body("1", ADDRESS))
    registered, requested = await api.events("signing_keys.registered", "withdrawal.requested")
    damaged = [
        *((registered, {"play_key": key}) for key in ("00" * 32, "A" * 64, None, 5)),
        (registered, {"terms": "none"}),
        (requested, {"address": "0x" + "6f" * 20}),
        (requested, {"signed": ["text"]}),
    ]
    after = await restored(file, player)
    events = [event | {"data": event["data"] | change} for event, change in damaged]
    assert len((await after.post(REPLAY, {"events": events}))["failed"]) == len(damaged)
    assert ((await player.get(KEYS))["account"], (await player.balance())["held"]) == (None, "0")


async def test_a_payment_that_the_operator_records_by_hand_needs_no_signature(api, backup, restored, clock):
    player = await signing_player(api)
    after = await restored(await backup(), player)
    clock.advance(HOUR_MS)
    body = player.withdrawal_body("5", ADDRESS)
    paid = {name: value for name, value in body.items() if name != "signed"} | {"transaction_id": "tx"}
    await after.post(f"/v1/reconciliation/players/{player.id}/paid", paid)
    assert (await player.post("/v1/withdrawals", body))["state"] == "sent"


@pytest.mark.parametrize("leaked", [False, True])
async def test_after_a_rotation_the_new_key_vouches_for_each_account(api, house, clock, tmp_path, leaked):
    seated, idle = await signing_player(api), await signing_player(api)
    await seated.play({"ante": "1"})
    clock.advance(1)
    key = await rotate(api, "signing", leaked)
    await sweep(house)
    assert await house.store.value("SELECT COUNT(*) FROM account_statements") == 2 + leaked
    clock.advance(1)
    for player in (seated, idle):
        account = (await player.get(KEYS))["account"]
        assert account["statement"]["key"] == key
        assert await player.register() == account
    await seated.play({"ante": "1"})
    pinned = (await api.get("/v1/keys"))["keys"][-1 if leaked else 0]["pem"]
    export = await seated.export(**{"from": format_time(clock.now) if leaked else None})
    report = verify(tmp_path, pinned, export)
    assert (report["errors"], report["warnings"]) == ([], [])


async def test_the_owners_keys_outlast_a_second_restore_from_the_same_backup(
    api, house, player, backup, restored, clock
):
    file, owner = await backup(), SigningPlayer(player, house.id)
    await owner.register()
    feed = await api.events()
    clock.advance(1)
    first = await restored(file, player)
    thief = Device(first, house.id)
    await player.post(KEYS, thief.keys)
    await replay(first, feed)
    feed += await first.events("signing_keys.registered")
    clock.advance(1)
    second = await restored(file, player)
    await replay(second, feed)
    assert refusal(await device_of(second, thief).try_sign_in()) == (404, "not-found")
    assert (await device_of(second, owner).sign_in()).id == player.id


async def test_a_link_starts_no_change_beside_one_that_was_replayed(api, house, backup, restored):
    owner, file = await signing_player(api), await backup()
    _, change = await start_change(api, owner)
    feed = await api.events()
    after = await restored(file, owner)
    token = await invite(after, owner, replaces_keys=True)
    await replay(after, feed)
    assert refusal(await Device(after, house.id).try_sign_up(invitation=token)) == (409, "conflict")
    assert (await owner.get(KEYS))["change"]["id"] == change["id"]
