"""Each prize belongs to a closed period, and was paid once if it is marked paid, and otherwise not at all."""

from collections.abc import AsyncIterator

from cutcard.audit.matching import Audit, Claim
from cutcard.base.money import load_amount
from cutcard.promotions.prizes import SELECT_PRIZES


async def check(audit: Audit) -> AsyncIterator[str]:
    async for finding in audit.match("prz", _claims(audit)):
        yield finding
    async for row in audit.snapshot.stream(f"{SELECT_PRIZES} WHERE periods.state <> 'closed'"):
        yield f"Prize {row['id']} is for {row['period']}, which is not closed."


async def _claims(audit: Audit) -> AsyncIterator[Claim]:
    async for row in audit.snapshot.stream(f"{SELECT_PRIZES} ORDER BY prizes.id"):
        audit.counts["prizes"] += 1
        paid = 0 if row["paid"] is None else load_amount(row["amount"])
        yield Claim(row["id"], row["player"], row["currency"], {"available": paid, "promotions": -paid})
