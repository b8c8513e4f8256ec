"""Stocking deposit addresses, and giving them out."""

import asyncio
from dataclasses import replace

import pytest

from tests.cashier.paying import (
    HELD,
    STOCK,
    address,
    ask,
    refused_for,
    report,
    report_wallets,
    set_terms,
    stock,
    try_ask,
    try_stock,
)
from tests.cashier.steps import freeze
from tests.support.api import ok, refusal
from tests.support.houses import serving

BECH32 = "bc1qar0srrr7xfkvy5l643lydnw9re59gtzzwf5mdq"


async def test_a_player_keeps_one_address_for_all_of_a_networks_currencies(api, player):
    assert (await stock(api, 0, 1, 1))["spares"] == 2
    await report_wallets(api, currencies={"USDT": HELD, "ETH": HELD | {"confirmations": 6}})
    await set_terms(api, least_deposit="5")
    given = {"network": "ethereum", "address": address(0), "withdraw_only": False}
    assert await ask(player) == given | {"currency": "USDT", "least_deposit": "5", "confirmations": 12}
    assert await ask(player, "eth") == given | {"currency": "ETH", "least_deposit": "0", "confirmations": 6}
    again = await stock(api, 0, 1)
    assert [one["state"] for one in again["addresses"]] == ["assigned", "spare"]
    assert again["spares"] == 1
    assert [event["data"] for event in await api.events("deposit_address.assigned")] == [
        {"player": player.id, "network": "ethereum", "address": address(0)}
    ]


async def test_players_who_ask_at_once_never_share_an_address(api):
    players = [await api.new_player({}) for _ in range(5)]
    await stock(api, *range(4))
    replies = await asyncio.gather(*(try_ask(player) for player in players * 2))
    addresses = [reply.json().get("address") for reply in replies]
    assert addresses[:5] == addresses[5:]
    assert set(addresses) == {None, *map(address, range(4))}
    assert {refusal(reply) for reply in replies if reply.status_code != 200} == {(409, "conflict")}


async def test_an_address_never_changes_its_owner(api, player):
    other = await api.new_player({})
    await stock(api, 0, player=player.id)
    await stock(api, 0, player=player.id)
    for stranger in (other.id, "ply_unknown"):
        assert refused_for(await try_stock(api, 1, 0, player=stranger)) == (409, "addresses.1.player")
    assert [one["player"] for one in (await api.get(STOCK))["addresses"]] == [player.id]


async def test_an_address_that_somebody_may_have_seen_is_given_to_nobody_else(api, player):
    await stock(api, 0, 1, 2)
    await stock(api, 0, player="ply_lost")
    assert (await report(api, "seen", to=1))["player"] is None
    assert [one["state"] for one in (await stock(api, 0, 1))["addresses"]] == ["set-aside", "set-aside"]
    assert (await ask(player))["address"] == address(2)


async def test_no_address_is_shown_for_coins_that_would_not_be_credited(api, player):
    await stock(api, 0)
    assert refused_for(await try_ask(player, "BTC")) == (422, "network")
    assert refused_for(await try_ask(player, network="solana")) == (422, "network")
    await report_wallets(api)
    assert refused_for(await try_ask(player, "UNI")) == (409, "currency")
    await report_wallets(api, ready=False, currencies={})
    assert (await ask(player))["confirmations"] == 12
    await set_terms(api, deposits=False)
    assert refused_for(await try_ask(player)) == (409, "currency")


async def test_an_excluded_player_is_told_that_a_deposit_could_not_be_bet(api, player):
    await stock(api, 0)
    await player.post("/v1/cool-off", {"days": 1})
    assert (await ask(player))["withdraw_only"] is True


async def test_a_frozen_house_shows_old_addresses_and_gives_no_new_one(api, house, player):
    await stock(api, 0, 1)
    await ask(player)
    await freeze(house)
    assert (await ask(player))["address"] == address(0)
    assert refusal(await try_ask(await api.new_player({}))) == (409, "house-frozen")


async def test_a_demo_has_no_addresses(house, player):
    async with serving(replace(house, id="demo-1")) as demo:
        player.http = demo.http
        for reply in (await try_stock(demo, 0), await try_ask(player)):
            assert reply.status_code == 409
            assert "play money" in reply.json()["detail"]


async def test_an_address_has_one_spelling_and_is_found_by_any(api):
    for network, usual, other in (
        ("ethereum", address(0), address(0).lower()),
        ("bitcoin", BECH32, BECH32.upper()),
    ):
        body = {"network": network.title(), "addresses": [{"address": other}, {"address": usual}]}
        stocked = await api.post(STOCK, body)
        assert (stocked["spares"], [one["address"] for one in stocked["addresses"]]) == (1, [usual, usual])
        assert (await api.get(STOCK, address=f" {other} "))["addresses"] == stocked["addresses"][:1]
    page = await api.get(STOCK, state="spare", limit=1)
    assert page["spares"] == {"bitcoin": 1, "litecoin": 0, "dogecoin": 0, "tron": 0, "ethereum": 1}
    assert (await api.get(STOCK, cursor=page["next"]))["addresses"][0]["address"] == address(0)


async def test_a_bad_address_is_named_and_stocks_nothing(api):
    for bad in ("0x" + "0" * 40, BECH32, address(1).swapcase(), "0xdAC17F958D2ee523a2206206994597C13D831ec7"):
        body = {"network": "ethereum", "addresses": [{"address": address(0)}, {"address": bad}]}
        assert refused_for(await api.send("POST", STOCK, body)) == (422, "addresses.1.address")
    assert refused_for(await try_stock(api, 0, epoch="2020-01-01")) == (409, "epoch")
    assert (await api.get(STOCK))["addresses"] == []


@pytest.mark.parametrize("has_owners", [False, True])
async def test_a_request_holds_five_hundred_addresses(api, player, has_owners):
    owner, epoch = player.id if has_owners else None, (await api.get("/v1/house"))["epoch"]
    assert refused_for(await try_stock(api, *range(501), player=owner)) == (422, "addresses")
    stocked = ok(await try_stock(api, *range(500), player=owner, epoch=epoch))
    assert stocked["spares"] == (0 if has_owners else 500)
    assert (await ask(player))["address"] == address(0)
