"""Draws with a beacon, against a relay on loopback that answers as drand's HTTP API, version 1, does."""

import json
import threading
from hashlib import sha256
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from cutcard.base.clock import HOUR_MS
from cutcard.promotions.giveaways import relay as client
from cutcard.promotions.giveaways.drawing import draw_frozen_lists
from cutcard.promotions.giveaways.freezing import LEAST_NOTICE_MS
from cutcard_verify.draws import beacon
from cutcard_verify.protocol.encoding import parse_time
from tests.giveaways.forger import QUICKNET, ROUND_42, ROUND_1000
from tests.giveaways.support import (
    download,
    enter,
    finish,
    freeze,
    giveaway_request,
    of_type,
    start_giveaway,
    verdict,
    view,
)
from tests.support.api import refusal


def round_reply(number, signature):
    randomness = sha256(bytes.fromhex(signature)).hexdigest()
    return 200, json.dumps({"round": number, "randomness": randomness, "signature": signature}).encode()


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.asked.append(self.path)
        if self.server.reply is None:
            self.server.ending.wait(30)
            return
        is_known = self.path == f"/{QUICKNET}/public/1000"
        status, content = self.server.reply if is_known else (404, b"")
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.send_header("Location", "/elsewhere")
        self.end_headers()
        self.wfile.write(content)

    def log_message(self, *_):
        pass


@pytest.fixture
def relay(monkeypatch):
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.asked, server.reply, server.ending = [], round_reply(1000, ROUND_1000), threading.Event()
        monkeypatch.setenv("CUTCARD_BEACON_URL", f"http://127.0.0.1:{server.server_port}/")
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield server
        server.ending.set()
        server.shutdown()


@pytest.mark.parametrize(
    "reply",
    [
        (404, b""),
        (500, b""),
        (302, b""),
        (200, b""),
        (200, b"<html>"),
        (200, b'{"round": 1000, "signature": 5}'),
        (200, round_reply(1000, ROUND_1000)[1] + b" " * 5000),
        round_reply(1000, "ff" * 48),
    ],
    ids=lambda reply: f"{reply[0]}-{len(reply[1])}",
)
async def test_a_reply_that_is_not_the_round_is_not_used(relay, reply):
    relay.reply = reply
    assert await client.fetch_signature(1000) is None
    assert relay.asked == [f"/{QUICKNET}/public/1000"]


async def test_a_relay_that_hangs_is_given_up_on(relay, monkeypatch):
    monkeypatch.setattr(client, "TIMEOUT_S", 0.5)
    relay.reply = None
    assert await client.fetch_signature(1000) is None


async def test_a_node_with_no_relay_waits_instead_of_drawing_without_one():
    assert await client.fetch_signature(1000) is None


async def test_the_beacon_cannot_be_turned_on_without_the_extra(api, relay, monkeypatch):
    monkeypatch.setattr(beacon, "can_check_signatures", lambda: False)
    reply = await api.send("POST", "/v1/giveaways", giveaway_request())
    assert refusal(reply) == (409, "conflict") and "cutcard[beacon]" in reply.json()["detail"]
    assert (await api.post("/v1/giveaways", giveaway_request(beacon=False)))["beacon"] is False


@pytest.mark.parametrize("is_late", [False, True])
async def test_a_list_keeps_its_round_only_with_time_to_save_it(api, house, clock, relay, is_late):
    draw = await start_giveaway(api, clock)
    named = parse_time(draw["beacon"]["time"])
    assert 0 <= named - (parse_time(draw["end"]) + HOUR_MS) < 3000
    clock.now = named - LEAST_NOTICE_MS + is_late
    await finish(house, clock, draw)
    frozen = await view(api, draw)
    assert (frozen["state"], relay.asked) == ("frozen", [])
    if is_late:
        assert 0 <= parse_time(frozen["beacon"]["time"]) - (clock.now + HOUR_MS) < 3000
    else:
        assert frozen["beacon"] == draw["beacon"]
    checked = await verdict(api, draw)
    assert (checked.status, "draw-late" in checked.warnings) == (0, is_late)


class TestInQuicknetsFirstHour:
    """Only a late list can name round 1000, whose real signature is known."""

    @pytest.fixture
    def clock(self, clock):
        clock.now = parse_time("2023-08-22T12:00:00.000Z")
        return clock

    async def test_a_draw_waits_for_the_true_signature_and_then_pays(self, api, house, clock, relay):
        draw = await start_giveaway(api, clock)
        (player,) = await enter(api, "5")
        clock.now = beacon.round_time(1000) - HOUR_MS
        await freeze(house, clock, draw)
        saved = await download(api, draw)
        assert of_type(saved, "page")[0]["entries"][0][1] == "5" and not of_type(saved, "result")
        clock.advance(HOUR_MS)
        for relay.reply in ((404, b""), round_reply(1000, ROUND_42)):
            await draw_frozen_lists(house)
            assert (await view(api, draw))["state"] == "frozen"
        relay.reply = round_reply(1000, ROUND_1000)
        await finish(house, clock, draw)
        checked = await verdict(api, draw, saved=saved)
        assert (checked.status, checked.warnings) == (0, {"draw-late": 1})
        assert checked.report["draws"][0]["beacon"] == "checked"
        assert (await player.balance("BTC"))["available"] == "0.5"
