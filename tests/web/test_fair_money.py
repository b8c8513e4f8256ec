"""The JavaScript verifier on ledgers, withdrawals and liabilities."""

import pytest

from cutcard_verify.checks.errors import blame_for
from tests.verifier.books import Books
from tests.verifier.test_money_vectors import EXPECTED, FOLDER

pytestmark = pytest.mark.asyncio(loop_scope="session")


@pytest.mark.parametrize("name", EXPECTED)
async def test_vector_gets_its_verdict_in_any_order_and_with_repeats(judge, name):
    lines = (FOLDER / name).read_text(encoding="utf-8").split("\n")
    for arranged in (lines, lines[::-1] * 2):
        report = await judge((FOLDER / "house.pem").read_text(), "\n".join(arranged))
        found = {"exit": report["exit"], "errors": sorted({error["code"] for error in report["errors"]})}
        if report["exit"] == 0:
            debits, banks = report["unsigned_debits"], report["bank_statements"]
            found["warnings"] = sorted(warning["code"] for warning in report["warnings"])
            found["debits"] = sorted([each["amount"], each["currency"], each["cause"]] for each in debits)
            found["bank"] = banks[0]["currencies"] if banks else {}
        assert (found, report["unreadable"]) == (EXPECTED[name], [])
        assert all(error["blame"] == blame_for(error["code"]) for error in report["errors"])


async def test_statement_is_rewound_only_through_the_entries_that_its_head_leads_to(fair):
    books = Books().deposit(100)
    head = books.position()["head"]
    first, bet, settlement = books.win().entries

    async def rewound(entries, number):
        return await fair(
            """const at = await fair.rewind(...given);
            return at && [at.head, fair.formatAmount(fair.owed(fair.figuresIn(at.balances, "USDT")))];""",
            [books.statement()["statement"], entries, number],
        )

    assert await rewound([settlement, bet], 1) == [head, "100"]
    assert await rewound([settlement, first, bet], 0) == [None, "0"]
    assert await rewound([settlement, bet | {"reason": "edited"}], 1) is None
    assert await rewound([first, bet, settlement], 4) is None
