"""Deadlines, the operator's corrections, and closing."""

import asyncio
import json

import pytest

from cutcard.base.clock import DAY_MS, HOUR_MS
from cutcard.base.money import load_amounts
from cutcard.dealer.deadlines import end_overdue_rounds
from cutcard_verify.protocol.encoding import COIN, digest, hash_text
from tests.support.api import refusal

WHY = {"reason": "The display failed."}


async def account_total(house, account):
    return sum(
        load_amounts(row["legs"]).get(account, 0) for row in await house.store.rows("SELECT legs FROM ledger")
    )


async def test_a_sealed_round_can_be_dealt_until_the_hour_is_up(house, player, clock):
    sealed = await player.bet({"ante": "10"}, client_seed_hash=hash_text("s"))
    clock.advance(HOUR_MS - 1)
    await end_overdue_rounds(house)
    assert (await player.act(sealed, "deal", client_seed="s"))["state"] == "open"


async def test_a_sealed_round_is_voided_on_the_hour_and_its_seed_is_not_taken(api, house, player, clock):
    sealed = await player.bet({"ante": "10"}, client_seed_hash=hash_text("s"))
    clock.advance(HOUR_MS)
    assert refusal(await player.try_act(sealed, "deal", client_seed="s")) == (409, "conflict")
    await end_overdue_rounds(house)
    voided = await player.get(f"/v1/rounds/{sealed['id']}")
    record = voided["proof"]["record"]
    assert (record["ending"], record["dealt"], record["client_seed"]) == ("voided", "", None)
    assert voided["balance"] == {"available": "1000", "held": "0"}
    (event,) = await api.events("round.voided")
    assert [event["data"][name] for name in ("returned", "counted", "theoretical_win")] == ["10", "0", "0"]


async def test_a_dealt_round_has_ninety_days_from_its_deal(house, player, clock):
    sealed = await player.bet({"ante": "10"}, client_seed_hash=hash_text("s"))
    clock.advance(HOUR_MS - 1)
    await player.act(sealed, "deal", client_seed="s")
    clock.advance(90 * DAY_MS - 1)
    await end_overdue_rounds(house)
    assert (await player.act(sealed, "play"))["state"] == "settled"


@pytest.mark.parametrize(
    ("table", "cards", "returns", "available", "charity"),
    [
        ("three-card", "2c 3d 4h Js 8d 3c", {"ante": "0", "ante_bonus": "10", "pair_plus": "35"}, "1030", 10),
        ("three-card", "2c 7d 4h Js 8d 3c", {"ante": "0", "pair_plus": "0"}, "985", 10),
        ("three-card-classic", "2c 3d 4h Js 8d 3c", {"ante": "0", "pair_plus": "0"}, "985", 15),
        ("red-dog", "3c Ad 9h", {"ante": "0"}, "990", 10),
    ],
)
async def test_an_expired_round_gives_its_ante_to_charity(
    api, house, player, clock, stack, table, cards, returns, available, charity
):
    await stack(player, cards, table)
    dealt = await player.bet(
        {"ante": "10"} if table == "red-dog" else {"ante": "10", "pair_plus": "5"}, table
    )
    clock.advance(90 * DAY_MS)
    assert (await player.seat(table))["round"] is None
    expired = await player.get(f"/v1/rounds/{dealt['id']}")
    assert (expired["state"], expired["returns"]) == ("expired", returns)
    assert expired["balance"] == {"available": available, "held": "0"}
    assert await account_total(house, "charity") == charity * COIN
    assert [event["data"]["counted"] for event in await api.events("round.expired")] == ["0"]


async def test_an_action_racing_expiry_ends_the_round_once(api, house, player, clock):
    async def let_time_run_out(delay_s):
        await asyncio.sleep(delay_s)
        clock.advance(1)
        await asyncio.gather(end_overdue_rounds(house), end_overdue_rounds(house))

    for attempt in range(8):
        dealt = await player.bet({"ante": "1"})
        clock.advance(90 * DAY_MS - 1)
        reply, _ = await asyncio.gather(player.try_act(dealt, "play"), let_time_run_out(attempt * 0.002))
        state = (await player.get(f"/v1/rounds/{dealt['id']}"))["state"]
        assert (reply.status_code, state) in [(200, "settled"), (409, "expired")]
    assert len(await api.events("round.settled", "round.expired")) == 8


async def test_a_void_returns_every_stake_once(api, player):
    dealt = await player.bet({"ante": "10", "pair_plus": "5"}, client_seed="s")
    voided = await api.post(f"/v1/rounds/{dealt['id']}/void", WHY)
    assert voided["returns"] == {"ante": "10", "pair_plus": "5"}
    assert voided["proof"]["record"]["dealt"].split() == dealt["cards"]["player"]
    assert await api.post(f"/v1/rounds/{dealt['id']}/void", WHY) == voided
    other_reason = await api.send("POST", f"/v1/rounds/{dealt['id']}/void", {"reason": "Another."})
    assert refusal(other_reason) == (409, "conflict")
    assert await player.balance() == {"available": "1000", "held": "0"}
    assert refusal(await player.try_act(dealt, "play")) == (409, "conflict")
    assert refusal(await api.send("POST", f"/v1/rounds/{dealt['id']}/reverse", WHY)) == (409, "conflict")


@pytest.mark.parametrize("cards", ["Kh 9d 4c Js 8d 3c", "Kh 9d 4c As Ad 3c"])
async def test_a_reversal_undoes_a_win_or_a_loss_once(api, player, stack, cards):
    await stack(player, cards)
    settled = await player.act(await player.bet({"ante": "10"}), "play")
    path = f"/v1/rounds/{settled['id']}"
    assert refusal(await api.send("POST", f"{path}/void", WHY)) == (409, "conflict")
    undone = await api.post(f"{path}/reverse", WHY)
    assert await api.post(f"{path}/reverse", WHY) == undone
    assert refusal(await api.send("POST", f"{path}/reverse", {"reason": "Another."})) == (409, "conflict")

    assert (undone["round"]["state"], undone["round"]["proof"]) == ("reversed", settled["proof"])
    assert await player.balance() == {"available": "1000", "held": "0"}
    assert undone["reversal"]["statement"]["record"] == digest(settled["proof"]["record"])
    assert json.loads((await player.export()).splitlines()[-1]) == undone["reversal"]
    first, second = await api.events("round.settled", "round.reversed")
    assert first["data"].items() <= second["data"].items()


async def test_a_reversal_takes_only_what_is_available_and_books_the_rest(api, house, stack):
    player = await api.new_player({"USDT": "20"})
    await stack(player, "Kh 9d 4c Qs 8d 3c")
    won = await player.act(await player.bet({"ante": "10"}), "play")
    await player.bet({"ante": "17"})
    await api.post(f"/v1/rounds/{won['id']}/reverse", WHY)
    assert await player.balance() == {"available": "0", "held": "17"}
    assert await account_total(house, "shortfall") == -14 * COIN


@pytest.mark.parametrize("scope", ["/v1/house", "/v1/tables/three-card"])
async def test_closing_stops_new_bets_and_lets_a_sealed_round_finish(api, player, scope):
    bet = {"deck_hash": await player.deck_hash(), "client_seed_hash": hash_text("s")}
    sealed = await player.bet({"ante": "1"}, **bet)
    await api.post(f"{scope}/close")
    assert "three-card" in (await api.get("/v1/tables"))["closed"]
    assert await player.bet({"ante": "1"}, **bet) == sealed
    await player.act(await player.act(sealed, "deal", client_seed="s"), "play")
    assert refusal(await player.try_bet({"ante": "1"})) == (409, "table-closed")
    elsewhere = await player.try_bet({"ante": "1"}, "red-dog")
    assert elsewhere.status_code == (409 if scope == "/v1/house" else 200)
    await api.post(f"{scope}/open")
    assert (await player.play({"ante": "1"}))["state"] == "settled"


@pytest.mark.damages_the_store
async def test_a_damaged_round_keeps_no_other_from_ending(api, house, player, clock):
    other = await api.new_player()
    for each in (player, other):
        await each.bet({"ante": "10"}, client_seed_hash=hash_text("s"))
        clock.advance(1)
    async with house.transaction(player.id) as transaction:
        transaction.write("UPDATE seats SET secret = ? WHERE player = ?", bytes(40), player.id)
    clock.advance(HOUR_MS)
    await end_overdue_rounds(house)
    assert [(await each.balance())["available"] for each in (player, other)] == ["980", "1000"]


async def test_a_bet_is_refused_where_its_win_would_not_fit(api):
    player = await api.new_player({"USDT": str(10**17 - 5)})
    assert refusal(await player.try_bet({"ante": "10"})) == (422, "bet-limit")
    assert await player.balance() == {"available": str(10**17 - 5), "held": "0"}
