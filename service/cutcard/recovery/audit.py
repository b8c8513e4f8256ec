"""Reconciliation moved what it says, and nothing of an epoch that a restore ended is still in play."""

from collections.abc import AsyncIterator

from cutcard.audit.matching import Audit, Claim
from cutcard.base.money import load_amount


async def check(audit: Audit) -> AsyncIterator[str]:
    async for finding in audit.match("rec", _claims(audit)):
        yield finding
    async for row in audit.snapshot.stream(
        "SELECT rounds.id FROM rounds JOIN seats ON seats.seq = rounds.seat "
        "WHERE deadline IS NOT NULL AND epoch <> (SELECT epoch FROM house)"
    ):
        yield f"{row['id']} is unfinished, and a restore has ended its epoch."
    if await audit.snapshot.row(
        "SELECT 1 FROM house JOIN restores ON restores.epoch = house.epoch "
        "WHERE frozen = 0 AND unfrozen IS NULL"
    ):
        yield "The house was restored, and takes bets without having been reconciled."


async def _claims(audit: Audit) -> AsyncIterator[Claim]:
    async for row in audit.snapshot.stream("SELECT * FROM reconciliations ORDER BY id"):
        audit.counts["reconciliations"] += 1
        change = load_amount(row["change"])
        legs = {"available": change, row["account"]: -change}
        yield Claim(row["id"], row["player"], row["currency"], legs, ("withdraw_only",))
