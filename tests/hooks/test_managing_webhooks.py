import base64

import pytest
from standardwebhooks.webhooks import Webhook, WebhookVerificationError

from cutcard.events.webhooks import replay, webhooks
from cutcard.events.webhooks.leases import hold_leases
from tests.hooks.helpers import emit
from tests.support.api import ok, refusal


def signs_latest(secret, receiver):
    try:
        return bool(Webhook(secret).verify(*receiver.requests[-1]))
    except WebhookVerificationError:
        return False


async def test_only_the_operator_registers_and_only_public_addresses(api, player):
    body = {"url": "http://127.0.0.1/"}
    assert refusal(await player.send("POST", "/v1/webhooks", body)) == (403, "forbidden")
    assert refusal(await api.send("POST", "/v1/webhooks", body)) == (422, "invalid-request")
    assert await api.get("/v1/webhooks") == {"webhooks": []}


async def test_registering_twice_makes_one_webhook(api, receiver, webhook):
    again = await api.post("/v1/webhooks", {"url": receiver.url, "types": []})
    assert (again["id"], again["secret"]) == (webhook["id"], None)
    other_types = {"url": receiver.url, "types": ["round.settled"]}
    assert refusal(await api.send("POST", "/v1/webhooks", other_types)) == (409, "conflict")


async def test_webhooks_are_bounded_and_keep_their_urls_apart(api, receiver, webhook, monkeypatch):
    monkeypatch.setattr(webhooks, "MOST_WEBHOOKS", 2)
    second = await api.post("/v1/webhooks", {"url": receiver.url + "2"})
    assert refusal(await api.send("POST", "/v1/webhooks", {"url": receiver.url + "3"})) == (409, "conflict")
    assert refusal(await api.send("POST", webhook["path"], {"url": second["url"]})) == (409, "conflict")
    assert (await api.post(webhook["path"], {"types": ["round.settled"]}))["types"] == ["round.settled"]


async def test_old_secrets_sign_until_the_overlap_ends_even_after_a_repeated_rotation(
    api, house, clock, receiver, webhook, deliver
):
    rotate = f"{webhook['path']}/rotate-secret"
    secrets = [webhook["secret"], (await api.post(rotate))["secret"], (await api.post(rotate))["secret"]]
    for wait_ms, expected in [(86_399_999, [True, True, True]), (1, [False, False, True])]:
        clock.advance(wait_ms)
        await emit(house)
        await deliver()
        assert [signs_latest(secret, receiver) for secret in secrets] == expected
    newest = (await api.post(rotate, {"overlap_s": 0}))["secret"]
    await emit(house)
    await deliver()
    assert [signs_latest(secret, receiver) for secret in (secrets[-1], newest)] == [False, True]


async def test_the_store_alone_does_not_give_a_secret(api, house, webhook):
    rotated = await api.post(f"{webhook['path']}/rotate-secret")
    rows = [
        *await house.store.rows("SELECT * FROM webhooks"),
        *await house.store.rows("SELECT * FROM operator_acts"),
    ]
    stored = b"".join(cell if isinstance(cell, bytes) else str(cell).encode() for row in rows for cell in row)
    assert b"rotate_webhook_secret" in stored
    for secret in (webhook["secret"][6:], rotated["secret"][6:]):
        assert secret.encode() not in stored and base64.b64decode(secret) not in stored


async def test_secrets_move_to_a_new_deck_key(house, receiver, webhook, deliver):
    deck_key = house.keys.add_deck_key()
    async with house.transaction(exclusive=True) as transaction:
        transaction.write("UPDATE house SET deck_key = ?", deck_key)
    await emit(house)
    await deliver()
    assert await house.store.value("SELECT deck_key FROM webhooks") == deck_key
    assert signs_latest(webhook["secret"], receiver)


async def test_a_replay_sends_one_event_or_all_since_a_time(api, house, clock, receiver, webhook, deliver):
    old = await emit(house, 2)
    clock.advance(1)
    new = await emit(house, 2)
    await deliver()
    path = f"{webhook['path']}/replay"
    for body, expected in [({"event": old[1]}, old[1:]), ({"from": "2026-03-04T12:00:00.001Z"}, new)]:
        receiver.accepted.clear()
        assert (await api.post(path, body))["backlog"] == len(expected)
        await deliver()
        assert sorted(receiver.ids()) == sorted(expected)
    for body in ({"event": "evt_0"}, {"event": old[0], "from": "2026-01-01"}):
        assert refusal(await api.send("POST", path, body)) == (422, "invalid-request")


async def test_a_replay_revives_an_outbox_of_many_pages(api, house, receiver, webhook, deliver, monkeypatch):
    monkeypatch.setattr(replay, "_REVIVED_AT_ONCE", 2)
    receiver.answer = 500
    events = await emit(house, 5)
    await deliver()
    receiver.answer = 204
    await api.post(f"{webhook['path']}/replay")
    await deliver()
    assert sorted(receiver.ids()) == sorted(events)


async def test_deleting_leaves_nothing_behind(api, house, receiver, webhook, deliver, monkeypatch):
    monkeypatch.setattr(webhooks, "_DELETED_AT_ONCE", 2)
    receiver.answer = 500
    await emit(house, 5)
    await deliver()
    ok(await api.send("DELETE", webhook["path"]))
    for table in ("webhooks", "webhook_outbox", "webhook_attempts"):
        assert await house.store.value(f"SELECT COUNT(*) FROM {table}") == 0


@pytest.mark.parametrize("database_url", ["sqlite"], indirect=True)
async def test_an_unknown_webhook_is_not_found(api):
    actions = [("POST", f"/{action}") for action in ("enable", "disable", "replay", "rotate-secret")]
    for method, action in [("GET", ""), ("POST", ""), ("DELETE", ""), ("GET", "/attempts"), *actions]:
        assert refusal(await api.send(method, f"/v1/webhooks/whk_0{action}")) == (404, "not-found")


async def test_a_webhook_whose_deck_key_is_lost_holds_up_no_other_and_a_new_secret_mends_it(
    api, house, webhook
):
    other = await api.post("/v1/webhooks", {"url": f"{webhook['url']}other"})
    async with house.transaction(webhook["id"]) as transaction:
        transaction.write("UPDATE webhooks SET deck_key = 'lost' WHERE id = ?", webhook["id"])
    assert await hold_leases(house, "worker") == {other["id"]}
    await api.post(f"{webhook['path']}/rotate-secret", {"overlap_s": 0})
    assert await hold_leases(house, "worker") == {other["id"], webhook["id"]}
