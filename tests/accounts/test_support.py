"""The scope `support`, and what it reads."""

import asyncio
import json
from contextlib import AsyncExitStack

from cutcard.http.access import scopes_of
from cutcard.http.app import create_app
from cutcard.http.routing import GuardedRoute
from cutcard.players.api_keys.keys import OperatorScope
from cutcard.promotions.closing import count_all_so_far
from cutcard.recovery.events import BACKED_UP
from cutcard_verify.protocol.encoding import format_amount, format_time, hash_text, parse_amount
from tests.cashier.steps import ADDRESS, freeze, take_steps, withdraw
from tests.support.api import refusal

FORBIDDEN, NOT_FOUND, INVALID = (403, "forbidden"), (404, "not-found"), (422, "invalid-request")
TABLE = "three-card-classic"  # Here a fold never earns the Ante bonus.


def ids(things):
    return [thing["id"] for thing in things]


async def test_support_reads_a_player_whole_and_is_refused_every_write(api, player):
    support = await api.staff("support")
    parts = "keys limits signing-keys rounds ledger ledger/latest evidence summary deposits withdrawals"
    for path in ["", *(f"/{part}" for part in parts.split())]:
        reply = await support.send("GET", f"/v1/players/{player.id}{path}")
        assert reply.status_code == 200 and player.key not in reply.text
        assert refusal(await support.send("GET", f"/v1/players/nobody{path}")) == NOT_FOUND
        assert refusal(await player.send("GET", f"/v1/players/{player.id}{path}")) == FORBIDDEN
    for route in create_app().routes:
        if isinstance(route, GuardedRoute) and scopes_of(route.access) and route.methods != {"GET"}:
            (method,) = route.methods
            assert refusal(await support.send(method, route.path)) == FORBIDDEN, route.name


async def test_a_key_reads_its_own_name_and_scopes(api, player):
    staff = await api.staff("events", "cashier", name="Zoë")
    me = await staff.get("/v1/operator/me")
    assert me == {"id": staff.id, "name": "Zoë", "scopes": ["cashier", "events"]}
    assert await api.get("/v1/operator/me") == {
        "id": "operator",
        "name": "root",
        "scopes": sorted(OperatorScope),
    }
    assert refusal(await player.send("GET", "/v1/operator/me")) == FORBIDDEN


async def test_support_sees_of_a_round_only_what_its_player_sees(api, player):
    support, seed = await api.staff("support"), "a-seed-that-stays-secret"
    current = await player.bet({"ante": "1"}, client_seed_hash=hash_text(seed))
    path = f"/v1/rounds/{current['id']}"
    for action, members in (("deal", {"client_seed": seed}), ("play", {})):
        assert await support.get(path) == {**current, "player": player.id}
        for part in ("rounds", "evidence", "ledger"):
            text = (await support.send("GET", f"/v1/players/{player.id}/{part}")).text
            assert seed not in text and '"salt"' not in text
        current = await player.act(current, action, **members)
    assert (await support.get(path))["proof"] == current["proof"]
    assert await player.get(path) == current
    assert refusal(await (await api.staff("admin", "players")).send("GET", path)) == FORBIDDEN
    assert refusal(await (await api.new_player()).send("GET", path)) == NOT_FOUND
    assert refusal(await support.send("GET", "/v1/rounds/none")) == NOT_FOUND


async def test_support_gets_the_players_own_evidence(api, player):
    await player.play({"ante": "1"})
    own = (await player.send("GET", "/v1/evidence")).text.splitlines()
    read = (await api.send("GET", f"/v1/players/{player.id}/evidence")).text.splitlines()
    assert read[:-1] == own[:-1] and len(own) > 4
    assert json.loads(read[-1])["statement"] == json.loads(own[-1])["statement"]


async def test_rounds_and_entries_are_filtered(api, clock):
    player = await api.new_player({"USDT": "100", "LTC": "10"})
    await (await api.new_player()).bet({"ante": "1"})
    settled = await player.play({"ante": "1"}, "red-dog")
    clock.advance(1000)
    middle = format_time(clock.now)
    undone = await player.play({"ante": "0.01"}, currency="LTC")
    await api.post(f"/v1/rounds/{undone['id']}/reverse", {"reason": "A fault."})
    await player.shuffle()
    dealt = await player.bet({"ante": "1"})
    path = f"/v1/players/{player.id}"
    for query, expected in [
        ({}, [dealt, undone, settled]),
        ({"from": middle}, [dealt, undone]),
        ({"to": middle}, [settled]),
        ({"table": "three-card"}, [dealt, undone]),
        ({"table": TABLE}, []),
        ({"currency": "ltc"}, [undone]),
        ({"state": "settled"}, [settled]),
        ({"state": "reversed"}, [undone]),
        ({"state": "open"}, [dealt]),
        ({"state": "open", "table": "red-dog"}, []),
    ]:
        assert ids((await api.get(f"{path}/rounds", **query))["rounds"]) == ids(expected), query
    first = await api.get(f"{path}/rounds", currency="USDT", limit=1)
    assert ids((await api.get(f"{path}/rounds", currency="USDT", cursor=first["next"]))["rounds"]) == [
        settled["id"]
    ]

    entries = (await player.get("/v1/ledger"))["entries"]
    for query, is_wanted in [
        ({}, lambda entry: True),
        ({"subject": undone["id"]}, lambda entry: entry["subject"] == undone["id"]),
        ({"currency": "LTC"}, lambda entry: entry["currency"] == "LTC"),
        ({"from": middle}, lambda entry: entry["time"] >= middle),
        ({"to": middle}, lambda entry: entry["time"] < middle),
    ]:
        expected = list(filter(is_wanted, entries))
        assert (await api.get(f"{path}/ledger", **query))["entries"] == expected != []
        assert (await api.get(f"{path}/ledger/latest", **query))["entries"] == expected[::-1]
    stranger = await api.new_player({})
    assert (await api.get(f"/v1/players/{stranger.id}/ledger", subject=undone["id"]))["entries"] == []
    for query in (
        {"from": "yesterday"},
        {"from": middle, "to": middle},
        {"currency": "EUR"},
        {"form": middle},
    ):
        for part in ("rounds", "ledger"):
            assert refusal(await api.send("GET", f"{path}/{part}", **query)) == INVALID


async def test_the_search_finds_what_a_player_would_quote(api):
    player = await api.new_player({}, name="Ann", reference="customer-7")
    longer = await api.new_player({}, name="Joanna")
    deposit = await api.deposit(player, "50", reference="wire 12")
    played = await player.play({"ante": "1"})
    withdrawal = await take_steps(
        api, await withdraw(player, "5", reference="mine"), "approve", "claim", "sent"
    )
    own_address = "0xfB6916095ca1df60bB79Ce92cE3Ea74c37c5d359"
    stock = {"network": "ethereum", "addresses": [{"address": own_address, "player": player.id}]}
    await api.post("/v1/cashier/deposit-addresses", stock)
    output = {
        "network": "ethereum",
        "currency": "USDT",
        "address": own_address,
        "amount": "3",
        "confirmations": 1,
    }
    await api.post(
        "/v1/cashier/payments", output | {"key": "a", "transaction_id": "0xaa11", "status": "seen"}
    )
    paid = await api.post(
        "/v1/cashier/payments", output | {"key": "b", "transaction_id": "0xbb22", "status": "confirmed"}
    )
    for kind, found, texts in [
        ("player", player.id, [player.id, "customer-7", player.referral_code, own_address.lower(), "0xaa11"]),
        ("round", played["id"], [f" {played['id']}\n"]),
        ("deposit", deposit["id"], [deposit["id"], "wire 12"]),
        ("deposit", paid["deposit"], ["BB22"]),
        ("withdrawal", withdrawal["id"], [withdrawal["id"], "mine", ADDRESS.lower(), "0xFEED"]),
    ]:
        for text in texts:
            expected = [{"kind": kind, "id": found, "player": player.id, "name": "Ann"}]
            assert (await api.get("/v1/search", q=text))["matches"] == expected, text
    assert ids((await api.get("/v1/search", q="ann"))["matches"]) == [player.id, longer.id]
    assert await api.get("/v1/search", q="%' OR 1=1") == {"matches": []}
    assert refusal(await api.send("GET", "/v1/search", q=" ")) == INVALID


async def test_a_summary_adds_up_what_stands(house, api, player):
    await player.act(await player.bet({"ante": "10"}, TABLE), "fold")
    played = await player.play({"ante": "1"}, TABLE)
    await take_steps(api, await withdraw(player, "7.5"), "approve", "claim", "sent")
    await withdraw(player, "100")
    await api.deposit(player, "2", "ETH")
    lost = await api.deposit(player, "1", "ETH")
    await take_steps(api, await withdraw(player, "2.25", currency="ETH"), "approve", "claim", "sent")
    await api.post(f"/v1/deposits/{lost['id']}/reverse", {"reason": "Orphaned."})
    await count_all_so_far(house)
    returned = format_amount(sum(map(parse_amount, played["returns"].values())))
    assert (await api.get(f"/v1/players/{player.id}/summary"))["currencies"] == {
        "ETH": {"deposited": "2", "withdrawn": "2.25", "staked": "0", "returned": "0", "debt": "0.25"},
        "USDT": {"deposited": "1000", "withdrawn": "7.5", "staked": "12", "returned": returned, "debt": "0"},
    }


async def test_the_status_says_what_needs_a_person_to_those_who_may_read_it(house, api, player, clock):
    assert (await api.get("/v1/status"))["last_backup"] is None
    await player.play({"ante": "1"})
    await withdraw(player, "1")
    await take_steps(api, await withdraw(player, "1"), "approve", "claim")
    alert = {"code": "node-behind", "message": "By 9 blocks."}
    await api.post(
        "/v1/cashier/wallets", {"network": "litecoin", "ready": False, "currencies": {}, "alerts": [alert]}
    )
    await count_all_so_far(house)
    async with house.transaction() as transaction:
        BACKED_UP.record(transaction, clock.now, {"bytes": 1})
    await freeze(house)
    status, now = await api.get("/v1/status"), format_time(clock.now)
    assert (status["frozen"], status["last_backup"]) == (True, now)
    assert status["withdrawals"] == {"pending": 1, "approved": 0, "claimed": 1}
    assert status["alerts"] == [{**alert, "network": "litecoin", "time": now}]
    assert status["missing_rates"] == [{"currency": "USDT", "rounds": 1, "since": now}]
    for scope, parts in [
        ("metrics", []),
        ("support", ["withdrawals", "second_approvals", "alerts"]),
        ("reports", ["missing_rates"]),
        ("admin", ["last_backup"]),
    ]:
        shown = await (await api.staff(scope)).get("/v1/status")
        assert shown == {part: status[part] for part in ("frozen", "closed", *parts)}


async def test_a_players_plain_list_of_rounds_waits_for_no_download(house, api, player):
    played = await player.play({"ante": "1"})
    async with AsyncExitStack() as downloads:
        while not house.store._snapshots.locked():
            await downloads.enter_async_context(house.store.snapshot())
        listed = await asyncio.wait_for(api.get(f"/v1/players/{player.id}/rounds"), 10)
    assert ids(listed["rounds"]) == [played["id"]]
