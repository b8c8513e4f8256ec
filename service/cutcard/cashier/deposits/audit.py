"""Each deposit was credited once, and a reversed one was taken back but for its shortfall."""

from collections.abc import AsyncIterator

from cutcard.audit.matching import Audit, Claim
from cutcard.base.money import load_amount
from cutcard.cashier.deposits.deposits import Deposit


def check(audit: Audit) -> AsyncIterator[str]:
    return audit.match("dep", _claims(audit))


async def _claims(audit: Audit) -> AsyncIterator[Claim]:
    async for row in audit.snapshot.stream("SELECT * FROM deposits ORDER BY id"):
        audit.counts["deposits"] += 1
        deposit = Deposit.from_row(row)
        if deposit.state == "reversed":
            kept = load_amount(deposit.shortfall or "0") - deposit.repaid
            legs = {"available": kept, "shortfall": -kept}
            yield Claim(deposit.id, deposit.player, deposit.currency, legs, ("withdraw_only",))
        else:
            yield Claim(deposit.id, deposit.player, deposit.currency, deposit.credit_legs())
