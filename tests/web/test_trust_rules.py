"""The browser's trust rules give the verdicts that the Python client's do."""

import pytest

from tests.client.test_trust import RULES, SCENARIOS, seen_in

pytestmark = pytest.mark.asyncio(loop_scope="session")

IMPORT_RULES = """const names = ["money", "replies", "rounds", "seats", "statements"];
const modules = await Promise.all(names.map((name) => import(`/static/play/trust-rules/${name}.js`)));
const rules = Object.assign({}, ...modules);
"""


def rule_for(moment):
    return "judge" + moment.title().replace("_", "")


async def test_every_scenario_gets_its_verdict_and_is_left_as_it_was(fair):
    script = """return given.map(([rule, seen]) => {
        const before = JSON.stringify(seen);
        const { kind, code } = rules[rule](seen);
        return [kind, code, JSON.stringify(seen) === before];
    });"""
    found = await fair(
        IMPORT_RULES + script, [[rule_for(each["moment"]), seen_in(each)] for each in SCENARIOS]
    )
    wrong = [
        (each["moment"], each["name"], verdict)
        for each, verdict in zip(SCENARIOS, found, strict=True)
        if verdict != [each["kind"], each["code"], True]
    ]
    assert wrong == []


async def test_both_clients_have_a_rule_for_the_same_moments(fair):
    names = await fair(IMPORT_RULES + "return Object.keys(rules).filter((name) => name.startsWith('judge'));")
    assert set(names) == set(map(rule_for, RULES))
