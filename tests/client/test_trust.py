"""The tables of scenarios, which the browser's rules must pass too."""

import json
from copy import deepcopy
from pathlib import Path

import pytest

from cutcard.client.trust import money, replies, rounds, seats, statements

TABLES = [
    json.loads(path.read_text()) for path in sorted(Path(__file__).parents[1].glob("vectors/trust/*.json"))
]
BASES = {name: base for table in TABLES for name, base in table["bases"].items()}
SCENARIOS = [scenario for table in TABLES for scenario in table["scenarios"]]
RULES = {
    name.removeprefix("judge_"): rule
    for module in (money, replies, rounds, seats, statements)
    for name, rule in vars(module).items()
    if name.startswith("judge_")
}


def seen_in(scenario):
    seen = deepcopy(BASES[scenario["base"]])
    for path, value in scenario["change"].items():
        *parents, last = (int(step) if step.isdecimal() else step for step in path.split("."))
        holder = seen
        for step in parents:
            holder = holder[step]
        holder[last] = deepcopy(value)
    return seen


@pytest.mark.parametrize("scenario", SCENARIOS, ids=lambda each: f"{each['moment']}: {each['name']}")
def test_a_scenario_gets_its_verdict(scenario):
    seen = seen_in(scenario)
    verdict = RULES[scenario["moment"]](**seen)
    assert (verdict.kind, verdict.code) == (scenario["kind"], scenario["code"])
    assert seen == seen_in(scenario)


def test_every_rule_has_scenarios():
    assert {each["moment"] for each in SCENARIOS} == RULES.keys()
