"""Turnover reports: the daily totals, summed in Python as they stream past in the order of their groups."""

import csv
import io
import re
from collections.abc import AsyncIterator, Mapping
from dataclasses import dataclass
from typing import Annotated, Required

import orjson
from pydantic import Field

from cutcard.base.fields import AmountText, Currency, SignedAmountText, TypedDict, about
from cutcard.promotions.progress import progress_view
from cutcard.promotions.reports.daily_totals import Figures
from cutcard.promotions.unrounded import UsdText, format_unrounded
from cutcard.store.base import Snapshot, Store
from cutcard_verify.protocol.encoding import Json, format_amount

_GROUP_COLUMNS = {"day": "day", "player": "player", "table": "table_id", "currency": "currency"}
GROUPS = tuple(_GROUP_COLUMNS)
_COIN_COLUMNS = ("staked", "returned", "house_win", "counted", "theoretical_win")
_FREE_TEXT_COLUMNS = ("name", "reference", "table")
_CHUNK_BYTES = 64 * 1024
# A formula can also begin after a semicolon, since some spreadsheets start a new cell there.
_BEFORE_FORMULA = re.compile(r'(^|;)(?=[\s"]*[-=+@\uff0d\uff1d\uff0b\uff20])')


class TurnoverRow(TypedDict, total=False):
    """Has the members that `by` names. The amounts in coins come with `currency`."""

    day: Annotated[str, Field(json_schema_extra={"format": "date"})] | None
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


@dataclass(frozen=True)
class Report:
    by: tuple[str, ...]
    """Some of `GROUPS`, in the order to sort by."""
    only: Mapping[str, str]
    """Filters, such as {"currency": "BTC"}."""
    first_day: str
    end_day: str

    @property
    def columns(self) -> list[str]:
        """Coins of different currencies have no sum, so they are shown only in a report by currency."""
        names = ("name", "reference") if "player" in self.by else ()
        coins = _COIN_COLUMNS if "currency" in self.by else ()
        return [*self.by, *names, "rounds", "reversed_rounds", *coins, "counted_usd", "waiting_rounds"]

    async def as_json(self, store: Store) -> AsyncIterator[bytes]:
        async with store.snapshot() as snapshot:
            chunk = bytearray(b'{"counting":%b,"rows":[' % orjson.dumps(await progress_view(snapshot)))
            separator = b""
            async for row in self._rows(snapshot):
                chunk += separator + orjson.dumps(row)
                separator = b",\n"
                if len(chunk) > _CHUNK_BYTES:
                    yield bytes(chunk)
                    chunk.clear()
        yield bytes(chunk) + b"]}\n"

    async def as_csv(self, store: Store) -> AsyncIterator[str]:
        chunk = io.StringIO()
        writer = csv.writer(chunk)
        writer.writerow(self.columns)
        async with store.snapshot() as snapshot:
            async for row in self._rows(snapshot):
                writer.writerow(_cell(column, value) for column, value in row.items())
                if chunk.tell() > _CHUNK_BYTES:
                    yield chunk.getvalue()
                    chunk.seek(0)
                    chunk.truncate()
        yield chunk.getvalue()

    async def _rows(self, snapshot: Snapshot) -> AsyncIterator[Json]:
        columns = self.columns
        async for labels, figures in self._groups(snapshot):
            row = {**labels, **_figures_view(figures)}
            yield {column: row[column] for column in columns}

    async def _groups(self, snapshot: Snapshot) -> AsyncIterator[tuple[Json, Figures]]:
        sources = {group: _GROUP_COLUMNS[group] for group in self.by}
        if "player" in self.by:
            sources |= {"name": "name", "reference": "reference"}
        current: Json | None = None
        total = Figures()
        async for row in snapshot.stream(self._select(), self.first_day, self.end_day, *self.only.values()):
            labels = {label: row[source] for label, source in sources.items()}
            if current is not None and labels != current:
                yield current, total
                total = Figures()
            current = labels
            total.add(Figures.load(row["figures"]))
        if current is not None:
            yield current, total

    def _select(self) -> str:
        filters = "".join(f" AND {_GROUP_COLUMNS[group]} = ?" for group in self.only)
        return (
            "SELECT daily_totals.*, name, reference FROM daily_totals JOIN players ON players.id = player "
            f"WHERE day >= ? AND day < ?{filters} "
            f"ORDER BY {', '.join(_GROUP_COLUMNS[group] for group in self.by)}"
        )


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


def _cell(column: str, value: object) -> object:
    is_free_text = column in _FREE_TEXT_COLUMNS and isinstance(value, str)
    return _BEFORE_FORMULA.sub(r"\1'", str(value)) if is_free_text else value
