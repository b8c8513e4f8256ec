"""Rounds that the player signs too: the bet, the decision, and their repeats."""

import asyncio
import json

import pytest

from cutcard_verify.protocol.encoding import digest, format_time, hash_text
from tests.recovery.steps import rotate, sweep
from tests.support.api import refusal
from tests.support.signed_rounds import (
    SEED,
    STRANGER,
    WINNING_HAND,
    WINNING_SPREAD,
    signed_again,
    spoilt,
    stacked_bet,
    stacked_deal,
)
from tests.support.signing import SigningPlayer, signing_player
from tests.support.verifying import verify

BETS = "/v1/tables/three-card/bets"
UNTOUCHED = {"available": "1000", "held": "0"}
WRONG_SIGNATURE = (422, "wrong-signature")
SIGNATURE_REQUIRED = (403, "signature-required")


@pytest.fixture
async def player(api):
    return await signing_player(api)


async def test_the_proof_holds_the_bet_and_the_decision_as_they_came(player, stack):
    sealed = await stacked_bet(player, stack, WINNING_HAND, {"ante": "10", "pair_plus": "0.5"})
    accepted = sealed["acceptance"]["statement"]
    assert (accepted["type"], accepted["bet"]) == ("cutcard.acceptance.v2", digest(sealed["bet"]))
    assert (sealed["state"], sealed["reserved"], accepted["reserved"]) == ("sealed", "10", "10")
    assert sealed["balance"] == {"available": "979.5", "held": "10"}

    dealt = await player.act(sealed, "deal", client_seed=SEED)
    decision = player.decision(dealt, "play")
    settled = await player.act(dealt, "play", signed=decision)
    proof = settled["proof"]
    assert (proof["type"], proof["bet"], proof["decision"]) == ("cutcard.proof.v2", sealed["bet"], decision)
    assert proof["record"]["signed_decision"] == digest(decision)
    assert settled["balance"] == {"available": "1009.5", "held": "0"}
    assert await player.get(f"/v1/rounds/{sealed['id']}") == settled


async def test_both_kinds_of_round_share_a_chain_and_the_export_verifies(api, stack, tmp_path):
    unsigned = await api.new_player()
    before = await unsigned.play({"ante": "1"})
    assert (before["bet"], before["reserved"], before["proof"]["type"]) == (None, None, "cutcard.proof.v1")
    player = SigningPlayer(unsigned, before["proof"]["commitment"]["statement"]["house"])
    account = await player.register()
    await signing_player(api)

    await player.play({"ante": "1", "pair_plus": "1"}, bold=False)
    alone = await player.play({"pair_plus": "1"}, "three-card-ties-win")
    assert (alone["reserved"], alone["proof"]["decision"]) == ("0", None)
    neighbours = await stacked_deal(player, stack, "7c 8d", {"ante": "2"}, "red-dog")
    assert (neighbours["state"], neighbours["balance"]["held"]) == ("settled", "0")

    export = await player.export()
    assert [line for line in map(json.loads, export.splitlines()) if "statement" in line] == [account]
    report = verify(tmp_path, await api.first_public_key(), export)
    assert (report["ok"], report["proofs"], report["warnings"]) == (True, 5, [])
    # However few proofs are asked for, they are judged by the statement.
    assert json.loads(await player.export(table="red-dog", to="2020-01-01")) == account


async def test_an_export_from_after_a_leak_verifies_under_the_new_key_alone(
    api, house, player, clock, tmp_path
):
    await player.play({"ante": "1"})
    await rotate(api, "signing")
    clock.advance(1)
    await rotate(api, "signing", leaked=True)
    await sweep(house)
    clock.advance(1)
    await player.play({"ante": "1"})
    since = await player.export(**{"from": format_time(clock.now)})
    report = verify(tmp_path, (await api.get("/v1/keys"))["keys"][-1]["pem"], since)
    assert (report["ok"], report["proofs"]) == (True, 1)
    assert [export.count("cutcard.account.v1") for export in (since, await player.export())] == [1, 2]


async def test_an_export_of_a_round_that_outlasts_a_leak_brings_the_rotations_to_its_key(
    api, player, stack, clock, tmp_path
):
    first = await api.first_public_key()
    await rotate(api, "signing")
    dealt = await stacked_deal(player, stack, WINNING_HAND, {"ante": "1"})
    clock.advance(1)
    await rotate(api, "signing", leaked=True)
    clock.advance(1)
    await player.decide(dealt, "play")
    since = await player.export(**{"from": format_time(clock.now)})
    report = verify(tmp_path, first + (await api.get("/v1/keys"))["keys"][-1]["pem"], since)
    assert (report["ok"], report["proofs"]) == (True, 1)


async def test_an_account_with_keys_takes_no_unsigned_bet_or_decision(player):
    for seed in ({}, {"client_seed": "s"}, {"client_seed_hash": hash_text("s")}):
        assert refusal(await player.try_bet({"ante": "1"}, **seed)) == SIGNATURE_REQUIRED
    body = await player.bet_body({"ante": "1"})
    dealt = await player.deal(await player.post(BETS, body))
    assert refusal(await player.send("POST", BETS, body | {"signed": None})) == SIGNATURE_REQUIRED
    assert refusal(await player.try_act(dealt, "fold")) == SIGNATURE_REQUIRED
    await player.decide(dealt, "fold")
    assert refusal(await player.try_act(dealt, "fold")) == SIGNATURE_REQUIRED


async def test_an_account_without_keys_has_no_right_signature(api, house):
    player = SigningPlayer(await api.new_player(), house.id)
    assert refusal(await player.send("POST", BETS, await player.bet_body({"ante": "1"}))) == WRONG_SIGNATURE
    sealed = await player.bet({"ante": "1"}, client_seed_hash=hash_text("s"))
    dealt = await player.act(sealed, "deal", client_seed="s")
    assert (
        refusal(await player.try_act(dealt, "play", signed=player.decision(dealt, "play"))) == WRONG_SIGNATURE
    )


async def test_a_bet_at_odds_with_its_signature_is_refused_whole(player):
    changes = [
        {"type": "cutcard.decision.v1"},
        {"commitment": "0" * 64},
        {"client_seed_hash": hash_text("another")},
        {"time": "2026-03-04T12:00:00.000Z"},
        *({"nonce": nonce} for nonce in ("ab" * 15, "AB" * 16, "ab" * 16 + "\n", None)),
        *({"reserved": reserved} for reserved in ("0", "9", "11", "10.0", "-10", None, {"ante": "10"})),
        *({"bets": bets} for bets in ({"ante": "9"}, {"ante": "10.0"}, {"ante": "10", "pair_plus": "0"})),
        *({"currency": currency} for currency in ("TRX", "usdt")),
    ]
    body = await player.bet_body({"ante": "10"})
    statement = body["signed"]["statement"]
    wrong = [
        *(player.secrets.play.key.sign(statement | change) for change in changes),
        *(key.sign(statement) for key in (STRANGER, player.secrets.withdrawal)),
        spoilt(body["signed"]),
    ]
    for signed in wrong:
        assert refusal(await player.send("POST", BETS, body | {"signed": signed})) == WRONG_SIGNATURE, signed
    for unsealed in ({"client_seed_hash": None}, {"client_seed_hash": None, "client_seed": "s"}):
        signed = player.secrets.play.key.sign(statement | {"client_seed_hash": None})
        reply = await player.send("POST", BETS, body | unsealed | {"signed": signed})
        assert refusal(reply) == WRONG_SIGNATURE
    assert await player.balance() == UNTOUCHED
    # Only the statement has one spelling.
    typed = {"currency": "usdt", "bets": {"ante": "010.0", "pair_plus": "0"}}
    assert (await player.post(BETS, body | typed))["bet"] == body["signed"]


async def test_a_signed_bet_on_a_deck_that_has_gone_is_stale(player):
    body = await player.bet_body({"ante": "1"})
    await player.shuffle()
    assert refusal(await player.send("POST", BETS, body)) == (409, "stale-deck")
    moved = body | {"deck_hash": await player.deck_hash()}
    assert refusal(await player.send("POST", BETS, moved)) == WRONG_SIGNATURE


async def test_a_decision_at_odds_with_its_signature_leaves_the_round_open(player, stack):
    other = await stacked_deal(player, stack, WINNING_HAND, {"ante": "10"}, "three-card-classic")
    dealt = await stacked_deal(player, stack, WINNING_HAND, {"ante": "10"})
    right = player.decision(dealt, "play")
    for signed in [
        player.decision(dealt, "fold"),
        player.decision(other, "play"),
        player.decision(dealt, "play", amount="10"),
        *(player.decision(dealt, "play", dealt=cards) for cards in ("Kh 9d 4d", "4c 9d Kh", WINNING_HAND)),
        STRANGER.sign(right["statement"]),
        spoilt(right),
        dealt["bet"],
    ]:
        assert refusal(await player.try_act(dealt, "play", signed=signed)) == WRONG_SIGNATURE, signed
    assert await player.get(f"/v1/rounds/{dealt['id']}") == dealt


async def test_no_reply_to_a_sealed_round_tells_a_right_guess_at_its_cards_from_a_wrong_one(player, stack):
    sealed = await stacked_bet(player, stack, WINNING_HAND, {"ante": "10"})
    replies = []
    for cards in (["Kh", "9d", "4c"], ["2c", "2d", "2h"]):
        signed = player.decision(sealed | {"cards": {"player": cards}}, "play")
        replies.append(await player.try_act(sealed, "play", signed=signed))
        with_deal = await player.try_act(sealed, "deal", client_seed=SEED, signed=signed)
        assert refusal(with_deal) == (422, "invalid-request")
    assert refusal(replies[0]) == (409, "conflict")
    assert replies[0].json()["detail"] == replies[1].json()["detail"]


async def test_a_raise_is_the_signed_amount(player, stack):
    dealt = await stacked_deal(player, stack, WINNING_SPREAD, {"ante": "10"}, "red-dog")
    signed = player.decision(dealt, "raise", "2.5")
    assert refusal(await player.try_act(dealt, "raise", amount="10", signed=signed)) == WRONG_SIGNATURE
    for amount in (None, "2.50", "all"):
        unspelt = player.secrets.play.key.sign(signed["statement"] | {"amount": amount})
        assert refusal(await player.try_act(dealt, "raise", signed=unspelt)) == WRONG_SIGNATURE
    too_fine = player.decision(dealt, "raise", "0.0000001")
    assert refusal(await player.try_act(dealt, "raise", signed=too_fine)) == (422, "invalid-request")

    settled = await player.act(dealt, "raise", signed=signed)
    assert (settled["bets"], settled["balance"]["available"]) == ({"ante": "10", "raise": "2.5"}, "1012.5")
    assert await player.act(dealt, "raise", amount="2.50", signed=signed) == settled


async def test_repeats_compare_statements_and_the_first_signature_stays(player):
    body = await player.bet_body({"ante": "10"})
    rounds = await asyncio.gather(*(player.post(BETS, body) for _ in range(5)))
    assert all(each == rounds[0] for each in rounds)
    dealt = await player.deal(rounds[0])
    decision = player.decision(dealt, "play")
    settled = await player.act(dealt, "play", signed=decision)

    assert await player.post(BETS, body | {"signed": signed_again(player, body["signed"])}) == settled
    assert await player.act(dealt, "play", signed=signed_again(player, decision)) == settled
    assert (
        refusal(await player.send("POST", BETS, body | {"signed": spoilt(body["signed"])})) == WRONG_SIGNATURE
    )
    assert refusal(await player.try_act(dealt, "play", signed=spoilt(decision))) == WRONG_SIGNATURE

    another = player.secrets.play.key.sign(body["signed"]["statement"] | {"nonce": "0" * 32})
    assert refusal(await player.send("POST", BETS, body | {"signed": another})) == (409, "conflict")
    fold = player.decision(dealt, "fold")
    assert refusal(await player.try_act(dealt, "fold", signed=fold)) == (409, "conflict")
