"""Adds ledger entries up in memory, by the day on which each was posted."""

from dataclasses import dataclass
from typing import Self

from cutcard.base.clock import DAY_MS
from cutcard.base.money import CURRENCIES
from cutcard.books.figures import Figures, added, changes_of, load_figures, profit_figures, profit_parts
from cutcard.ledger.entries import load_legs
from cutcard.promotions.lookup import Key
from cutcard.promotions.rates.rates import rate_timeline
from cutcard.promotions.reports.daily_totals import day_of
from cutcard.store.base import Reader, Row

SELECT_ENTRIES = """
    SELECT seq, time, currency, cause, legs, CASE
        WHEN cause IN ('settlement', 'expiry', 'reversal') THEN (
            SELECT table_id FROM rounds JOIN seats ON seats.seq = rounds.seat WHERE rounds.id = subject
        )
        WHEN cause = 'restored-round' THEN (SELECT table_id FROM lost_results WHERE id = subject)
    END AS table_id FROM ledger
"""


@dataclass(slots=True)
class LedgerDay:
    first_seq: int
    last_seq: int
    earliest: int
    latest: int
    changes: Figures

    @classmethod
    def from_row(cls, row: Row) -> Self:
        changes = load_figures(row["figures"])
        return cls(row["first_seq"], row["last_seq"], row["earliest"], row["latest"], changes)

    def add(self, other: "LedgerDay") -> None:
        self.first_seq = min(self.first_seq, other.first_seq)
        self.last_seq = max(self.last_seq, other.last_seq)
        self.earliest = min(self.earliest, other.earliest)
        self.latest = max(self.latest, other.latest)
        self.changes = added(self.changes, other.changes)


class Tally:
    def __init__(self, reader: Reader) -> None:
        self._rates = {currency: rate_timeline(reader, currency) for currency in CURRENCIES}
        self.days: dict[Key, LedgerDay] = {}
        """By currency and day."""
        self.profits: dict[Key, Figures] = {}
        """By day, table and currency."""

    async def add(self, entry: Row) -> None:
        """Takes a row of `SELECT_ENTRIES`."""
        seq, time, currency, cause, legs, table = entry
        # From midnight, whose spelling is cached.
        day = day_of(time - time % DAY_MS)
        changes = changes_of(cause, load_legs(legs))
        alone = LedgerDay(seq, seq, time, time, changes)
        if (total := self.days.setdefault((currency, day), alone)) is not alone:
            total.add(alone)
        if any(parts := profit_parts(changes)):
            key = (day, table or "", currency)
            figures = profit_figures(parts, await self._rates[currency].at(time))
            self.profits[key] = added(self.profits.get(key), figures)
