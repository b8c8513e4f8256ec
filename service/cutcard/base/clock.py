"""Time is an `int` of Unix milliseconds, and comes from a clock that tests can replace."""

import time
from collections.abc import Callable

Clock = Callable[[], int]

SECOND_MS = 1000
MINUTE_MS = 60 * SECOND_MS
HOUR_MS = 60 * MINUTE_MS
DAY_MS = 24 * HOUR_MS
END_OF_TIME_MS = 2**62


def system_clock() -> int:
    return time.time_ns() // 1_000_000
