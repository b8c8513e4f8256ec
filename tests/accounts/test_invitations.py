"""One-time links, and the change of keys after a lost phrase."""

import asyncio
import json

import pytest

from cutcard.base.errors import RefusedError
from cutcard.enrolment.invitations import LIFETIME_MS
from cutcard.enrolment.key_changes import WAIT_MS, complete_due_changes
from cutcard.players.api_keys.keys import Caller, PlayerScope, create_key
from cutcard_verify.protocol.encoding import format_time
from tests.accounts.enrolling import ADDRESS, KEYS, Device, device_of, invite, keys_in, start_change
from tests.cashier.steps import take_steps, try_step
from tests.cluster.roaming import live
from tests.support.api import Player, ok, refusal
from tests.support.signing import signing_player
from tests.support.verifying import verify

GONE = (404, "not-found")


@pytest.fixture
def device(api, house):
    return Device(api, house.id)


@pytest.fixture
async def owner(api):
    return await signing_player(api)


def check(device, token):
    return device.stranger.send("POST", "/v1/invitations/check", {"invitation": token})


async def test_where_sign_up_is_closed_a_link_gives_the_account_once(api, house, player, device, clock):
    assert await device.stranger.get("/v1/sign-up") == {"open": False, "terms": None, "url": None}
    assert refusal(await device.try_sign_up()) == (403, "forbidden")
    made = await api.post(f"/v1/players/{player.id}/invitations")
    token, expires = made["invitation"], format_time(clock.now + LIFETIME_MS)
    assert made == {"invitation": token, "path": f"#/join/{token}", "expires": expires}
    assert ok(await check(device, f" {token} ")) == {"replaces_keys": False, "expires": expires}
    joined = await device.sign_up(invitation=token)
    assert joined.id == player.id
    await joined.play({"ante": "1"})
    assert refusal(await check(device, token)) == GONE
    assert refusal(await Device(api, house.id).try_sign_up(invitation=token)) == GONE
    clock.advance(LIFETIME_MS)
    assert (await device.sign_up(invitation=token)).id == player.id
    stored = [list(map(str, row)) for row in await house.store.rows("SELECT * FROM invitations")]
    assert token not in json.dumps([stored, await api.events(), await api.get("/v1/operator/log")])


async def test_a_link_ends_by_time_by_a_newer_one_by_the_operator_or_by_other_keys(
    api, player, device, clock
):
    async def wait():
        clock.advance(LIFETIME_MS)

    for end in (
        wait,
        lambda: invite(api, player),
        lambda: api.post(f"/v1/players/{player.id}/invitations/cancel"),
        lambda: player.post(KEYS, Device(api, device.house).keys),
    ):
        token = await invite(api, player)
        await end()
        assert (
            refusal(await check(device, token)) == refusal(await device.try_sign_up(invitation=token)) == GONE
        )


async def test_of_several_who_use_one_link_at_once_one_has_it(api, house, player):
    token = await invite(api, player)
    replies = await asyncio.gather(*(Device(api, house.id).try_sign_up(invitation=token) for _ in range(5)))
    assert sorted(reply.status_code for reply in replies) == [200, 404, 404, 404, 404]


async def test_a_refusal_does_not_use_the_link_up(api, player, owner, device):
    token = await invite(api, player)
    assert refusal(await device_of(api, owner).try_sign_up(invitation=token)) == (409, "conflict")
    dealt = await player.bet({"ante": "1"})
    assert refusal(await device.try_sign_up(invitation=token)) == (409, "round-open")
    await player.act(dealt, "fold")
    await device.sign_up(invitation=token)


async def test_the_sites_key_invites_only_to_an_account_that_holds_nothing(api, player):
    site = api.with_key((await api.post("/v1/operator/keys", {"scopes": ["players"]}))["api_key"])
    await invite(site, Player(api.http, await site.post("/v1/players")))
    for account, replaces_keys in ((player, False), (await signing_player(api, {}), True)):
        reply = await site.send(
            "POST", f"/v1/players/{account.id}/invitations", {"replaces_keys": replaces_keys}
        )
        assert refusal(reply) == (403, "forbidden")


async def test_the_operator_must_say_that_keys_are_replaced(api, player, owner):
    for account, replaces_keys in ((player, True), (owner, False)):
        reply = await api.send(
            "POST", f"/v1/players/{account.id}/invitations", {"replaces_keys": replaces_keys}
        )
        assert refusal(reply) == (409, "conflict")


async def test_new_keys_take_over_after_72_hours(api, house, owner, device, clock, tmp_path):
    earlier = await owner.post("/v1/withdrawals", owner.withdrawal_body("5", ADDRESS))
    token = await invite(api, owner, replaces_keys=True)
    assert refusal(await device_of(api, owner).try_sign_up(invitation=token)) == (409, "conflict")
    change = ok(await device.try_sign_up(invitation=token))["change"]
    assert change == {"id": change["id"], **device.keys, "effective": format_time(clock.now + WAIT_MS)}
    assert ok(await device.try_sign_up(invitation=token))["change"] == change
    assert refusal(await api.with_key(device.api_key).send("GET", "/v1/me")) == (401, "unauthorized")

    clock.advance(WAIT_MS - 1)
    await complete_due_changes(house)
    assert (await owner.get(KEYS))["change"] == change
    assert (await device_of(api, owner).sign_in()).id == owner.id
    await owner.play({"ante": "1"})
    too_soon = await device.try_sign_in()
    assert refusal(too_soon) == (409, "conflict")
    assert change["effective"] in too_soon.json()["detail"]
    request = await owner.send("POST", "/v1/withdrawals", owner.withdrawal_body("5", ADDRESS))
    assert refusal(request) == refusal(await try_step(api, earlier, "approve")) == (403, "account-restricted")

    clock.advance(1)
    await complete_due_changes(house)
    assert refusal(await owner.send("GET", "/v1/me")) == (401, "unauthorized")
    assert refusal(await device_of(api, owner).try_sign_in()) == GONE
    assert refusal(await device_of(api, owner).try_stop(change)) == (409, "conflict")
    new = await device.sign_in()
    assert keys_in((await new.get(KEYS))["account"]) == device.keys
    by_old_key = await new.send("POST", "/v1/withdrawals", owner.withdrawal_body("5", ADDRESS))
    assert refusal(by_old_key) == (422, "wrong-signature")
    await new.post("/v1/withdrawals", new.withdrawal_body("5", ADDRESS))
    await take_steps(api, earlier, "approve")
    await new.play({"ante": "1"})
    report = verify(tmp_path, await api.first_public_key(), await new.export())
    assert (report["errors"], [warning["code"] for warning in report["warnings"]]) == ([], ["rekeyed"])


async def test_a_sign_in_does_not_wait_for_the_background_work(api, owner, clock):
    new, _ = await start_change(api, owner)
    clock.advance(WAIT_MS)
    assert (await new.sign_in()).id == owner.id


async def test_only_the_old_withdrawal_key_stops_a_change(api, house, owner, device, clock):
    old, token = device_of(api, owner), await invite(api, owner, replaces_keys=True)
    change = ok(await device.try_sign_up(invitation=token))["change"]
    for reply in (
        await device.try_stop(change),
        await old.try_stop(change, old.secrets.play.key),
        await old.try_stop(change, house="house-other"),
    ):
        assert refusal(reply) == (422, "wrong-signature")
    for unknown in ("chg_0", "\0", None, {}):
        assert refusal(await old.try_stop({"id": unknown})) == GONE
    assert ok(await old.try_stop(change))["change"] is None
    assert refusal(await device.try_sign_up(invitation=token)) == GONE
    await owner.post("/v1/withdrawals", owner.withdrawal_body("5", ADDRESS))
    clock.advance(WAIT_MS)
    await complete_due_changes(house)
    assert refusal(await device.try_sign_in()) == GONE

    _, second = await start_change(api, owner)
    assert ok(await old.try_stop(change))["change"] == second
    assert len(await api.events("key_change.stopped")) == 1


async def test_the_operator_stops_a_change_before_starting_another(api, owner):
    await start_change(api, owner)
    again = await api.send("POST", f"/v1/players/{owner.id}/invitations", {"replaces_keys": True})
    assert refusal(again) == (409, "conflict")
    assert (await api.post(f"/v1/players/{owner.id}/invitations/cancel"))["change"] is None
    await start_change(api, owner)


async def test_a_thief_who_reads_the_new_keys_cannot_claim_them(api, owner, player, clock):
    new, change = await start_change(api, owner)
    clock.advance(-1000)  # The thief asks a node whose clock is behind.
    await player.post(KEYS, {name: change[name] for name in new.keys})
    clock.advance(1000 + WAIT_MS)
    assert (await new.sign_in()).id == owner.id


async def test_a_request_admitted_just_before_the_change_leaves_no_api_key(api, house, owner, clock):
    admitted = Caller((await owner.get("/v1/me"))["key"]["id"], owner.id, frozenset(PlayerScope))
    await start_change(api, owner)
    clock.advance(WAIT_MS)
    await complete_due_changes(house)
    with pytest.raises(RefusedError, match="revoked"):
        await create_key(house, admitted, owner.id, None, PlayerScope)


async def test_the_players_live_stream_tells_of_a_change(api, owner):
    async with live(api.url, owner) as updates:
        _, change = await start_change(api, owner)
        event = (await updates.next_update())["event"]
    assert (event["type"], event["data"]["change"]) == ("key_change.started", change["id"])
