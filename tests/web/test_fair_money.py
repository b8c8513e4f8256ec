"""The JavaScript verifier on ledgers, withdrawals and liabilities."""

import pytest

from tests.verifier.books import Books

pytestmark = pytest.mark.asyncio(loop_scope="session")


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
