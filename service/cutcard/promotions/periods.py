"""A period: a half-open span of settlement times, over which each player's counted USD is totalled.

A race is one, and so is a giveaway's day. Only an open period is counted into. `closing` closes it.
"""

from dataclasses import dataclass
from enum import StrEnum
from typing import Self

from cutcard.base.errors import Code, RefusedError
from cutcard.promotions.progress import COUNTING_LOCK, earliest_start
from cutcard.store.base import Reader, Row, Transaction
from cutcard_verify.protocol.encoding import format_time, hash_text

_PSEUDONYM_DIGITS = 16


class PeriodState(StrEnum):
    OPEN = "open"
    CLOSED = "closed"
    CANCELLED = "cancelled"


@dataclass(frozen=True, slots=True)
class Period:
    id: str
    kind: str
    start: int
    end: int
    state: PeriodState = PeriodState.OPEN
    waiting: int = 0
    """How many of its rounds wait for a rate."""

    @classmethod
    def from_row(cls, row: Row) -> Self:
        state = PeriodState(row["state"])
        return cls(row["id"], row["kind"], row["starts"], row["ends"], state, row["waiting"])

    def phase(self, now: int) -> str:
        """The state as users see it: an open period is `scheduled`, `running` or `counting`."""
        if self.state is not PeriodState.OPEN:
            return self.state.value
        return "scheduled" if now < self.start else "running" if now < self.end else "counting"


async def open_period(transaction: Transaction, period: Period) -> None:
    """Needs `COUNTING_LOCK`. Rounds are never counted back: `earliest_start` gives a start that passes."""
    earliest = await earliest_start(transaction, period.start)
    if period.start < earliest:
        detail = f"start: rounds have been counted since then. The earliest is {format_time(earliest)}."
        raise RefusedError(Code.INVALID_REQUEST, detail, "start")
    if period.end <= period.start:
        detail = f"end: it must be after the start, which is {format_time(period.start)}."
        raise RefusedError(Code.INVALID_REQUEST, detail, "end")
    transaction.write(
        "INSERT INTO periods (id, kind, starts, ends, state) VALUES (?, ?, ?, ?, 'open')",
        *(period.id, period.kind, period.start, period.end),
    )


async def find_period(reader: Reader, period_id: str) -> Period | None:
    row = await reader.row("SELECT * FROM periods WHERE id = ?", period_id)
    return Period.from_row(row) if row else None


async def open_periods(reader: Reader, kind: str | None = None) -> list[Period]:
    """Earliest start first."""
    rows = await reader.rows("SELECT * FROM periods WHERE state = 'open' ORDER BY starts, seq")
    return [Period.from_row(row) for row in rows if kind in (None, row["kind"])]


def finish_period(transaction: Transaction, period_id: str, state: PeriodState, now: int) -> None:
    """Freezes an open period's totals. Call it to cancel one; `closing.close_period` calls it to close."""
    if not transaction.holds(COUNTING_LOCK):
        raise RuntimeError("the transaction does not hold the counting lock")
    transaction.write(
        "UPDATE periods SET state = ?, finished = ? WHERE id = ? AND state = 'open'",
        *(state.value, now, period_id),
    )


def pseudonym(period_id: str, player: str) -> str:
    """Differs from period to period. A player can work out their own, and so can whoever knows their id."""
    return hash_text(f"{period_id}:{player}")[:_PSEUDONYM_DIGITS]
