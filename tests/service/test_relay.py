"""Anybody who has a signed round's seed can hand it in, with the decision."""

import asyncio

import httpx
import pytest

from cutcard.base.clock import HOUR_MS
from cutcard.enrolment.key_changes import complete_due_changes, start_change
from cutcard.enrolment.signing_keys import SigningKeys
from cutcard_verify.protocol.encoding import hash_text
from tests.support.api import Api, Caller, ok, refusal
from tests.support.signed_rounds import (
    SEED,
    STRANGER,
    WINNING_HAND,
    WINNING_SPREAD,
    relay,
    spoilt,
    stacked_bet,
    stacked_deal,
)
from tests.support.signing import signing_player

TEN = {"ante": "10"}
SHOWN = {"cards": {"player": WINNING_HAND.split()[:3]}}


@pytest.fixture
async def player(api):
    return await signing_player(api)


async def as_the_public_sees(player, current):
    standing = await player.get(f"/v1/rounds/{current['id']}")
    del standing["balance"]
    return standing


async def test_it_takes_the_seed_and_then_the_decision_and_shows_no_balance(api, player, stack):
    sealed = await stacked_bet(player, stack, WINNING_SPREAD, TEN, "red-dog")
    dealt = ok(await relay(api, sealed, signed=None))
    assert (dealt["cards"], dealt) == ({"board": ["3c", "Ad"]}, await as_the_public_sees(player, sealed))
    signed = player.decision(dealt, "raise", "4")
    settled = ok(await relay(api, sealed, signed=signed))
    assert (settled["proof"]["decision"], settled) == (signed, await as_the_public_sees(player, sealed))
    assert ok(await relay(api, sealed)) == ok(await relay(api, sealed, signed=signed)) == settled
    assert refusal(await relay(api, sealed, signed=player.decision(dealt, "call"))) == (409, "conflict")
    assert await player.balance() == {"available": "1014", "held": "0"}


async def test_relays_that_race_the_player_deal_and_settle_once(api, player, stack):
    sealed = await stacked_bet(player, stack, WINNING_HAND, TEN)
    signed = player.decision(sealed | SHOWN, "play")

    async def play_as_usual():
        await player.act(sealed, "deal", client_seed=SEED)
        return await player.try_act(sealed, "play", signed=signed)

    replies = await asyncio.gather(play_as_usual(), *(relay(api, sealed, signed=signed) for _ in range(5)))
    assert all(ok(reply)["proof"] == ok(replies[0])["proof"] for reply in replies)
    events = await api.events("round.dealt", "round.settled")
    assert [event["type"] for event in events] == ["round.dealt", "round.settled"]


async def test_a_refused_decision_leaves_the_round_dealt(api, player, stack):
    """Or a player could guess at a good hand, and leave every other one undealt until it is refunded."""
    for make_signed, code in [
        (lambda sealed: player.decision(sealed, "play", dealt="Ah Ad As"), "wrong-signature"),
        (lambda sealed: spoilt(player.decision(sealed, "play")), "wrong-signature"),
        (lambda sealed: STRANGER.sign(player.decision(sealed, "play")["statement"]), "wrong-signature"),
        (lambda sealed: player.decision(sealed, "deal"), "wrong-signature"),
        (lambda sealed: player.decision(sealed, {"play": "10"}), "wrong-signature"),
        (lambda sealed: player.decision(sealed, "raise"), "conflict"),
        (lambda sealed: {"statement": {}}, "invalid-request"),
        (lambda sealed: {}, "invalid-request"),
        (lambda sealed: 0, "invalid-request"),
    ]:
        sealed = await stacked_bet(player, stack, WINNING_HAND, TEN)
        assert refusal(await relay(api, sealed, signed=make_signed(sealed | SHOWN)))[1] == code
        dealt = await player.get(f"/v1/rounds/{sealed['id']}")
        assert dealt["state"] == "open"
        await player.decide(dealt, "fold")


async def test_an_operators_key_changes_nothing_about_a_relay(api, player, stack):
    sealed = await stacked_bet(player, stack, WINNING_HAND, TEN)
    body = {"client_seed": SEED, "signed": "\ud800"}
    assert refusal(await api.send("POST", f"/v1/rounds/{sealed['id']}/relay", body)) == (
        422,
        "invalid-request",
    )
    assert len(await api.events("round.dealt")) == 1


async def test_a_round_that_ends_at_the_deal_is_paid_and_takes_no_decision(api, player, stack):
    sealed = await stacked_bet(player, stack, "7c 7d 7h", TEN, "red-dog")
    signed = player.decision(sealed | {"cards": {"board": ["7c", "7d"]}}, "raise")
    assert refusal(await relay(api, sealed, signed=signed)) == (409, "conflict")
    assert await player.balance() == {"available": "1110", "held": "0"}


async def test_a_wrong_seed_looks_like_an_unknown_or_unsigned_round(api, player, stack):
    sealed = await stacked_bet(player, stack, WINNING_HAND, TEN)
    unsigned = await (await api.new_player()).bet(TEN, client_seed_hash=hash_text(SEED))
    replies = [
        await relay(api, sealed, "a guess"),
        await relay(api, sealed, "a guess", signed=player.decision(sealed | SHOWN, "play")),
        await relay(api, unsigned),
        await relay(api, {"id": "rnd_" + "0" * 24}),
    ]
    assert {(*refusal(reply), reply.text) for reply in replies} == {(404, "not-found", replies[0].text)}
    for known_or_not in (sealed, {"id": "rnd_0"}):
        assert refusal(await relay(api, known_or_not, None)) == (422, "invalid-request")
    assert await api.events("round.dealt") == []


async def test_a_round_stays_with_the_key_that_signed_its_bet(api, house, player, stack, clock):
    dealt = await stacked_deal(player, stack, WINNING_HAND, TEN)
    async with house.transaction(player.id) as transaction:
        start_change(transaction, player.id, SigningKeys(STRANGER.hex, STRANGER.hex), clock.now)
    clock.advance(72 * HOUR_MS)
    await complete_due_changes(house)

    signed = player.decision(dealt, "play")
    by_the_new_key = STRANGER.sign(signed["statement"])
    assert refusal(await relay(api, dealt, signed=by_the_new_key)) == (422, "wrong-signature")
    assert ok(await relay(api, dealt, signed=signed))["state"] == "settled"


async def test_a_stranger_uses_up_nobody_elses_share_of_the_rate_limit(new_node):
    async with Api(new_node(rate_limit="12/hour").start().url) as api:
        player = await signing_player(api)
        published, own = [await player.signed_bet(TEN, table) for table in ("three-card", "red-dog")]

        async def statuses(caller, current, seed, times):
            path, body = f"/v1/rounds/{current['id']}/relay", {"client_seed": seed}
            return [(await caller.send("POST", path, body)).status_code for _ in range(times)]

        stranger = api.with_key(None)
        assert await statuses(stranger, own, "a guess", 13) == [404] * 12 + [429]
        for junk in (b"[", b'{"client_seed": 1}', b'{"client_seed": "\\ud800"}'):
            reply = await stranger.send("POST", f"/v1/rounds/{own['id']}/relay", content=junk)
            assert refusal(reply) == (429, "rate-limited")
        assert await statuses(stranger, {"id": "%00"}, "a guess", 1) == [429]
        assert await statuses(stranger, published, player.seed_of(published), 13) == [200] * 12 + [429]

        assert await statuses(stranger, own, player.seed_of(own), 1) == [200]
        elsewhere = httpx.AsyncHTTPTransport(local_address="127.0.0.2")
        async with httpx.AsyncClient(base_url=api.url, transport=elsewhere) as http:
            assert await statuses(Caller(http, None), published, player.seed_of(published), 1) == [200]
