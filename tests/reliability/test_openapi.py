"""Schemathesis against the service's own OpenAPI document: no 500, and no reply that it does not describe."""

import asyncio
import os

import pytest
import schemathesis
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st
from schemathesis import GenerationMode
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi.checks import (
    content_type_conformance,
    response_schema_conformance,
    status_code_conformance,
)

from cutcard.http.app import create_app

EXAMPLES = 150 if os.environ.get("SOAK") else 10
CHECKS = [not_a_server_error, status_code_conformance, content_type_conformance, response_schema_conformance]
DOCUMENT = create_app().openapi()
OPERATIONS = [
    (method.upper(), path, operation)
    for path, methods in DOCUMENT["paths"].items()
    for method, operation in methods.items()
    if "text/event-stream" not in operation["responses"]["200"].get("content", {})  # It never ends.
]
TAGS = sorted({operation["tags"][0] for _, _, operation in OPERATIONS})


def keep_local_and_brief(case, api):
    """No host that the fuzzer makes up is ever looked up, and no long poll waits."""
    if isinstance(case.body, dict) and isinstance(case.body.get("url"), str):
        case.body["url"] = f"{api.url}/hook"
    if case.query:
        case.query.pop("wait", None)


def fuzz(operation, api, key, real_ids):
    @settings(
        max_examples=EXAMPLES,
        derandomize=True,
        deadline=None,
        database=None,
        phases=[Phase.generate],
        suppress_health_check=list(HealthCheck),
    )
    @given(st.one_of([operation.as_strategy(mode) for mode in GenerationMode]), st.integers(0, 3))
    def check(case, names_real_things):
        keep_local_and_brief(case, api)
        if names_real_things and case.path_parameters:
            case.path_parameters |= {
                name: real_ids[name] for name in case.path_parameters if name in real_ids
            }
        reply = case.call(base_url=api.url, headers={"Authorization": f"Bearer {key}"})
        case.validate_response(reply, checks=CHECKS)

    check()


@pytest.mark.slow
@pytest.mark.parametrize("tag", TAGS)
async def test_no_request_gets_a_500_or_an_undocumented_reply(api, tag):
    schema = schemathesis.openapi.from_dict(DOCUMENT)
    for method, path, described in OPERATIONS:
        if tag in described["tags"]:
            player = await api.new_player()
            await api.post("/v1/house/open")
            dealt = await player.bet({"ante": "1"}, "three-card-classic")
            real_ids = {"table": "three-card", "player_id": player.id, "round_id": dealt["id"]}
            key = player.key if "playerKey" in str(described["security"]) else api.key
            await asyncio.to_thread(fuzz, schema[path][method], api, key, real_ids)


def test_every_route_says_what_it_does_and_what_it_gives():
    for method, path, operation in OPERATIONS:
        assert operation.get("description"), (method, path)
        assert operation["responses"]["200"].get("content"), (method, path)
    assert not [name for name in DOCUMENT["components"]["schemas"] if name.startswith("cutcard__")]
