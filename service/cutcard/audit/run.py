"""Runs every check on one snapshot, so that a store can be audited while it serves."""

import pkgutil
from collections import Counter
from collections.abc import Callable
from importlib import import_module

from cutcard.audit import checks
from cutcard.audit.books import Books, unexplained
from cutcard.house.keyring import Keyring
from cutcard.store.base import Store

# What reading a value that someone has overwritten can raise.
_DAMAGE = (ValueError, TypeError, KeyError, AttributeError, IndexError)


async def audit(store: Store, keys: Keyring, report: Callable[[str], None]) -> Counter[str]:
    """Reports each finding, and returns how many things of each kind were checked."""
    async with store.snapshot() as snapshot:
        books = Books(snapshot, keys)
        for module in pkgutil.iter_modules(checks.__path__):
            try:
                async for finding in import_module(f"{checks.__name__}.{module.name}").check(books):
                    report(finding)
            except _DAMAGE as error:
                report(f"The check of {module.name} stopped at a damaged value: {type(error).__name__}.")
        async for entry in snapshot.stream("SELECT seq, player, subject FROM ledger"):
            prefix, _, rest = entry["subject"].partition("_")
            if not rest or prefix not in books.matched_prefixes:
                report(unexplained(entry))
        return books.counts
