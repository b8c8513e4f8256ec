"""A filter that would be ignored is refused."""

import re

from tests.support.api import refusal


async def test_every_route_with_parameters_names_an_unknown_one(api, player, monkeypatch):
    monkeypatch.setenv("CUTCARD_WEBHOOK_PRIVATE_NETWORKS", "127.0.0.1")
    contest = {"name": "June", "currency": "USDT", "prizes": ["5"], "end": "2030-01-01", "reference": "r"}
    ids = {
        "player_id": player.id,
        "race_id": (await api.post("/v1/races", contest | {"public": True}))["id"],
        "webhook_id": (await api.post("/v1/webhooks", {"url": api.url}))["id"],
    }
    ids["race_or_series_id"] = ids["race_id"]
    tried = []
    for template, operations in (await api.get("/openapi.json"))["paths"].items():
        parameters = operations.get("get", {}).get("parameters", [])
        if names := [each["name"] for each in parameters if each["in"] == "query"]:
            path = template.format_map(ids)
            reply = await api.send("GET", path, status="pending")
            if reply.status_code in (401, 403):
                reply = await player.send("GET", path, status="pending")
            assert (refusal(reply), reply.json()["member"]) == ((422, "invalid-request"), "status"), path
            assert set(names) <= set(re.findall(r"\w+", reply.json()["detail"]))
            tried.append(path)
    assert {"/v1/cashier/withdrawals", "/v1/proofs", "/v1/reports/turnover.csv"} <= set(tried)


async def test_a_parameter_is_known_by_its_exact_name_and_only_a_list_may_repeat(api):
    for query in ({"since": "2026-01-01"}, {"Player": "x"}, {"typo": ""}, {"reference": ["a", "b"]}):
        reply = await api.send("GET", "/v1/cashier/deposits", **query)
        assert (refusal(reply), [reply.json()["member"]]) == ((422, "invalid-request"), list(query))
    assert (await api.get("/v1/events", type=["round.settled", "round.reversed"]))["events"] == []
    assert await api.get("/v1/reports/turnover", by=["day", "player"], **{"from": "2026-01-01"})


async def test_the_key_and_the_path_are_checked_first(api):
    assert refusal(await api.with_key(None).send("GET", "/v1/events", typo="x")) == (401, "unauthorized")
    assert refusal(await api.send("GET", "/v1/players/ply_none/rounds", typo="x")) == (404, "not-found")
    assert await api.get("/v1/house", unused="A route without parameters has nothing to filter.")
