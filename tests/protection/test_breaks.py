"""Cool-off, self-exclusion, and the time between rounds."""

import pytest

from cutcard.base.clock import DAY_MS
from cutcard.players.protection.exclusions import is_excluded
from cutcard.players.protection.pace import house_pace_s
from cutcard_verify.protocol.encoding import hash_text
from tests.cashier.steps import take_steps, withdraw
from tests.protection.steps import fold
from tests.support.api import refusal


@pytest.mark.parametrize("kind", ["cool-off", "self-exclusion"])
async def test_a_break_stops_only_new_bets_and_ends_on_time(house, api, player, clock, stack, kind):
    await stack(player, "2h Kd 7c", "red-dog")
    dealt = await player.bet({"ante": "1"}, "red-dog")
    sealed = await player.bet({"ante": "1"}, client_seed_hash=hash_text("seed"))
    await player.post(f"/v1/{kind}", {"days": 2})

    await player.act(await player.act(sealed, "deal", client_seed="seed"), "play")
    await player.act(dealt, "raise")
    await take_steps(api, await withdraw(player, "1"), "approve", "claim", "sent")
    assert (await api.deposit(player, "5"))["withdraw_only"]
    for caller, path in ((player, f"/v1/{kind}"), (api, f"/v1/players/{player.id}/{kind}")):
        assert refusal(await caller.send("POST", path, {"days": 1})) == (409, "conflict")

    clock.advance(2 * DAY_MS - 1)
    assert refusal(await player.try_bet({"ante": "1"})) == (403, "account-restricted")
    assert await is_excluded(house.store, player.id, clock.now)
    clock.advance(1)
    assert not await is_excluded(house.store, player.id, clock.now)
    await player.bet({"ante": "1"})


async def test_an_exclusion_needs_one_length_and_can_be_made_permanent(api, player):
    for body in ({}, {"days": 0}, {"days": 1, "permanent": True}, {"until": "2020-01-01"}):
        assert refusal(await player.send("POST", "/v1/self-exclusion", body)) == (422, "invalid-request")
    await player.post("/v1/self-exclusion", {"until": "2027-01-01"})
    for _ in range(2):
        await player.post("/v1/self-exclusion", {"permanent": True})
    assert [event["data"]["until"][:4] for event in await api.events("exclusion.started")] == ["2027", "9999"]
    assert (await player.get("/v1/me"))["self_exclusion_until"].startswith("9999")


@pytest.mark.parametrize("setter", ["player", "house"])
async def test_a_bet_that_comes_too_soon_is_told_when_to_return(request, player, clock, monkeypatch, setter):
    if setter == "house":
        monkeypatch.setenv("CUTCARD_SECONDS_BETWEEN_ROUNDS", "5")
        house_pace_s.cache_clear()
        request.addfinalizer(house_pace_s.cache_clear)
    else:
        await player.post("/v1/pace", {"seconds": 5})
    first = await fold(player, "1")
    assert (await player.bet({"ante": "1"}, deck_hash=first["deck_hash"]))["id"] == first["id"]
    clock.advance(4999)
    await player.shuffle()
    early = await player.try_bet({"ante": "1"}, "red-dog")
    assert (refusal(early), early.headers["retry-after"]) == ((409, "player-limit"), "1")
    clock.advance(1)
    await player.bet({"ante": "1"})


async def test_a_quicker_pace_waits_a_day(player, clock):
    await player.post("/v1/pace", {"seconds": 60})
    await player.post("/v1/pace", {"seconds": 0})
    clock.advance(DAY_MS - 1)
    assert (await player.get("/v1/limits"))["seconds_between_rounds"] == 60
    clock.advance(1)
    assert (await player.get("/v1/limits"))["seconds_between_rounds"] == 0
