"""Wallet reports, their alerts, and the cover that they show."""

from tests.cashier.paying import HELD, WALLETS, refused_for, report, report_wallets, stock, try_report_wallets

BEHIND = {"code": "node-behind", "message": "The node is behind."}
SHORT = {"code": "wallet-short", "message": "The hot wallet is short of USDT."}


async def cover(api):
    return (await api.get("/v1/reports/liabilities"))["cover"]


async def test_an_alert_is_an_event_each_time_that_it_arises(api):
    for alerts in ([BEHIND, BEHIND], [BEHIND], [SHORT, BEHIND], [], [BEHIND]):
        await report_wallets(api, alerts=alerts)
    assert [event["data"] for event in await api.events("wallet.alert_raised")] == [
        {"network": "ethereum", **alert} for alert in (BEHIND, SHORT, BEHIND)
    ]


async def test_the_last_report_is_shown_with_its_age(api, clock):
    await report_wallets(api)
    await stock(api, 0, 1)
    last = await report_wallets(api, ready=False, height=None, alerts=[BEHIND])
    clock.advance(90_000)
    assert (await api.get(WALLETS))["wallets"] == [last | {"age_seconds": 90}]
    metrics = (await api.send("GET", "/metrics")).text
    for name, value in (
        ("wallet_report_age_seconds", 90),
        ("wallet_ready", 0),
        ("wallet_alerts", 1),
        ("spare_addresses", 2),
    ):
        assert f'cutcard_{name}{{network="ethereum"}} {value}.0' in metrics


async def test_anybody_may_read_the_confirmations_that_a_currency_needs(api):
    await report_wallets(api)
    currencies = (await api.with_key(None).get("/v1/currencies"))["currencies"]
    (usdt,) = [currency["terms"] for currency in currencies if currency["code"] == "USDT"]
    assert (usdt["ethereum"]["confirmations"], usdt["tron"]["confirmations"]) == (12, None)


async def test_cover_sets_every_networks_holdings_against_what_is_owed(api, player, clock):
    assert await cover(api) == {}
    await stock(api, 0)
    await report(api, "confirmed", "3")
    held = HELD | {"hot": "600", "unswept": "2.999999", "cold": "400"}
    await report_wallets(api, currencies={"USDT": held})
    clock.advance(5000)
    assert await cover(api) == {
        "USDT": {
            "hot": "600",
            "unswept": "2.999999",
            "cold": "400",
            "holdings": "1002.999999",
            "uncredited": "3",
            "surplus": "-0.000001",
            "covered": False,
            "unreported_networks": ["tron"],
            "age_seconds": 5,
        }
    }
    await report_wallets(api, network="tron", currencies={"usdt": HELD | {"hot": "0.000001"}})
    both = (await cover(api))["USDT"]
    assert (both["surplus"], both["covered"], both["unreported_networks"], both["age_seconds"]) == (
        "0",
        True,
        [],
        5,
    )


async def test_holdings_that_are_unknown_are_not_taken_for_nothing(api, player):
    await report_wallets(api)
    await report_wallets(api, ready=False, currencies={})
    unknown = (await cover(api))["USDT"]
    assert (unknown["hot"], unknown["holdings"], unknown["surplus"], unknown["covered"]) == (None,) * 4


async def test_a_bad_report_is_refused_by_name(api):
    for members, member in (
        ({"currencies": {"BTC": HELD}}, "currencies.BTC"),
        ({"currencies": {"USDT": HELD | {"hot": "0.0000001"}}}, "currencies.USDT.hot"),
        ({"currencies": {"USDT": HELD | {"cold": 5}}}, "currencies.USDT.cold"),
        ({"alerts": [{"code": "x", "message": "two\nlines"}]}, "alerts.0.message"),
        ({"alerts": [BEHIND] * 101}, "alerts"),
    ):
        assert refused_for(await try_report_wallets(api, **members)) == (422, member)
    assert (await api.get(WALLETS))["wallets"] == []
