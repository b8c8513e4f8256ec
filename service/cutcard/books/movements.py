"""What the house owed at any moment, and what changed that between two moments.

What is owed comes from the players' side of each entry, and the movements from the house's side.
"""

from collections.abc import Sequence
from typing import Annotated, cast

from cutcard.base.fields import AmountText, Currency, SignedAmountText, TimeText, TypedDict, about
from cutcard.base.money import CURRENCIES
from cutcard.books.counting import counted_entries, uncounted_entries
from cutcard.books.figures import CHANGES, MOVEMENTS, OWED, added, changes_of, load_figures
from cutcard.cashier.liabilities.report import Liabilities, liability_view
from cutcard.ledger.entries import load_legs
from cutcard.store.base import Row, Snapshot, Store
from cutcard_verify.protocol.encoding import format_amount, format_time


class MovementsRow(TypedDict):
    """A movement is above zero where it raised what the house owes. They take `opening` to `closing`."""

    currency: Currency
    opening: AmountText
    deposits: SignedAmountText
    deposit_reversals: SignedAmountText
    withdrawals: Annotated[SignedAmountText, about("Those sent, without their fees.")]
    fees: SignedAmountText
    games: Annotated[SignedAmountText, about("The players' net win.")]
    charity: Annotated[SignedAmountText, about("Expired Antes.")]
    prizes: SignedAmountText
    commission: SignedAmountText
    adjustments: SignedAmountText
    shortfalls: Annotated[SignedAmountText, about("Players' new debts, less those repaid.")]
    grants: Annotated[SignedAmountText, about("A demo's play money.")]
    closing: AmountText


Movements = TypedDict(
    "Movements", {"from": TimeText | None, "to": TimeText | None, "rows": list[MovementsRow]}
)


async def liabilities_at(store: Store, time: int) -> Liabilities:
    async with store.snapshot() as snapshot:
        sums = await _sums_before(snapshot, time)
    owed = {
        currency: liability_view(
            {**parts, "withdrawals": parts["held_for_withdrawals"], "total": _owed(parts)}
        )
        for currency, parts in sums.items()
    }
    return {"time": format_time(time), "liabilities": owed, "cover": {}}


async def read_movements(store: Store, start: int, end: int, currencies: Sequence[str]) -> list[MovementsRow]:
    async with store.snapshot() as snapshot:
        before, after = await _sums_before(snapshot, start), await _sums_before(snapshot, end)
    return [_row(currency, before[currency], after[currency]) for currency in currencies]


def _row(currency: str, before: dict[str, int], after: dict[str, int]) -> MovementsRow:
    moved = {name: after[name] - before[name] for name in MOVEMENTS}
    amounts = {"opening": _owed(before), **moved, "closing": _owed(after)}
    spelt = {name: format_amount(amount) for name, amount in amounts.items()}
    return cast(MovementsRow, {"currency": currency, **spelt})


def _owed(sums: dict[str, int]) -> int:
    return sum(sums[account] for account in OWED)


async def _sums_before(snapshot: Snapshot, time: int) -> dict[str, dict[str, int]]:
    """Of every entry before `time`, by currency. Only the day that `time` divides is read entry by entry."""
    sums = dict.fromkeys(CURRENCIES, [0] * len(CHANGES))

    def add_entry(entry: Row) -> None:
        if entry["time"] < time:
            changes = changes_of(entry["cause"], load_legs(entry["legs"]))
            sums[entry["currency"]] = added(sums[entry["currency"]], changes)

    async for entry in uncounted_entries(snapshot):
        add_entry(entry)
    whole_days = "SELECT currency, figures FROM ledger_days WHERE latest < ?"
    async for currency, figures in snapshot.stream(whole_days, time):
        sums[currency] = added(sums[currency], load_figures(figures))
    if divided := await snapshot.rows(
        "SELECT * FROM ledger_days WHERE earliest < ? AND latest >= ?", time, time
    ):
        async for entry in counted_entries(snapshot, divided):
            add_entry(entry)
    return {currency: dict(zip(CHANGES, figures, strict=True)) for currency, figures in sums.items()}
