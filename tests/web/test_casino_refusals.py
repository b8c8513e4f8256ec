"""The house knows the cards once it has the seed, so from then on no refusal passes unexamined."""

import asyncio

import pytest
from playwright.async_api import expect

from tests.support.processes import run_command
from tests.web.casino import either_account
from tests.web.wire import bodies_sent, cut_off, intercept, mend, refuse

pytestmark = pytest.mark.asyncio(loop_scope="session")

WINNING_CARDS = "Kh Kd 4c Qs 8d 3c"
NOT_THE_HOUSES = [
    {"status": 403, "content_type": "text/html", "body": "<h1>Blocked</h1>"},
    {"status": 403, "json": {"message": "Forbidden"}},
    {"status": 401, "json": {"code": "unauthorized", "detail": "Sign in to the proxy."}},
    {"status": 403, "content_type": "application/problem+json", "json": {"title": "Forbidden"}},
    {"status": 200, "content_type": "text/html", "body": "<h1>Accept our terms</h1>"},
    {"status": 200, "json": {"challenge": "passed"}},
]


async def relay_line(tab):
    lines, report = await tab.evidence()
    assert report["errors"] == []
    (line,) = [line for line in lines if line.get("type") == "cutcard.relay.v1"]
    return line


async def test_a_reply_that_is_not_the_houses_is_retried_and_accuses_nobody(casino):
    tab = await casino.seated()
    waiting = []

    async def firewall(route):
        await (route.fulfill(**waiting.pop()) if waiting else route.continue_())

    async def answer_first(step, name, phase):
        await mend(tab)
        await intercept(tab, step, firewall)
        await tab.click(name, phase)
        assert waiting == []

    await tab.spot("ante").click()
    for index, reply in enumerate(NOT_THE_HOUSES):
        waiting.append(reply)
        await answer_first(["bet", "seed"][index % 2], "Deal", "deciding")
        waiting.append(reply)
        await answer_first("decision", "Play", "ended")
    assert await tab.decisions() == ["play"] * len(NOT_THE_HOUSES)


@either_account
async def test_a_refused_play_stops_the_page(casino, signed):
    tab = await casino.seated(signed=signed)
    await tab.deal()
    await refuse(tab, "decision", "player-limit")
    await tab.click("Play")
    assert await tab.stop_code("fault") == "decision"
    (first, *lines), _ = await tab.evidence()
    assert first["seen"]["round"]["decision"] == {"action": "play"}
    assert any(line.get("type") == "cutcard.relay.v1" for line in lines) == signed


async def test_nothing_excuses_a_signed_raise_and_anybody_can_hand_it_in(casino):
    tab = await casino.seated("red-dog", cards="3h Kd 8c")
    await tab.deal()
    await refuse(tab, "raise", "player-limit")
    await tab.click("Raise")
    assert await tab.stop_code("fault") == "decision"
    evidence = await tab.download("Download evidence")
    relayed = await asyncio.to_thread(run_command, "cutcard", "relay", evidence)
    assert relayed.returncode == 0, relayed.stdout + relayed.stderr
    assert await tab.decisions() == ["raise"]


async def test_a_house_that_does_not_answer_leaves_a_file_to_relay_and_is_tried_on(casino):
    tab = await casino.seated()
    await tab.deal()
    sent = bodies_sent(tab, '"play"')
    lost = await cut_off(tab, "decision", arrives=False)
    await tab.click("Play")
    await lost.wait()
    await tab.page.clock.fast_forward(15_000)
    await expect(tab.page.get_by_role("alert")).to_contain_text("The house is not answering")
    line = await relay_line(tab)
    assert (line["url"], line["signed"]) == (casino.api.url, sent[0]["signed"])
    body = {"client_seed": line["client_seed"], "signed": line["signed"]}
    assert (await casino.api.with_key(None).post(f"/v1/rounds/{line['round']}/relay", body))["proof"]
    await mend(tab)
    await tab.reaches("ended")
    await expect(tab.page.get_by_role("alert")).to_have_count(0)


async def test_no_second_decision_is_signed_for_the_same_cards(casino):
    tab = await casino.seated(cards=WINNING_CARDS)
    await tab.deal()
    sent = bodies_sent(tab, "cutcard.decision.v1")
    await refuse(tab, "decision", "forbidden", status=403)
    await tab.click("Play")
    await expect(tab.hint).to_contain_text("not allowed")
    await mend(tab)
    await tab.click("Fold", "ended")
    await expect(tab.hint).to_have_text("You had already signed a play, so that was sent again.")
    assert sent == [sent[0], sent[0]]
    assert await tab.decisions() == ["play"]


async def test_an_unsigned_raise_is_refused_only_for_a_reason_that_the_player_can_check(casino):
    tab = await casino.seated("red-dog", cards="3h Kd 8c", signed=False)
    await tab.deal()
    await refuse(tab, "raise", "player-limit")
    await tab.click("Raise")
    await expect(tab.hint).to_have_text("No.")
    await tab.reaches("deciding")

    await refuse(tab, "raise", "insufficient-funds")
    await tab.click("Raise")
    assert await tab.stop_code("surprise") == "refused"
    await tab.click("I understand, go on", "deciding")

    await refuse(tab, "raise", "account-restricted", status=403)
    await tab.click("Raise")
    assert await tab.stop_code("fault") == "decision"


async def test_a_play_that_meets_the_operators_void_accuses_nobody(casino):
    tab = await casino.seated(signed=False)
    await tab.deal()
    unfinished = (await tab.player.seat())["round"]
    await casino.api.post(f"/v1/rounds/{unfinished['id']}/void", {"reason": "malfunction"})
    await tab.click("Play")
    assert await tab.stop_code("surprise") == "voided"
    await tab.click("I understand, go on", "ended")


async def test_a_refused_seed_stops_play(casino):
    tab = await casino.seated()
    await refuse(tab, "seed", "conflict")
    await tab.deal(then=None)
    assert await tab.stop_code("fault") == "seed"
    assert (await relay_line(tab))["signed"] is None
