"""What a player has brought, played and taken away, for whoever weighs their withdrawal."""

from collections import Counter, defaultdict
from typing import Annotated

from cutcard.base.fields import AmountText, TypedDict, about
from cutcard.base.money import load_amount
from cutcard.ledger.debts import read_debts
from cutcard.promotions.reports.daily_totals import Figures
from cutcard.store.base import Snapshot
from cutcard_verify.protocol.encoding import format_amount


class PlayerTotals(TypedDict):
    deposited: Annotated[AmountText, about("Less the deposits that were reversed.")]
    withdrawn: Annotated[AmountText, about("Those that were sent, with their fees.")]
    staked: Annotated[AmountText, about("As in the turnover report, and so a moment behind.")]
    returned: AmountText
    debt: AmountText


class PlayerSummary(TypedDict):
    currencies: Annotated[dict[str, PlayerTotals], about("Those in which the player has any of these.")]


async def player_summary(snapshot: Snapshot, player: str) -> PlayerSummary:
    sums = defaultdict[str, Counter[str]](Counter)
    for name, table, state in (("deposited", "deposits", "credited"), ("withdrawn", "withdrawals", "sent")):
        async for row in snapshot.stream(
            f"SELECT currency, amount, state FROM {table} WHERE player = ?", player
        ):
            if row["state"] == state:
                sums[row["currency"]][name] += load_amount(row["amount"])
    async for row in snapshot.stream("SELECT currency, figures FROM daily_totals WHERE player = ?", player):
        figures = Figures.load(row["figures"])
        sums[row["currency"]].update(staked=figures.staked, returned=figures.returned)
    for (_, currency), debt in (await read_debts(snapshot, [player])).items():
        sums[currency]["debt"] = max(0, debt.total)
    return {"currencies": {currency: _view(sums[currency]) for currency in sorted(sums)}}


def _view(sums: Counter[str]) -> PlayerTotals:
    return {
        "deposited": format_amount(sums["deposited"]),
        "withdrawn": format_amount(sums["withdrawn"]),
        "staked": format_amount(sums["staked"]),
        "returned": format_amount(sums["returned"]),
        "debt": format_amount(sums["debt"]),
    }
