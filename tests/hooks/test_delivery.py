import asyncio

import pytest
from aiohttp import web

from cutcard.events.webhooks import attempts
from cutcard.events.webhooks.courier import REST_MS
from cutcard.events.webhooks.leases import LEASE_MS, hold_leases
from cutcard.events.webhooks.sender import CONNECTIONS
from tests.hooks.helpers import Receiver, emit, eventually, hang

HOUR_MS = 3_600_000


async def log_of(api, webhook, **query):
    return (await api.get(f"{webhook['path']}/attempts", **query))["attempts"]


async def test_each_event_arrives_signed_under_its_own_id(api, receiver, webhook, deliver):
    await (await api.new_player(reference="é🂡")).play({"ante": "1"})
    expected = {event["id"]: event | {"timestamp": event["time"]} for event in await api.events()}
    assert (await api.get(webhook["path"]))["backlog"] == len(expected) == 5
    await deliver()
    await deliver()
    assert len(receiver.requests) == 5
    assert dict(zip(receiver.ids(), receiver.events(webhook["secret"]), strict=True)) == expected
    assert (await api.get(webhook["path"]))["backlog"] == 0


async def test_a_webhook_gets_only_its_types_and_only_from_its_start(api, house, receiver, deliver):
    await emit(house, event_type="table.closed")
    created = await api.post("/v1/webhooks", {"url": receiver.url, "types": ["table.closed"]})
    await emit(house, 3)
    wanted = await emit(house, event_type="table.closed")
    assert (await api.get(f"/v1/webhooks/{created['id']}"))["backlog"] == 1
    await deliver()
    assert receiver.ids() == wanted


async def test_an_added_type_is_not_sent_from_the_past_and_the_backlog_stays(api, house, receiver, deliver):
    created = await api.post("/v1/webhooks", {"url": receiver.url, "types": ["table.closed"]})
    path = f"/v1/webhooks/{created['id']}"
    await emit(house, 3)
    await deliver()
    assert (await api.post(path, {"types": ["table.closed", "table.opened"]}))["backlog"] == 0
    owed = await emit(house, 2)
    await api.post(path, {"types": []})
    await deliver()
    assert sorted(receiver.ids()) == sorted(owed)


async def test_retries_follow_the_specifications_schedule_and_then_stop(
    api, house, clock, receiver, webhook, deliver
):
    receiver.answer = 500
    (event,) = await emit(house)
    await deliver()
    for number, delay_s in enumerate([5, 300, 1800, 7200, 18000, 36000, 50400, 72000, 86400], start=2):
        clock.advance(delay_s * 1000 - 1)
        await deliver()
        assert len(receiver.requests) == number - 1
        clock.advance(delay_s * 100 + 15_000)
        await deliver()
        assert len(receiver.requests) == number
    assert {headers["webhook-id"] for _, headers in receiver.requests} == {event}
    assert [attempt["attempt"] for attempt in await log_of(api, webhook)] == list(range(10, 0, -1))
    view = await api.get(webhook["path"])
    assert (view["disabled_reason"], view["abandoned"], view["failures"]) == ("failing", 1, 10)

    receiver.answer = 200
    await api.post(f"{webhook['path']}/enable")
    await deliver()
    assert event not in receiver.ids()
    await api.post(f"{webhook['path']}/replay")
    await deliver()
    assert event in receiver.ids()
    view = await api.get(webhook["path"])
    assert (view["backlog"], view["abandoned"], view["failing_since"]) == (0, 0, None)


async def test_a_receiver_that_fails_hangs_and_recovers_ends_up_with_every_event(
    api, house, clock, receiver, webhook, deliver
):
    async def hang_up(request):
        request.transport.abort()
        return web.Response(status=500)

    events = []
    for receiver.answer in (500, hang, hang_up, 204):
        events += await emit(house, 300)
        clock.advance(HOUR_MS)
        await deliver(webhook_timeout_s=0.3 if receiver.answer is hang else 15)
    assert sorted(receiver.ids()) == sorted(events)
    failed = await log_of(api, webhook, succeeded=False)
    assert {(each["status"], each["error"]) for each in failed} == {
        (500, None),
        (None, "timeout"),
        (None, "connection"),
    }


async def test_a_dead_receiver_is_tried_only_a_little_each_second(house, clock, receiver, webhook, deliver):
    receiver.answer = 500
    await emit(house, 400)
    await deliver()
    tried = len(receiver.requests)
    await deliver()
    assert len(receiver.requests) == tried < 2 * CONNECTIONS
    clock.advance(REST_MS)
    await deliver()
    assert tried < len(receiver.requests) < 4 * CONNECTIONS


async def test_retry_after_holds_back_every_event(house, clock, receiver, webhook, deliver):
    async def not_now(_):
        return web.Response(status=429, headers={"Retry-After": "120"})

    receiver.answer = not_now
    events = await emit(house)
    await deliver()
    receiver.answer = 204
    events += await emit(house)
    clock.advance(119_000)
    await deliver()
    assert receiver.ids() == []
    clock.advance(20_000)
    await deliver()
    assert sorted(receiver.ids()) == sorted(events)


async def test_410_disables_and_enabling_loses_nothing(api, house, clock, receiver, webhook, deliver):
    receiver.answer = 410
    await emit(house)
    await deliver()
    receiver.answer = 204
    await emit(house, 2)
    clock.advance(HOUR_MS)
    await deliver()
    assert len(receiver.requests) == 1
    assert (await api.events("webhook.disabled"))[0]["data"] == {"webhook": webhook["id"], "reason": "gone"}
    assert (await api.post(f"{webhook['path']}/enable"))["backlog"] == 4
    await deliver()
    assert sorted(receiver.ids()) == sorted(event["id"] for event in await api.events())


async def test_neither_a_redirect_nor_a_proxy_is_followed(
    api, house, receiver, webhook, deliver, monkeypatch
):
    async with Receiver() as elsewhere:

        async def redirect(_):
            return web.Response(status=307, headers={"Location": elsewhere.url})

        monkeypatch.setenv("http_proxy", f"http://127.0.0.1:{elsewhere.port}")
        monkeypatch.setenv("no_proxy", "")
        receiver.answer = redirect
        await emit(house)
        await deliver()
    assert elsewhere.requests == []
    assert [(each["status"], each["succeeded"]) for each in await log_of(api, webhook)] == [(307, False)]


@pytest.mark.parametrize("host", ["127.0.0.1", "localhost"])
async def test_the_address_is_checked_again_at_each_connection(
    api, house, clock, receiver, webhook, deliver, host
):
    await api.post(webhook["path"], {"url": f"http://{host}:{receiver.port}/"})
    events = await emit(house)
    await deliver(webhook_private_networks=())
    assert receiver.requests == []
    assert [each["error"] for each in await log_of(api, webhook)] == ["private-address"]
    clock.advance(HOUR_MS)
    await deliver()
    assert receiver.ids() == events


@pytest.mark.parametrize("chunk", [b"x" * 65536, b"x"], ids=["flood", "trickle"])
async def test_a_reply_that_never_ends_is_cut_off(api, house, receiver, webhook, deliver, chunk):
    chunks_sent = []

    async def go_on(request):
        reply = web.StreamResponse()
        await reply.prepare(request)
        for _ in range(1000):
            chunks_sent.append(await reply.write(chunk))
            await asyncio.sleep(0.02)
        return reply

    receiver.answer = go_on
    await emit(house)
    await deliver()
    assert [each["status"] for each in await log_of(api, webhook)] == [200]
    assert len(chunks_sent) < 500


@pytest.mark.parametrize(
    "pieces",
    [
        [b"not HTTP\r\n\r\n"],
        [b"HTTP/1.1 500 x\r\nTransfer-Encoding: chunked\r\n\r\n", b"no size\r\n"],
        [b"HTTP/1.1 500 x\r\nRetry-After: Fri, 31 Dec 99999 23:59:59 GMT\r\nContent-Length: 9\r\n\r\n", b"x"],
    ],
    ids=["head", "chunk", "date"],
)
async def test_a_malformed_reply_is_one_failed_attempt(api, house, receiver, webhook, deliver, pieces):
    async def garble(request):
        for piece in pieces:
            request.transport.write(piece)
            await asyncio.sleep(0.05)
        request.transport.close()
        return web.Response(status=500)

    receiver.answer = garble
    await emit(house)
    await deliver()
    assert [each["succeeded"] for each in await log_of(api, webhook)] == [False]


async def test_a_second_worker_sends_nothing_until_the_firsts_lease_runs_out(
    house, clock, receiver, webhook, deliver
):
    taken = await asyncio.gather(*(hold_leases(house, holder) for holder in ("one", "two", "three")))
    assert sum(map(len, taken)) == 1
    events = await emit(house, 3)
    await deliver("second")
    assert receiver.requests == []
    clock.advance(LEASE_MS)
    await deliver("second")
    assert sorted(receiver.ids()) == sorted(events)


async def test_a_replay_during_a_batch_is_not_undone_by_it(api, house, receiver, webhook, deliver):
    async def answer_when_told(_):
        await told.wait()
        return web.Response()

    earlier = await emit(house)
    await deliver()
    told, receiver.answer = asyncio.Event(), answer_when_told
    await emit(house)
    batch = asyncio.create_task(deliver())
    await eventually(lambda: len(receiver.requests) == 2)
    await api.post(f"{webhook['path']}/replay", {"from": "2026-01-01"})
    told.set()
    await batch
    await deliver()
    assert receiver.ids().count(earlier[0]) == 2


async def test_the_log_is_bounded_and_successes_do_not_push_failures_out(
    api, house, receiver, webhook, deliver, monkeypatch
):
    monkeypatch.setattr(attempts, "KEPT_OF_EACH_OUTCOME", 5)
    receiver.answer = 500
    (failed,) = await emit(house)
    await deliver()
    receiver.answer = 204
    for count in (3, 4, 12):
        await emit(house, count)
        await deliver()
    page = await api.get(f"{webhook['path']}/attempts", limit=5)
    assert [each["succeeded"] for each in page["attempts"]] == [True] * 5
    rest = await log_of(api, webhook, cursor=page["next"])
    assert rest == await log_of(api, webhook, event=failed) and len(rest) == 1
