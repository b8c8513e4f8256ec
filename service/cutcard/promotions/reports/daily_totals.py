"""Totals by day of settlement, player, table and currency, from which every report is summed."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Self

from cutcard.promotions.lookup import Key, rows_by_key
from cutcard.store.base import Transaction
from cutcard_verify.protocol.encoding import format_time


@dataclass(slots=True)
class Figures:
    """Of settled rounds, less the reversed ones. The store holds these members in this order."""

    rounds: int = 0
    reversed: int = 0
    waiting: int = 0
    """Rounds that `usd` lacks, for want of a rate."""
    staked: int = 0
    returned: int = 0
    counted: int = 0
    theoretical_win: int = 0
    usd: int = 0
    """An unrounded amount."""

    @classmethod
    def load(cls, stored: str) -> Self:
        return cls(*map(int, stored.split()))

    def dump(self) -> str:
        return " ".join(str(getattr(self, name)) for name in self.__slots__)

    def add(self, other: "Figures") -> None:
        for name in self.__slots__:
            setattr(self, name, getattr(self, name) + getattr(other, name))


def day_of(time: int) -> str:
    return format_time(time).partition("T")[0]


async def add_figures(transaction: Transaction, changes: Mapping[Key, Figures]) -> None:
    """The keys are a day, a player, a table and a currency. This alters `changes`, into the new totals."""
    columns = ("day", "player", "table_id", "currency")
    for key, row in (await rows_by_key(transaction, "daily_totals", columns, changes)).items():
        changes[key].add(Figures.load(row["figures"]))
    await transaction.write_many(
        "INSERT INTO daily_totals (day, player, table_id, currency, figures) VALUES (?, ?, ?, ?, ?) "
        "ON CONFLICT (day, player, table_id, currency) DO UPDATE SET figures = excluded.figures",
        [(*key, figures.dump()) for key, figures in changes.items()],
    )
