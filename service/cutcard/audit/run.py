"""Runs every check on one snapshot, so that a store can be audited while it serves."""

from collections import Counter
from collections.abc import Callable

from cutcard.audit.matching import Audit, unexplained
from cutcard.house.keyring import Keyring
from cutcard.store.base import Store
from cutcard.subjects import edge_modules

# What reading a value that someone has overwritten can raise.
_DAMAGE = (ValueError, TypeError, KeyError, AttributeError, IndexError)


async def audit(store: Store, keys: Keyring, report: Callable[[str], None]) -> Counter[str]:
    """Reports each finding, and returns how many things of each kind were checked."""
    async with store.snapshot() as snapshot:
        auditing = Audit(snapshot, keys)
        for subject, module in edge_modules("audit").items():
            try:
                async for finding in module.check(auditing):
                    report(finding)
            except _DAMAGE as error:
                report(f"The check of {subject} stopped at a damaged value: {type(error).__name__}.")
        async for entry in snapshot.stream("SELECT seq, player, subject FROM ledger"):
            prefix, _, rest = entry["subject"].partition("_")
            if not rest or prefix not in auditing.matched_prefixes:
                report(unexplained(entry))
        return auditing.counts
