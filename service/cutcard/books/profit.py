"""The profit report."""

import asyncio
from collections.abc import AsyncIterator
from dataclasses import dataclass
from typing import Annotated, Required

from cutcard.base.fields import Currency, SignedAmountText, TypedDict, about
from cutcard.books.counting import STALE_DAYS, uncounted_entries
from cutcard.books.figures import PROFIT_PARTS, Figures, added, load_figures, with_profit
from cutcard.books.tally import Tally
from cutcard.promotions.lookup import Key
from cutcard.promotions.reports.reports import DayText, Question
from cutcard.promotions.unrounded import format_unrounded
from cutcard.store.base import Snapshot, Store
from cutcard_verify.protocol.encoding import Json, format_amount

GROUPS = ("day", "table", "currency")
_COINS = (*PROFIT_PARTS, "profit")
_DOLLARS = tuple(f"{name}_usd" for name in _COINS)
_ROWS_IN_A_TURN = 100

Dollars = Annotated[SignedAmountText | None, about("Exact. Null while a rate is missing, or being applied.")]


class ProfitRow(TypedDict, total=False):
    """Has the members that `by` names. The amounts in coins come with `currency`."""

    day: DayText
    table: Annotated[str | None, about("Null for money that moved at no table, such as a prize.")]
    currency: Currency
    game_win: SignedAmountText
    prizes: SignedAmountText
    commission: Annotated[SignedAmountText, about("What referrers have claimed.")]
    adjustments: Annotated[SignedAmountText, about("Credits less debits.")]
    shortfalls: Annotated[SignedAmountText, about("Players' new debts, less those repaid.")]
    fees: SignedAmountText
    profit: Annotated[SignedAmountText, about("`game_win` and `fees`, less the other four.")]
    game_win_usd: Required[Dollars]
    prizes_usd: Required[Dollars]
    commission_usd: Required[Dollars]
    adjustments_usd: Required[Dollars]
    shortfalls_usd: Required[Dollars]
    fees_usd: Required[Dollars]
    profit_usd: Required[Dollars]


class ProfitReport(TypedDict):
    revaluing: Annotated[bool, about("True while a first rate or a correction is being applied.")]
    rows: list[ProfitRow]


@dataclass(frozen=True)
class Profit:
    by: tuple[str, ...]
    groups: dict[Key, Figures]
    is_revaluing: bool

    @property
    def columns(self) -> list[str]:
        return [*self.by, *(_COINS if "currency" in self.by else ()), *_DOLLARS]

    async def rows(self) -> AsyncIterator[Json]:
        for number, labels in enumerate(sorted(self.groups)):
            if number % _ROWS_IN_A_TURN == 0:
                await asyncio.sleep(0)  # Lets bets run.
            yield self._row(labels)

    def _row(self, labels: Key) -> Json:
        unvalued, *amounts = self.groups[labels]
        coins, dollars = amounts[: len(PROFIT_PARTS)], amounts[len(PROFIT_PARTS) :]
        row: Json = {group: label or None for group, label in zip(self.by, labels, strict=True)}
        if "currency" in self.by:
            row.update(zip(_COINS, map(format_amount, with_profit(coins)), strict=True))
        if unvalued:
            # A partial sum could be mistaken for the whole.
            return row | dict.fromkeys(_DOLLARS)
        return row | dict(zip(_DOLLARS, map(format_unrounded, with_profit(dollars)), strict=True))


async def read_profit(store: Store, asked: Question) -> Profit:
    groups: dict[Key, Figures] = {}
    places = [GROUPS.index(group) for group in asked.by]
    async with store.snapshot() as snapshot:
        stale = {(row["day"], row["currency"]) for row in await snapshot.rows(STALE_DAYS)}
        async for key, figures in _days(snapshot, asked):
            day, _, currency = key
            if (day, currency) in stale:
                figures[0] += 1
            labels = tuple([key[place] for place in places])
            groups[labels] = added(groups.get(labels), figures)
    return Profit(asked.by, groups, bool(stale))


async def _days(snapshot: Snapshot, asked: Question) -> AsyncIterator[tuple[Key, Figures]]:
    """By day, table and currency: the stored totals, and those of the entries that are not in them yet."""
    tally = Tally(snapshot)
    async for entry in uncounted_entries(snapshot):
        await tally.add(entry)
    for key, figures in tally.profits.items():
        if asked.admits(dict(zip(GROUPS, key, strict=True))):
            yield key, figures
    select = f"SELECT day, table_id, currency, figures FROM profit_days WHERE {asked.condition}"
    async for day, table, currency, stored in snapshot.stream(select, *asked.arguments):
        yield (day, table, currency), load_figures(stored)
