"""Only a demo house grants play money, and a grant only moves it to the player's available balance."""

from collections.abc import AsyncIterator

from cutcard.audit.matching import Audit, Claim
from cutcard.base.money import load_amounts
from cutcard.house.house import DEMO_PREFIX


def check(audit: Audit) -> AsyncIterator[str]:
    return audit.match("ply", _claims(audit))


async def _claims(audit: Audit) -> AsyncIterator[Claim]:
    if not (await audit.snapshot.value("SELECT id FROM house")).startswith(DEMO_PREFIX):
        return
    async for row in audit.snapshot.stream(
        "SELECT player, currency, legs FROM ledger WHERE cause = 'grant' ORDER BY player, currency"
    ):
        amount = load_amounts(row["legs"])["available"]
        yield Claim(row["player"], row["player"], row["currency"], {"available": amount, "demo": -amount})
