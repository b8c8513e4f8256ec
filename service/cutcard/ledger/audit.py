"""Every entry balances, and every balance is the sum of its entries."""

from collections.abc import AsyncIterator, Iterator

from cutcard.audit.matching import Audit
from cutcard.ledger.balances import BALANCE_COLUMNS, Balance
from cutcard.ledger.entries import load_legs
from cutcard.store.base import Row


async def check(audit: Audit) -> AsyncIterator[str]:
    player, number, sums = None, 0, dict[str, Balance]()
    async for entry in audit.snapshot.stream("SELECT * FROM ledger ORDER BY player, number"):
        audit.counts["ledger entries"] += 1
        if entry["player"] != player:
            async for finding in _compare(audit, player, sums):
                yield finding
            player, number, sums = entry["player"], 0, {}
        if entry["number"] != number + 1:
            yield f"The ledger of {player} goes from entry {number} to entry {entry['number']}."
        number = entry["number"]
        for finding in _add(entry, sums):
            yield finding
    async for finding in _compare(audit, player, sums):
        yield finding
    async for row in audit.snapshot.stream(
        "SELECT player, currency FROM balances "
        "WHERE NOT EXISTS (SELECT 1 FROM ledger WHERE ledger.player = balances.player)"
    ):
        yield f"{row['player']} has a balance of {row['currency']}, and no ledger entry."


def _add(entry: Row, sums: dict[str, Balance]) -> Iterator[str]:
    name = f"Ledger entry {entry['seq']} of {entry['player']}"
    legs = load_legs(entry["legs"])
    if sum(legs.values()):
        yield f"{name} does not sum to zero."
    after = sums.get(entry["currency"], Balance()).after(legs)
    if after.is_below_zero:
        yield f"{name} takes the balance below zero."
    # Going on from the stated balance names one bad entry once, rather than every entry after it.
    stated = sums[entry["currency"]] = Balance.from_row(entry)
    if stated != after:
        yield f"{name} states the balance {stated.view()}, and the entries give {after.view()}."


async def _compare(audit: Audit, player: str | None, sums: dict[str, Balance]) -> AsyncIterator[str]:
    rows = await audit.snapshot.rows(
        f"SELECT currency, {BALANCE_COLUMNS} FROM balances WHERE player = ?", player
    )
    kept = {row["currency"]: Balance.from_row(row) for row in rows}
    for currency in sorted({*kept, *sums}):
        audit.counts["balances"] += 1
        balance, summed = kept.get(currency, Balance()), sums.get(currency, Balance())
        if balance != summed:
            yield f"{player} has {currency} {balance.view()}, and the ledger gives {summed.view()}."
