"""Checks prizes and claims of commission against the ledger, their periods and the referrers' totals."""

from collections.abc import AsyncIterator

from cutcard.audit.matching import Audit, Claim
from cutcard.base.money import load_amount
from cutcard.promotions.prizes import SELECT_PRIZES
from cutcard_verify.protocol.encoding import format_amount

_PRIZES = "SELECT * FROM prizes ORDER BY id"
_COMMISSION_CLAIMS = "SELECT *, time AS paid FROM commission_claims ORDER BY id"


async def check(audit: Audit) -> AsyncIterator[str]:
    async for finding in audit.match("prz", _payments(audit, "prizes", _PRIZES)):
        yield finding
    async for finding in audit.match("clm", _payments(audit, "commission claims", _COMMISSION_CLAIMS)):
        yield finding
    async for player, currency, excess in _excess_claims(audit):
        if excess:
            yield f"The {currency} claims of {player} differ from their total by {format_amount(excess)}."
    async for row in audit.snapshot.stream(f"{SELECT_PRIZES} WHERE periods.state <> 'closed'"):
        yield f"Prize {row['id']} is for {row['period']}, which is not closed."


async def _payments(audit: Audit, kind: str, select: str) -> AsyncIterator[Claim]:
    async for row in audit.snapshot.stream(select):
        audit.counts[kind] += 1
        paid = 0 if row["paid"] is None else load_amount(row["amount"])
        yield Claim(row["id"], row["player"], row["currency"], {"available": paid, "promotions": -paid})


async def _excess_claims(audit: Audit) -> AsyncIterator[tuple[str, str, int]]:
    player, currency, excess = "", "", 0
    async for row in audit.snapshot.stream(
        "SELECT player, currency, amount, 1 AS sign FROM commission_claims "
        "UNION ALL SELECT player, currency, claimed, -1 FROM commissions ORDER BY player, currency"
    ):
        if (row["player"], row["currency"]) != (player, currency):
            yield player, currency, excess
            player, currency, excess = row["player"], row["currency"], 0
        excess += row["sign"] * load_amount(row["amount"])
    yield player, currency, excess
