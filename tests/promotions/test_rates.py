"""USD rates, and rounds that wait for one."""

import asyncio

from cutcard.promotions import counting
from cutcard_verify.protocol.encoding import format_time
from tests.promotions.support import count, fold, reverse, set_rates
from tests.support.api import refusal


async def usd_by_currency(api):
    rows = (await api.get("/v1/reports/turnover", by="currency"))["rows"]
    return {row["currency"]: row["counted_usd"] for row in rows}


async def test_a_round_keeps_the_rate_that_it_settled_under(api, house, clock, player):
    await set_rates(api, clock, USDT="1")
    old = await fold(player, "1")
    await fold(player, "2")
    await set_rates(api, clock, USDT="10")
    await fold(player, "4")
    await set_rates(api, clock, USDT="100")
    await count(house)
    assert await usd_by_currency(api) == {"USDT": "43"}
    await reverse(api, old)
    await count(house)
    assert await usd_by_currency(api) == {"USDT": "42"}


async def test_a_rate_starts_after_a_round_from_a_clock_that_runs_ahead(api, house, clock, player):
    await set_rates(api, clock, USDT="1")
    clock.advance(3000)
    await fold(player, "1")
    await count(house)
    clock.advance(-3000)
    (rate,) = (await api.post("/v1/rates", {"rates": {"usdt": "2.50"}}))["rates"]
    assert (rate["rate"], rate["from"]) == ("2.5", format_time(clock.now + 3001))


async def test_rounds_with_no_rate_are_reported_and_counted_once_there_is_one(api, house, clock, monkeypatch):
    monkeypatch.setattr(counting, "BATCH_EVENTS", 3)
    player = await api.new_player({"USDT": "1000", "TRX": "1000", "UNI": "1000"})
    played = [await fold(player, ante, currency) for ante in "124" for currency in ("USDT", "TRX", "UNI")]
    await reverse(api, played[0])
    assert (await api.get("/v1/promotions/status"))["events_behind"] == len(await api.events())
    await count(house)
    status = await api.get("/v1/promotions/status")
    waiting = {each["currency"]: each["rounds"] for each in status["waiting_for_rate"]}
    assert (status["events_behind"], waiting) == (0, {"USDT": 2, "TRX": 3, "UNI": 3})
    assert await usd_by_currency(api) == {"USDT": None, "TRX": None, "UNI": None}

    await set_rates(api, clock, TRX="0.1")
    await counting.count_batch(house)
    await set_rates(api, clock, USDT="1", TRX="5")
    await reverse(api, played[7])
    await asyncio.gather(count(house), count(house))
    assert await usd_by_currency(api) == {"USDT": "6", "TRX": "0.3", "UNI": None}
    status = await api.get("/v1/promotions/status")
    assert [each["currency"] for each in status["waiting_for_rate"]] == ["UNI"]


async def test_the_history_has_each_change_once(api, clock):
    for rate in ("1", "1.0", "2"):
        await set_rates(api, clock, BTC=rate, ETH="3")
    anyone = api.with_key(None)
    history = await anyone.get("/v1/rates/history", currency="btc")
    assert [(each["rate"], each["from"]) for each in history["rates"]] == [
        ("2", format_time(clock.now)),
        ("1", "1970-01-01T00:00:00.000Z"),
    ]
    assert len((await anyone.get("/v1/rates"))["missing"]) == 7


async def test_a_bad_rate_sets_nothing(api, player):
    for rates in (
        {},
        {"BTC": "0"},
        {"BTC": 1.5},
        {"ETH": "1", "XYZ": "1"},
        {"BTC": "1", "btc": "2"},
        ["BTC"],
    ):
        assert refusal(await api.send("POST", "/v1/rates", {"rates": rates})) == (422, "invalid-request")
    assert refusal(await player.send("POST", "/v1/rates", {"rates": {"BTC": "1"}})) == (403, "forbidden")
    assert (await api.get("/v1/rates"))["rates"] == []
