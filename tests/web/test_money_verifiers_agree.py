"""The JavaScript verifier and `cutcard-verify`, as a black box, add up seeded ledgers alike."""

import random

import pytest

from tests.verifier.house import house
from tests.verifier.running import as_lines, verify
from tests.web import money_mutations
from tests.web.test_verifiers_agree import verdict

pytestmark = pytest.mark.asyncio(loop_scope="session")

SEEDS = range(25)
# What each maker must reach, lest the two agree only on refusing everything.
REACHED = {
    money_mutations.honest: {"ok", "restored", "unsigned-debit"},
    money_mutations.thinned: {"missing", "unlinked"},
    money_mutations.misbooked: {"ok", "booking", "withdrawal"},
    money_mutations.misstated: {"ok", "ledger-sum", "ledger-fork", "root-fork"},
    money_mutations.altered_vector: {"ok", "missing", "withdrawal", "booking"},
    money_mutations.misspelt: {"unreadable"},
}


def money_in(report):
    debits = [(each["cause"], each["currency"], each["amount"]) for each in report["unsigned_debits"]]
    by_player = {
        name: {(each["house"], each["player"]): each for each in report[name]}
        for name in ("inclusions", "bank_statements")
    }
    return by_player | {"entries": report["entries"], "debits": sorted(debits)}


@pytest.mark.parametrize("make", REACHED, ids=lambda make: make.__name__)
async def test_verifiers_agree_on_money(judge, make):
    reached = set()
    for seed in SEEDS:
        content = as_lines(make(random.Random(seed)))
        report, command = await judge(house().pem, content.decode()), verify(content)
        assert verdict(report) == verdict(command.report | {"exit": command.status}), f"seed {seed}"
        assert money_in(report) == money_in(command.report), f"seed {seed}"
        reached |= {finding["code"] for finding in report["errors"] + report["warnings"]}
        reached |= {name for name in ("ok", "unreadable") if report[name]}
    assert reached >= REACHED[make]
