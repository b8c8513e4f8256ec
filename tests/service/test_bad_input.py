"""Each refusal is problem+json, names the member at fault, and changes nothing."""

import json

from tests.support.api import refusal

BETS = "/v1/tables/three-card/bets"
NO_AMOUNTS = [
    *(
        "1e-37",
        "NaN",
        "Infinity",
        "-1",
        "+1",
        "0.0000001",
        "",
        " 1",
        "1\n",
        "1,5",
        "1_0",
        ".5",
        "1.",
        "\u0661",
    ),
    *("0x10", "1" * 19, "0." + "0" * 18 + "1", "9" * 5000, 0.1, 1, True, [], {}),
]
BAD_BETS = [
    *(({"bets": {"ante": amount}}, "bets.ante") for amount in NO_AMOUNTS),
    ({"bets": {}}, "bets.ante"),
    ({"bets": {"pair_plus": "1"}}, "bets.ante"),
    ({"bets": {"ante": "1", "play": "1"}}, "bets.play"),
    ({"bets": {"ante": "1", "six_card": "1"}}, "bets.six_card"),
    ({"bets": ["1"]}, "bets"),
    ({"bets": None}, "bets"),
    ({"currency": "XRP"}, "currency"),
    ({"currency": "u\u017fdt"}, "currency"),
    ({"deck_hash": "abc"}, "deck_hash"),
    ({"tip": "1"}, "tip"),
    ({"client_seed": "s", "client_seed_hash": "0" * 64}, "client_seed_hash"),
    ({"client_seed_hash": "g" * 64}, "client_seed_hash"),
    *(({"client_seed": seed}, "client_seed") for seed in ("", "é" * 65, "a\nb", "\x7f", "\0", "\ud83c", 7)),
]


async def test_a_bad_bet_names_its_member_and_changes_nothing(player):
    seat = await player.seat()
    good = {"deck_hash": await player.deck_hash(), "currency": "USDT", "bets": {"ante": "1"}}
    for change, member in BAD_BETS:
        reply = await player.send("POST", BETS, good | change)
        assert (*refusal(reply), reply.json()["member"]) == (422, "invalid-request", member), change
        assert member in reply.json()["detail"]
    assert await player.seat() == seat
    assert await player.balance() == {"available": "1000", "held": "0"}


async def test_an_unquoted_amount_is_told_to_be_quoted(player):
    assert "quote it" in (await player.try_bet({"ante": 0.1})).json()["detail"]


async def test_a_body_that_is_no_json_object_is_refused(player):
    bodies = [b"{", b"[]", b"null", b'"x"', b"\xff\xfe{\0", b"[" * 60000, b'{"a":' + b"9" * 9000 + b"}", b""]
    bodies += [b'{"bets": {"ante": "1", "ante": "400"}}', b'{"\\ud800": 1}', b'{"\\ud800": 1, "\\ud800": 2}']
    for content in bodies:
        assert refusal(await player.send("POST", BETS, content=content)) == (422, "invalid-request"), content[
            :40
        ]


async def test_limits_are_inclusive_and_hold_for_each_bet_by_itself(api):
    player = await api.new_player({"USDT": "5000"})
    for bets in (
        {"ante": "0"},
        {"ante": "0.009999"},
        {"ante": "450.000001"},
        {"ante": "1", "pair_plus": "451"},
    ):
        assert refusal(await player.try_bet(bets)) == (422, "bet-limit")
    assert (await player.play({"ante": "450", "pair_plus": "450"}))["state"] == "settled"
    assert (await player.play({"ante": "0.01"}))["state"] == "settled"


async def test_a_bad_action_names_its_member(player, stack):
    await stack(player, "3c Ad 9h", "red-dog")
    dealt = await player.bet({"ante": "10"}, "red-dog")
    for action, members, member in [
        ("hit", {}, "action"),
        ("deal", {}, "client_seed"),
        ("call", {"client_seed": "s"}, "client_seed"),
        ("call", {"amount": "1"}, "amount"),
        ("raise", {"amount": "0.0000001"}, "amount"),
    ]:
        reply = await player.try_act(dealt, action, **members)
        assert (*refusal(reply), reply.json()["member"]) == (422, "invalid-request", member)
    assert refusal(await player.try_act(dealt, "fold")) == (409, "conflict")
    assert (await player.seat("red-dog"))["round"] == dealt


async def test_checks_run_in_the_promised_order(api):
    broke, stranger = await api.new_player({}), api.with_key("no-such-key")
    nowhere = "/v1/tables/nowhere/bets"
    assert refusal(await stranger.send("POST", nowhere, content=b"{" * 65537)) == (413, "too-large")
    assert refusal(await stranger.send("POST", nowhere, content=b"{" * 65536)) == (401, "unauthorized")
    assert refusal(await api.send("POST", nowhere, content=b"{")) == (403, "forbidden")
    assert refusal(await broke.send("POST", nowhere, content=b"{")) == (404, "not-found")
    assert refusal(await broke.send("POST", "/v1/rounds/none/actions", {"action": "deal"})) == (
        404,
        "not-found",
    )
    assert refusal(await api.send("POST", "/v1/players/none/deposits", {})) == (404, "not-found")
    assert refusal(await broke.try_bet({"ante": "0.0000001"}, deck_hash="0" * 64)) == (422, "invalid-request")
    assert refusal(await broke.try_bet({"ante": "9999"}, deck_hash="0" * 64)) == (409, "stale-deck")
    assert refusal(await broke.try_bet({"ante": "9999"})) == (422, "bet-limit")
    assert refusal(await broke.try_bet({"ante": "1"})) == (409, "insufficient-funds")


async def test_a_body_with_no_declared_length_is_held_to_the_same_size(player):
    async def chunks():
        for _ in range(65):
            yield b" " * 1024

    assert refusal(await player.send("POST", BETS, content=chunks())) == (413, "too-large")


async def test_a_body_is_json_whatever_its_label(api):
    headers = {"Authorization": f"bearer {api.key}", "Content-Type": "application/x-www-form-urlencoded"}
    reply = await api.http.post("/v1/players", content=json.dumps({"name": "é"}), headers=headers)
    assert reply.status_code == 200


async def test_keys_open_only_their_own_routes(api, player):
    theirs = await (await api.new_player()).bet({"ante": "1"})
    assert refusal(await api.with_key(None).send("POST", "/v1/players", {})) == (401, "unauthorized")
    assert refusal(await player.send("POST", "/v1/players", {})) == (403, "forbidden")
    assert refusal(await player.send("GET", "/v1/events")) == (403, "forbidden")
    assert refusal(await player.send("GET", f"/v1/rounds/{theirs['id']}")) == (404, "not-found")
    assert refusal(await player.try_act(theirs, "fold")) == (404, "not-found")


async def test_the_frameworks_own_errors_are_problems_too(player):
    assert refusal(await player.send("GET", "/v1/nothing")) == (404, "not-found")
    assert refusal(await player.send("GET", "/v1/rounds/%00")) == (404, "not-found")
    assert refusal(await player.send("DELETE", "/v1/balances")) == (405, "method-not-allowed")


async def test_a_bad_query_names_its_parameter(api, player):
    for caller, path, name, values in [
        (player, "/v1/rounds", "limit", ["0", "1001", "many"]),
        (player, "/v1/rounds", "cursor", ["x", "9" * 30, "\0"]),
        (player, "/v1/ledger", "after", ["-1"]),
        (player, "/v1/proofs", "from", ["yesterday", "2026-01-01T00:00:00", "01/02/2026"]),
        (api, "/v1/events", "after", ["7"]),
    ]:
        for value in values:
            reply = await caller.send("GET", path, **{name: value})
            assert (*refusal(reply), reply.json()["member"]) == (422, "invalid-request", name)


async def test_a_bad_deposit_or_player_names_its_member(api, player):
    good = {"currency": "BTC", "amount": "1", "reference": "tx"}
    for path, body, member in [
        *(
            (f"/v1/players/{player.id}/deposits", good | {"amount": text}, "amount")
            for text in ("0", "0.000000001")
        ),
        (f"/v1/players/{player.id}/deposits", good | {"amount": "9" * 18}, "amount"),
        *(
            (f"/v1/players/{player.id}/deposits", good | {"reference": text}, "reference")
            for text in ("", "\0")
        ),
        *(("/v1/players", {"name": name}, "name") for name in ("x" * 201, "\x1b[2J", "\udc00", 5)),
        ("/v1/players", {"referrer": "nobody"}, "referrer"),
    ]:
        reply = await api.send("POST", path, body)
        assert (*refusal(reply), reply.json()["member"]) == (422, "invalid-request", member)
