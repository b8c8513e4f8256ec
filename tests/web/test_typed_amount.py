"""Amounts as people type them, and in dollars."""

import pytest

pytestmark = pytest.mark.asyncio(loop_scope="session")

NOT_AN_AMOUNT = "Type an amount in digits, such as 12.5."
TYPED = {
    "1,5": "1.5",
    "0,001": "0.001",
    ",5": "0.5",
    "5,": "5",
    " 02.50\u00a0": "2.5",
    "1.000": "1",
    "1234,567": "1234.567",
    "1,0000": "1",
    "1 000": "1000",
    "1\u202f000,25": "1000.25",
    "1,000.25": "1000.25",
    "1.000,25": "1000.25",
    "1,000,000": "1000000",
    "\uff11\uff12": "12",
    "0": "0",
    "1,000": "1,000 could mean 1000 or 1. Type the one that you mean.",
    "10,250": "10,250 could mean 10250 or 10.25. Type the one that you mean.",
    "0,0000001": "Use at most 6 decimals; nothing is rounded.",
    "9" * 19: "That amount is too large.",
    **dict.fromkeys(["", ",", "-1", "1e3", "1 5", "1,5,0", "1,000,5", "1.2.3", "ten"], NOT_AN_AMOUNT),
}
DOLLARS = [
    ("0.01", "60000", "≈ $600.00"),
    ("8.5", "1", "≈ $8.50"),
    ("1234.565", "1", "≈ $1,234.57"),
    ("0.004", "1", "under $0.01"),
    ("0", "1", "≈ $0.00"),
    ("1", None, ""),
]


async def test_an_amount_is_read_as_typed_or_the_message_names_the_cause(fair):
    read = await fair(
        """const { readTypedAmount } = await import("/static/casino/typed-amount.js");
        return given.map((typed) => {
            try { return fair.formatAmount(readTypedAmount(typed, 6)); }
            catch (error) { return error.message; }
        });""",
        list(TYPED),
    )
    assert dict(zip(TYPED, read, strict=True)) == TYPED


async def test_dollars_have_two_decimals_and_need_a_rate(fair):
    shown = await fair(
        """const { inDollars } = await import("/static/casino/typed-amount.js");
        return given.map(([amount, rate]) => inDollars(fair.parseAmount(amount), rate ?? undefined));""",
        DOLLARS,
    )
    assert shown == [text for _, _, text in DOLLARS]
