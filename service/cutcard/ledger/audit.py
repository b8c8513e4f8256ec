"""Every entry balances and has its right hash, and every balance is the sum of its entries."""

from collections.abc import AsyncIterator, Iterator

from cutcard.audit.matching import Audit
from cutcard.ledger.balances import Balance
from cutcard.ledger.chain import FIGURE_COLUMNS, figures_from_row
from cutcard.ledger.entries import load_legs
from cutcard.store.base import Row
from cutcard.store.entry_hashes import change_of, entry_from_row
from cutcard_verify.money.entries import NOTHING, Balances
from cutcard_verify.protocol.encoding import digest


async def check(audit: Audit) -> AsyncIterator[str]:
    player, number, sums = None, 0, Balances()
    head: str | None = None
    async for entry in audit.snapshot.stream("SELECT * FROM ledger ORDER BY player, number"):
        audit.counts["ledger entries"] += 1
        if entry["player"] != player:
            async for finding in _compare(audit, player, sums):
                yield finding
            player, number, head, sums = entry["player"], 0, None, {}
        if entry["number"] != number + 1:
            yield f"The ledger of {player} goes from entry {number} to entry {entry['number']}."
        stored_hash = entry["hash"] and entry["hash"].hex()
        if stored_hash != digest(entry_from_row(entry, head)):
            yield f"Ledger entry {entry['seq']} of {player} does not match its hash."
        number, head = entry["number"], stored_hash
        for finding in _add(entry, sums):
            yield finding
    async for finding in _compare(audit, player, sums):
        yield finding
    async for row in audit.snapshot.stream(
        "SELECT player, currency FROM balances "
        "WHERE NOT EXISTS (SELECT 1 FROM ledger WHERE ledger.player = balances.player)"
    ):
        yield f"{row['player']} has a balance of {row['currency']}, and no ledger entry."


def _add(entry: Row, sums: Balances) -> Iterator[str]:
    name = f"Ledger entry {entry['seq']} of {entry['player']}"
    legs = load_legs(entry["legs"])
    if sum(legs.values()):
        yield f"{name} does not sum to zero."
    summed = sums.get(entry["currency"], NOTHING).plus(change_of(legs))
    after, stated = Balance.from_figures(summed), Balance.from_row(entry)
    if after.is_below_zero:
        yield f"{name} takes the balance below zero."
    # Going on from the stated balance names one bad entry once, rather than every entry after it.
    sums[entry["currency"]] = summed._replace(
        available=stated.available, held=stated.held, withdraw_only=stated.withdraw_only
    )
    if stated != after:
        yield f"{name} states the balance {stated.view()}, and the entries give {after.view()}."


async def _compare(audit: Audit, player: str | None, sums: Balances) -> AsyncIterator[str]:
    rows = await audit.snapshot.rows(
        f"SELECT currency, {FIGURE_COLUMNS} FROM balances WHERE player = ?", player
    )
    kept = {row["currency"]: figures_from_row(row) for row in rows}
    for currency in sorted({*kept, *sums}):
        audit.counts["balances"] += 1
        balance, summed = kept.get(currency, NOTHING), sums.get(currency, NOTHING)
        if balance != summed:
            yield f"{player} has {currency} {balance.spelt()}, and the ledger gives {summed.spelt()}."
