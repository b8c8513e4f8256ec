"""Each claim of commission was paid once, and each referrer's claims add up to their `claimed`."""

from collections.abc import AsyncIterator

from cutcard.audit.matching import Audit, Claim
from cutcard.base.money import load_amount
from cutcard_verify.protocol.encoding import format_amount


async def check(audit: Audit) -> AsyncIterator[str]:
    async for finding in audit.match("clm", _claims(audit)):
        yield finding
    async for player, currency, excess in _excess_claims(audit):
        if excess:
            yield f"The {currency} claims of {player} differ from their total by {format_amount(excess)}."


async def _claims(audit: Audit) -> AsyncIterator[Claim]:
    async for row in audit.snapshot.stream("SELECT * FROM commission_claims ORDER BY id"):
        audit.counts["commission claims"] += 1
        amount = load_amount(row["amount"])
        yield Claim(row["id"], row["player"], row["currency"], {"available": amount, "promotions": -amount})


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
