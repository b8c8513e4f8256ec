"""Turnover reports: the daily totals, summed in Python as they stream past in the order of their groups."""

from collections.abc import AsyncIterator, Mapping
from dataclasses import dataclass
from typing import Annotated, Required

from pydantic import Field

from cutcard.base.fields import AmountText, Currency, SignedAmountText, TypedDict, about
from cutcard.base.spreadsheets import csv_chunks
from cutcard.promotions.progress import progress_view
from cutcard.promotions.reports.daily_totals import Figures
from cutcard.promotions.reports.output import json_chunks
from cutcard.promotions.unrounded import UsdText, format_unrounded
from cutcard.store.base import Snapshot, Store
from cutcard_verify.protocol.encoding import Json, format_amount

_GROUP_COLUMNS = {"day": "day", "player": "player", "table": "table_id", "currency": "currency"}
GROUPS = tuple(_GROUP_COLUMNS)
_COIN_COLUMNS = ("staked", "returned", "house_win", "counted", "theoretical_win")

DayText = Annotated[str, Field(json_schema_extra={"format": "date"})]


class TurnoverRow(TypedDict, total=False):
    """Has the members that `by` names. The amounts in coins come with `currency`."""

    day: DayText | None
    player: str | None
    name: str | None
    reference: str | None
    table: str | None
    currency: Currency | None
    rounds: Required[Annotated[int, about("Settled, and not reversed.")]]
    reversed_rounds: Required[int]
    staked: AmountText | None
    returned: AmountText | None
    house_win: SignedAmountText | None
    counted: AmountText | None
    theoretical_win: SignedAmountText | None
    counted_usd: Required[Annotated[UsdText | None, about("Null while any of the rounds waits for a rate.")]]
    waiting_rounds: Required[int]
    players: Annotated[int, about("Those with a settled round. It comes with `day`, unless by `player`.")]


@dataclass(frozen=True)
class Question:
    by: tuple[str, ...]
    """The groups, in the order to sort by."""
    only: Mapping[str, str]
    """Filters, such as {"currency": "BTC"}."""
    first_day: str
    end_day: str

    @property
    def condition(self) -> str:
        return "day >= ? AND day < ?" + "".join(f" AND {_GROUP_COLUMNS[group]} = ?" for group in self.only)

    @property
    def arguments(self) -> list[str]:
        return [self.first_day, self.end_day, *self.only.values()]

    def admits(self, labels: Mapping[str, str]) -> bool:
        """`condition`, for a total that is not stored."""
        return self.first_day <= labels["day"] < self.end_day and self.only.items() <= labels.items()


@dataclass(frozen=True)
class Report:
    asked: Question

    @property
    def columns(self) -> list[str]:
        """Coins of different currencies have no sum, so they are shown only in a report by currency."""
        by = self.asked.by
        names = ("name", "reference") if "player" in by else ()
        coins = _COIN_COLUMNS if "currency" in by else ()
        players = ("players",) if "day" in by and "player" not in by else ()
        return [*by, *names, "rounds", "reversed_rounds", *coins, "counted_usd", "waiting_rounds", *players]

    async def as_json(self, store: Store) -> AsyncIterator[bytes]:
        async with store.snapshot() as snapshot:
            async for chunk in json_chunks({"counting": await progress_view(snapshot)}, self._rows(snapshot)):
                yield chunk

    async def as_csv(self, store: Store) -> AsyncIterator[str]:
        # A program that reads a released file's columns by their place would break on one more.
        columns = [column for column in self.columns if column != "players"]
        async with store.snapshot() as snapshot:
            rows = (_names_as_text(row) async for row in self._rows(snapshot))
            async for chunk in csv_chunks(columns, rows):
                yield chunk

    async def _rows(self, snapshot: Snapshot) -> AsyncIterator[Json]:
        columns = self.columns
        async for labels, figures in self._groups(snapshot):
            row = {**labels, **_figures_view(figures)}
            yield {column: row[column] for column in columns}

    async def _groups(self, snapshot: Snapshot) -> AsyncIterator[tuple[Json, Figures]]:
        sources = {group: _GROUP_COLUMNS[group] for group in self.asked.by}
        sources |= {column: column for column in ("name", "reference", "players") if column in self.columns}
        current: Json | None = None
        total = Figures()
        async for row in snapshot.stream(self._select(), *self.asked.arguments):
            labels = {label: row[source] for label, source in sources.items()}
            if current is not None and labels != current:
                yield current, total
                total = Figures()
            current = labels
            total.add(Figures.load(row["figures"]))
        if current is not None:
            yield current, total

    def _select(self) -> str:
        """Where `players` is a column, each group is one row of the house's totals, or is one player's."""
        named = {*self.asked.by, *self.asked.only}
        if "player" in named:
            source = (
                "SELECT daily_totals.*, name, reference, 1 AS players "
                "FROM daily_totals JOIN players ON players.id = player WHERE"
            )
        else:
            table, currency = ("<>" if group in named else "=" for group in ("table", "currency"))
            source = f"SELECT * FROM house_totals WHERE table_id {table} '' AND currency {currency} '' AND"
        order = ", ".join(_GROUP_COLUMNS[group] for group in self.asked.by)
        return f"{source} {self.asked.condition} ORDER BY {order}"


def _figures_view(figures: Figures) -> TurnoverRow:
    return {
        "rounds": figures.rounds,
        "reversed_rounds": figures.reversed,
        "staked": format_amount(figures.staked),
        "returned": format_amount(figures.returned),
        "house_win": format_amount(figures.staked - figures.returned),
        "counted": format_amount(figures.counted),
        "theoretical_win": format_amount(figures.theoretical_win),
        # While rounds wait, a partial sum could be mistaken for the whole.
        "counted_usd": None if figures.waiting else format_unrounded(figures.usd),
        "waiting_rounds": figures.waiting,
    }


def _names_as_text(row: Json) -> Json:
    """`csv_chunks` would take a name such as -2 for a number."""
    names = [column for column in ("name", "reference") if (row.get(column) or "").startswith("-")]
    return row | {column: f"'{row[column]}" for column in names}
