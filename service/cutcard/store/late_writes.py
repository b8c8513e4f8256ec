"""Writes whose last argument is slow to compute, saved up so that all cores can compute them at once."""

import os
import sqlite3
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

from cutcard.store.base import Argument

_CORES = os.cpu_count() or 1
_other_cores = ThreadPoolExecutor(_CORES, "late-writes")


class LateWrite(NamedTuple):
    sql: str
    arguments: tuple[Argument, ...]
    last: Callable[[], Argument]


def write_late(connection: sqlite3.Connection, writes: list[LateWrite]) -> None:
    """Empties `writes`. Each core takes a whole share: waking a thread for each write costs too much."""
    if not writes:
        return
    own, *others = [writes[core::_CORES] for core in range(min(_CORES, len(writes)))]
    computing = _other_cores.map(_complete, others)
    for share in (_complete(own), *computing):
        for sql, arguments in share:
            connection.execute(sql, arguments)
    writes.clear()


def _complete(writes: Sequence[LateWrite]) -> list[tuple[str, tuple[Argument, ...]]]:
    return [(write.sql, (*write.arguments, write.last())) for write in writes]
