"""The store as the audit sees it, and the match of each thing that moves money with its ledger entries."""

from collections import Counter
from collections.abc import AsyncIterator, Mapping
from dataclasses import dataclass, field
from typing import Any

from cutcard.base.money import load_amounts
from cutcard.house.keyring import Keyring
from cutcard.store.base import Row, Snapshot
from cutcard_verify.protocol.encoding import format_amount

Legs = Mapping[Any, int]


@dataclass
class Claim:
    """What all the entries about one thing, such as a round, must add up to."""

    subject: str
    player: str
    currency: str
    legs: Legs
    like_available: tuple[str, ...] = ()
    """Accounts that may have stood in for `available`, such as `shortfall`."""


@dataclass
class Audit:
    snapshot: Snapshot
    keys: Keyring
    counts: Counter[str] = field(default_factory=Counter)
    """How many things of each kind were checked."""
    matched_prefixes: set[str] = field(default_factory=set)

    async def match(self, prefix: str, claims: AsyncIterator[Claim]) -> AsyncIterator[str]:
        """Holds claims against all entries whose subject is `prefix_…`.

        The claims come in order of subject, then currency, so both sides stream.
        """
        self.matched_prefixes.add(prefix)
        entries = self.snapshot.stream(
            "SELECT seq, subject, player, currency, legs FROM ledger WHERE subject > ? AND subject < ? "
            "ORDER BY subject, currency",
            f"{prefix}_",
            f"{prefix}`",  # The character after the underscore.
        )
        entry = await anext(entries, None)
        async for claim in claims:
            posted: Counter[str] = Counter()
            while entry and (entry["subject"], entry["currency"]) <= (claim.subject, claim.currency):
                if (entry["subject"], entry["currency"], entry["player"]) == _key(claim):
                    posted.update(load_amounts(entry["legs"]))
                else:
                    yield unexplained(entry)
                entry = await anext(entries, None)
            if difference := _difference(claim, posted):
                yield difference
        while entry:
            yield unexplained(entry)
            entry = await anext(entries, None)


def unexplained(entry: Row) -> str:
    return f"Ledger entry {entry['seq']} of {entry['player']} is not explained by {entry['subject']}."


def _key(claim: Claim) -> tuple[str, str, str]:
    return claim.subject, claim.currency, claim.player


def _difference(claim: Claim, posted: Counter[str]) -> str | None:
    for account in claim.like_available:
        posted["available"] += posted.pop(account, 0)
    wrong = [
        f"{account} by {format_amount(posted[account])} and not {format_amount(claim.legs.get(account, 0))}"
        for account in sorted({*posted, *claim.legs})
        if posted[account] != claim.legs.get(account, 0)
    ]
    if not wrong:
        return None
    return f"For {claim.subject} of {claim.player}, the ledger moves {claim.currency} {', '.join(wrong)}."
