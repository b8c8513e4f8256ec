"""A period is a race or a giveaway's day: a span of time over which each player's counted USD is totalled.

It takes the rounds that settle from its start up to, but not at, its end. Only an open one's totals change.
"""

from dataclasses import dataclass
from enum import StrEnum
from typing import Annotated, Literal, Self

from cutcard.base.errors import Code, RefusedError
from cutcard.base.fields import about
from cutcard.promotions.progress import earliest_start, require_counting_lock
from cutcard.store.base import Reader, Row, Transaction
from cutcard_verify.protocol.encoding import format_time, hash_text

Pseudonym = Annotated[str, about("Stands for one player in one period.", examples=["7c1e0b9a44d2f368"])]
MOST_DAYS_AHEAD = 3650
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

    def phase(self, now: int) -> Literal["scheduled", "running", "counting"]:
        """The state that users see while it is open."""
        return "scheduled" if now < self.start else "running" if now < self.end else "counting"


async def open_period(transaction: Transaction, period: Period) -> None:
    """Needs `COUNTING_LOCK`. Refuses a start before `earliest_start`, since no round is counted twice."""
    earliest = await earliest_start(transaction, period.start)
    if period.start < earliest:
        detail = f"start: rounds have been counted since then. The earliest is {format_time(earliest)}."
        raise RefusedError(Code.INVALID_REQUEST, detail, "start")
    if period.end <= period.start:
        detail = f"end: it must be after the start, which is {format_time(period.start)}."
        raise RefusedError(Code.INVALID_REQUEST, detail, "end")
    insert = "INSERT INTO periods (id, kind, starts, ends, state) VALUES (?, ?, ?, ?, 'open')"
    transaction.write(insert, period.id, period.kind, period.start, period.end)


async def open_periods(reader: Reader, kind: str | None = None) -> list[Period]:
    """Earliest start first."""
    rows = await reader.rows("SELECT * FROM periods WHERE state = 'open' ORDER BY starts, seq")
    return [Period.from_row(row) for row in rows if kind in (None, row["kind"])]


def finish_period(transaction: Transaction, period_id: str, state: PeriodState, now: int) -> None:
    """Makes an open period's totals final. Call this to cancel a period, and `close_period` to close one."""
    require_counting_lock(transaction)
    update = "UPDATE periods SET state = ?, finished = ? WHERE id = ? AND state = 'open'"
    transaction.write(update, state.value, now, period_id)


def pseudonym(period_id: str, player: str) -> str:
    """Differs from period to period. A player can work out their own, and so can whoever knows their id."""
    return hash_text(f"{period_id}:{player}")[:_PSEUDONYM_DIGITS]
