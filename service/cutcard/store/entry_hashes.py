"""A stored ledger entry as the protocol spells it. Its hash is stored and signed, so this never changes."""

from collections.abc import Mapping
from typing import Any

from cutcard.base.money import load_amounts
from cutcard.store.base import Row, Transaction
from cutcard_verify.money.entries import NOTHING, Balances, Figures, make_entry
from cutcard_verify.protocol.encoding import Json, digest, format_amount

_PAGE = "SELECT * FROM ledger WHERE (player, number) > (?, ?) ORDER BY player, number LIMIT ?"
_ENTRIES_AT_ONCE = 2000


def change_of(legs: Mapping[Any, int]) -> Figures:
    """The part of an entry that concerns its player."""
    return Figures(
        available=legs.get("available", 0),
        held=legs.get("held", 0),
        withdraw_only=legs.get("withdraw_only", 0),
        in_play=legs.get("in_play", 0),
        debt=-legs.get("shortfall", 0),
    )


def entry_from_row(row: Row, previous: str | None) -> Json:
    return make_entry(
        player=row["player"],
        number=row["number"],
        time=row["time"],
        currency=row["currency"],
        cause=row["cause"],
        subject=row["subject"],
        reason=row["reason"],
        reference=row["reference"],
        change=change_of(load_amounts(row["legs"])),
        previous=previous,
    )


async def hash_stored_entries(transaction: Transaction) -> None:
    """For the migration: chains the entries that exist, a page at a time, and sums their stakes and debts."""
    player, number = "", 0
    head: str | None = None
    sums: Balances = {}
    while rows := await transaction.rows(_PAGE, player, number, _ENTRIES_AT_ONCE):
        hashes = []
        for row in rows:
            if row["player"] != player:
                _save_sums(transaction, player, sums)
                player, head, sums = row["player"], None, {}
            number, head = row["number"], digest(entry_from_row(row, head))
            hashes.append((bytes.fromhex(head), row["seq"]))
            change = change_of(load_amounts(row["legs"]))
            sums[row["currency"]] = sums.get(row["currency"], NOTHING).plus(change)
        await transaction.write_many("UPDATE ledger SET hash = ? WHERE seq = ?", hashes)
    _save_sums(transaction, player, sums)


def _save_sums(transaction: Transaction, player: str, sums: Balances) -> None:
    update = "UPDATE balances SET in_play = ?, debt = ? WHERE player = ? AND currency = ?"
    for currency, figures in sums.items():
        if figures.in_play or figures.debt:
            in_play, debt = format_amount(figures.in_play), format_amount(figures.debt)
            transaction.write(update, in_play, debt, player, currency)
