"""A signed bet's reservation is taken before the cards are known, and then nothing takes it away."""

import pytest

from cutcard.base.clock import DAY_MS, HOUR_MS
from cutcard.dealer.deadlines import end_overdue_rounds
from cutcard.ledger.balances import LARGEST_BALANCE
from cutcard_verify.protocol.encoding import COIN, format_amount, parse_time
from tests.recovery.steps import rotate, sweep
from tests.support.api import ok, refusal
from tests.support.signed_rounds import SEED, WINNING_HAND, WINNING_SPREAD, relay, stacked_bet, stacked_deal
from tests.support.signing import signing_player
from tests.support.verifying import verify

ADDRESS = "0x" + "ab" * 20
RED_DOG_BETS = "/v1/tables/red-dog/bets"
TEN = {"ante": "10"}
WHY = {"reason": "A fault."}


@pytest.fixture
async def player(api):
    return await signing_player(api)


async def try_red_dog(player, reserved):
    return await player.send("POST", RED_DOG_BETS, await player.bet_body(TEN, "red-dog", reserved=reserved))


def limit(kind, amount):
    return {"kind": kind, "period": "day", "currency": "USDT", "amount": amount}


async def test_the_balance_covers_the_reservation_or_the_whole_bet_is_refused(api):
    player = await signing_player(api, {"USDT": "15"})
    assert refusal(await try_red_dog(player, "5.000001")) == (409, "insufficient-funds")
    assert refusal(await try_red_dog(player, "10.000001")) == (422, "wrong-signature")
    assert refusal(await try_red_dog(player, "0.0000001")) == (422, "invalid-request")
    assert ok(await try_red_dog(player, "5"))["balance"] == {"available": "0", "held": "5"}

    withdrawal = await player.send("POST", "/v1/withdrawals", player.withdrawal_body("1", ADDRESS))
    assert refusal(withdrawal) == (409, "insufficient-funds")
    (event,) = await api.events("round.sealed")
    assert (event["data"]["staked"], event["data"]["held"]) == ("10", "5")
    assert event["entries"][0]["legs"] == {"available": "-15", "held": "5", "in_play": "10"}
    assert (await api.get("/v1/reports/liabilities"))["liabilities"]["USDT"]["total"] == "15"


@pytest.mark.parametrize("kind", ["wager", "loss"])
async def test_a_reservation_counts_against_a_limit_until_its_round_ends(player, stack, kind):
    await player.post("/v1/limits", limit(kind, "15"))
    assert refusal(await try_red_dog(player, "6")) == (409, "player-limit")
    dealt = await stacked_deal(player, stack, "3c 5d 9h", TEN, "red-dog", reserved="5")
    assert (await player.get("/v1/limits"))["limits"][0]["used"] == "15"
    elsewhere = await player.send("POST", "/v1/tables/three-card/bets", await player.bet_body({"ante": "1"}))
    assert refusal(elsewhere) == (409, "player-limit")
    await player.decide(dealt, "raise", "2")
    assert (await player.get("/v1/limits"))["limits"][0]["used"] == "12"


@pytest.mark.parametrize(("reserved", "above"), [("4", "4.000001"), ("0", "1"), ("10", "11"), ("10", "0")])
async def test_a_raise_outside_the_reservation_is_refused_whatever_the_balance(
    player, stack, reserved, above
):
    dealt = await stacked_deal(player, stack, WINNING_SPREAD, TEN, "red-dog", reserved)
    reply = await player.try_act(dealt, "raise", signed=player.decision(dealt, "raise", above))
    assert refusal(reply) == (422, "bet-limit")
    assert (await player.decide(dealt, "call"))["balance"] == {"available": "1010", "held": "0"}


async def exclude(api, player):
    await player.post("/v1/self-exclusion", {"permanent": True})


async def suspend(api, player):
    await api.post(f"/v1/players/{player.id}/suspend", WHY)


async def close_the_account(api, player):
    await api.post(f"/v1/players/{player.id}/close", WHY)


async def tighten_limits(api, player):
    for kind in ("wager", "loss"):
        await api.post(f"/v1/players/{player.id}/limits", limit(kind, "0"))
    await player.post("/v1/pace", {"seconds": 3600})


async def close_the_floor(api, player):
    for path in ("/v1/tables/red-dog", "/v1/tables/three-card", "/v1/house"):
        await api.post(f"{path}/close")


async def reverse_the_deposit_into_debt(api, player):
    (deposit,) = await api.events("deposit.credited")
    await api.post(f"/v1/deposits/{deposit['data']['deposit']}/reverse", WHY)
    assert (await player.get("/v1/balances"))["debts"] == {"USDT": "40"}


async def fill_the_balance(api, player):
    await api.deposit(player, format_amount(LARGEST_BALANCE - 980 * COIN))


@pytest.mark.parametrize(
    "obstacle",
    [
        exclude,
        suspend,
        close_the_account,
        tighten_limits,
        close_the_floor,
        reverse_the_deposit_into_debt,
        fill_the_balance,
    ],
)
async def test_nothing_refuses_a_seed_or_a_decision_within_the_reservation(api, player, stack, obstacle):
    red_dog = await stacked_bet(player, stack, WINNING_SPREAD, TEN, "red-dog")
    three_card = await stacked_bet(player, stack, WINNING_HAND, TEN)
    await obstacle(api, player)

    raised = await player.decide(await player.act(red_dog, "deal", client_seed=SEED), "raise")
    assert raised["returns"] == {"ante": "20", "raise": "20"}
    dealt = ok(await relay(api, three_card))
    played = ok(await relay(api, dealt, signed=player.decision(dealt, "play")))
    assert played["returns"] == {"ante": "20", "play": "10"}
    assert (await player.balance())["held"] == "0"


async def test_a_round_outlives_the_leak_of_the_keys_that_it_began_under(api, house, player, stack):
    sealed = await stacked_bet(player, stack, WINNING_SPREAD, TEN, "red-dog")
    await rotate(api, "deck", leaked=True)
    await rotate(api, "signing")
    await sweep(house)
    raised = await player.decide(await player.act(sealed, "deal", client_seed=SEED), "raise")
    assert raised["proof"]["acceptance"] == sealed["acceptance"]


async def test_an_operator_cannot_void_a_signed_round_and_can_reverse_it(api, player, stack):
    sealed = await stacked_bet(player, stack, WINNING_SPREAD, TEN, "red-dog")
    path = f"/v1/rounds/{sealed['id']}"
    assert refusal(await api.send("POST", f"{path}/void", WHY)) == (409, "conflict")
    dealt = await player.act(sealed, "deal", client_seed=SEED)
    assert refusal(await api.send("POST", f"{path}/void", WHY)) == (409, "conflict")
    settled = await player.decide(dealt, "raise", "3")
    undone = (await api.post(f"{path}/reverse", WHY))["round"]
    assert (undone["proof"], undone["balance"]) == (settled["proof"], {"available": "1000", "held": "0"})


async def test_a_signed_round_has_ninety_days_for_its_seed_and_ninety_more_to_decide(
    house, player, stack, clock
):
    sealed = await stacked_bet(player, stack, WINNING_SPREAD, TEN, "red-dog")
    assert parse_time(sealed["deadline"]) == clock.now + 90 * DAY_MS
    for wait in (HOUR_MS, 90 * DAY_MS - HOUR_MS - 1):
        clock.advance(wait)
        await end_overdue_rounds(house)
    dealt = await player.act(sealed, "deal", client_seed=SEED)
    clock.advance(90 * DAY_MS - 1)
    await end_overdue_rounds(house)
    assert (await player.decide(dealt, "raise"))["state"] == "settled"


async def test_after_ninety_days_an_undealt_round_is_voided_and_a_dealt_one_expires(
    api, house, player, stack, clock, tmp_path
):
    sealed = await stacked_bet(player, stack, WINNING_HAND, TEN)
    dealt = await stacked_deal(player, stack, WINNING_SPREAD, TEN, "red-dog", reserved="7")
    late = player.decision(dealt, "raise")
    clock.advance(90 * DAY_MS)
    for _ in ("overdue", "ended"):
        assert refusal(await relay(api, sealed)) == (409, "conflict")
        assert refusal(await relay(api, dealt, signed=late)) == (409, "conflict")
        await end_overdue_rounds(house)

    expired, voided = (await player.get("/v1/rounds"))["rounds"]
    assert (voided["state"], voided["proof"]["record"]["dealt"]) == ("voided", "")
    assert (expired["state"], expired["proof"]["decision"]) == ("expired", None)
    assert await player.balance() == {"available": "990", "held": "0"}
    (event,) = await api.events("round.voided")
    assert event["data"]["reason"] == "The seed did not come within 90 days."
    report = verify(tmp_path, await api.first_public_key(), await player.export())
    assert (
        report["errors"],
        {each["code"] for each in report["warnings"]} - {"dated-ahead", "seed-reused"},
    ) == (
        [],
        {"voided", "expired"},
    )
