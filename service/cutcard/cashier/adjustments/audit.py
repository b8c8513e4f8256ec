"""Each adjustment moved its amount once."""

from collections.abc import AsyncIterator

from cutcard.audit.matching import Audit, Claim
from cutcard.cashier.adjustments.adjustments import Adjustment


def check(audit: Audit) -> AsyncIterator[str]:
    return audit.match("adj", _claims(audit))


async def _claims(audit: Audit) -> AsyncIterator[Claim]:
    async for row in audit.snapshot.stream("SELECT * FROM adjustments ORDER BY id"):
        audit.counts["adjustments"] += 1
        adjustment = Adjustment.from_row(row)
        legs = {"available": adjustment.change, adjustment.other_side: -adjustment.change}
        yield Claim(adjustment.id, adjustment.player, adjustment.currency, legs, ("withdraw_only",))
