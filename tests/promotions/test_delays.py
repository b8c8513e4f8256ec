"""A period that lacks a rate, and a prize or commission that a balance has no room for."""

import asyncio

import structlog
from structlog.testing import capture_logs

from cutcard.base.clock import DAY_MS, HOUR_MS
from cutcard.promotions import closing, prizes
from cutcard.promotions.closing import CLOCK_SKEW_MS, report_delayed_periods
from cutcard.promotions.prizes import pay_prizes
from cutcard.promotions.rates.rates import HOLD_MS
from tests.giveaways.support import giveaway_request, start_giveaway
from tests.promotions.support import count, fold, race_request, set_rates, settle_races
from tests.support.api import refusal

CAP = 10**17
CLAIMS = "/v1/referral/claims"


async def metrics(api):
    return (await api.send("GET", "/metrics")).text.splitlines()


async def make_room(api, player, amount, currency):
    body = {"currency": currency, "direction": "debit", "amount": amount, "reason": "room", "reference": "r"}
    await api.post(f"/v1/players/{player.id}/adjustments", body)


async def test_a_period_that_ends_without_a_rate_says_so_once(api, house, clock, monkeypatch):
    monkeypatch.setattr(closing, "log", structlog.get_logger())  # One that has cached no processors.
    draw = await start_giveaway(api, clock)
    race = await api.post("/v1/races", race_request(clock))
    await fold(await api.new_player({"ETH": "1"}), "0.04", "ETH")
    await count(house)
    await report_delayed_periods(house)
    assert await api.events("period.waiting_for_rate") == []
    assert 'cutcard_periods_waiting_for_rate{kind="race"} 0.0' in await metrics(api)
    with capture_logs() as logs:
        for wait in (HOUR_MS, 0, DAY_MS, DAY_MS):
            clock.advance(wait)
            await asyncio.gather(report_delayed_periods(house), report_delayed_periods(house))
    delays = [
        {"kind": kind, "period": period["id"], "waiting_rounds": 1, "currencies": ["ETH"]}
        for kind, period in (("race", race), ("giveaway", draw))
    ]
    assert [event["data"] for event in await api.events("period.waiting_for_rate")] == delays
    assert logs == [delay | {"event": "period.waiting_for_rate", "log_level": "warning"} for delay in delays]
    gauges = [f'cutcard_periods_waiting_for_rate{{kind="{kind}"}}' for kind in ("race", "giveaway")]
    assert {f"{gauge} 1.0" for gauge in gauges} <= set(await metrics(api))
    await set_rates(api, clock, ETH="2500")
    clock.advance(HOLD_MS)
    await settle_races(house)
    assert {f"{gauge} 0.0" for gauge in gauges} <= set(await metrics(api))
    assert len(await api.events("race.closed")) == 1


async def test_prizes_past_the_balance_cap_are_refused_when_offered(api, clock):
    for path, request in (("/v1/races", race_request(clock)), ("/v1/giveaways", giveaway_request())):
        for offer in (["9" * 18], [f"{CAP}.00000001"], [str(CAP), "1"], [str(CAP // 50)] * 51):
            reply = await api.send("POST", path, request | {"prizes": offer})
            assert refusal(reply) == (422, "invalid-request")
            assert f"prizes: together they are at most {CAP}," in reply.json()["detail"]
        await api.post(path, request | {"prizes": [str(CAP - 1), "1"]})


async def test_a_prize_waits_for_room_and_holds_up_no_other(api, house, clock, player, monkeypatch):
    monkeypatch.setattr(prizes, "_READ_AT_ONCE", 1)
    await set_rates(api, clock, USDT="1")
    await api.post("/v1/races", race_request(clock, prizes=["5", "2"]))
    full = await api.new_player({"USDT": "100", "BTC": str(CAP - 4)})
    await fold(full, "20")
    await fold(player, "10")
    clock.advance(HOUR_MS + CLOCK_SKEW_MS)
    await settle_races(house)
    await asyncio.gather(pay_prizes(house), pay_prizes(house))
    assert [(await each.balance("BTC"))["available"] for each in (full, player)] == [str(CAP - 4), "2"]
    (owed,) = (await full.get("/v1/winnings"))["prizes"]
    assert (owed["paid"], owed["waiting_for_room"]) == (None, True)
    assert [event["data"]["prize"] for event in await api.events("prize.waiting_for_room")] == [owed["id"]]
    assert "cutcard_prizes_waiting_for_room 1.0" in await metrics(api)

    await make_room(api, full, "1", "BTC")
    await asyncio.gather(pay_prizes(house), pay_prizes(house))
    assert (await full.balance("BTC"))["available"] == str(CAP)
    assert not (await full.get("/v1/winnings"))["prizes"][0]["waiting_for_room"]
    assert "cutcard_prizes_waiting_for_room 0.0" in await metrics(api)


async def test_a_claim_takes_what_fits_and_the_rest_stays_owed(api, house, clock):
    await api.post("/v1/referral/terms", {"basis": "counted", "share": "0.01"})
    clock.advance(1)
    referrer = await api.new_player({"USDT": f"{CAP - 1}.75"})
    await fold(await api.new_player(referrer=referrer.referral_code), "100")
    await count(house)
    assert (await referrer.post(CLAIMS, {"currency": "USDT", "reference": "a"}))["amount"] == "0.25"
    second = {"currency": "USDT", "reference": "b"}
    assert refusal(await referrer.send("POST", CLAIMS, second)) == (422, "invalid-request")
    assert (await referrer.get("/v1/referral"))["commissions"][0]["claimable"] == "0.75"
    await make_room(api, referrer, "1", "USDT")
    assert (await referrer.post(CLAIMS, second))["amount"] == "0.75"
