"""The periods of limits: calendar days, weeks from Monday, and months, all in UTC.

They give a player one plain time at which a limit resets, and a figure that they can check in their history.
"""

from datetime import date, timedelta

from cutcard.base.clock import DAY_MS

PERIODS = ("day", "week", "month")
_DAY_ZERO = date(1970, 1, 1)


def period_days(period: str, now: int) -> range:
    """The period that holds `now`, in days since 1970."""
    day = now // DAY_MS
    today = _DAY_ZERO + timedelta(days=day)
    if period == "day":
        return range(day, day + 1)
    if period == "week":
        return range(day - today.weekday(), day - today.weekday() + 7)
    next_month = (today.replace(day=28) + timedelta(days=4)).replace(day=1)
    return range(day - today.day + 1, (next_month - _DAY_ZERO).days)


def earliest_day(now: int) -> int:
    """The first day that any current period includes."""
    return min(period_days(period, now).start for period in PERIODS)
