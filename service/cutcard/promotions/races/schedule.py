"""When each race of a series runs. All follow from the first, so a short month shifts no later one."""

from calendar import monthrange
from dataclasses import dataclass
from datetime import UTC, datetime
from enum import StrEnum

from cutcard.base.clock import DAY_MS, SECOND_MS


class Repeat(StrEnum):
    DAILY = "daily"
    WEEKLY = "weekly"
    MONTHLY = "monthly"

    def after(self, time: int, repeats: int) -> int:
        """That many days, weeks or months later, in UTC. A month that is too short gives its last day."""
        if self is not Repeat.MONTHLY:
            return time + repeats * DAY_MS * (7 if self is Repeat.WEEKLY else 1)
        day = datetime.fromtimestamp(time // SECOND_MS, UTC).date()
        year, months = divmod(day.year * 12 + day.month - 1 + repeats, 12)
        later = day.replace(year, months + 1, min(day.day, monthrange(year, months + 1)[1]))
        return time + (later - day).days * DAY_MS


@dataclass(frozen=True, slots=True)
class Schedule:
    repeat: Repeat
    first_start: int | None
    """None where each race starts as the last ends."""
    first_end: int

    def end(self, number: int) -> int:
        """The first race is number 1."""
        return self.repeat.after(self.first_end, number - 1)

    def start(self, number: int) -> int:
        """Of a race after the first."""
        if self.first_start is None:
            return self.end(number - 1)
        start, end = self.repeat.after(self.first_start, number - 1), self.end(number)
        if start >= end:  # A short month has put both on its last day.
            start = end - (self.first_end - self.first_start)
        return max(start, self.end(number - 1))
