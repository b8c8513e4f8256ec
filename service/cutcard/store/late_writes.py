"""Writes whose last argument is slow to compute, which other cores do while the event loop goes on."""

import os
import sqlite3
from collections.abc import Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass

from cutcard.store.base import Argument

_CORES = os.cpu_count() or 1
_other_cores = ThreadPoolExecutor(max(_CORES - 1, 1), "late-writes")
# A small batch ends sooner if each is begun at once. A large one costs less CPU if they are saved up.
_MOST_BEGUN_EARLY = 4 * _CORES


@dataclass(slots=True, repr=False)
class LateWrite:
    sql: str
    arguments: tuple[Argument, ...]
    compute_last: Callable[[], Argument]
    last: Argument = None
    early: Future[None] | None = None


def begin_early(writes: Sequence[LateWrite]) -> None:
    for write in writes[:_MOST_BEGUN_EARLY]:
        write.early = write.early or _other_cores.submit(_compute, [write])


def first_under_way(writes: Sequence[LateWrite]) -> Future[None] | None:
    return next((write.early for write in writes if write.early and not write.early.done()), None)


def write_late(connection: sqlite3.Connection, writes: list[LateWrite]) -> None:
    """Empties `writes`. Those that no core has yet begun are shared out, to this thread too."""
    if not writes:
        return
    waiting = [write for write in writes if write.early is None or write.early.cancel()]
    computing = [write.early for write in writes if write.early and not write.early.cancelled()]
    for core in range(1, min(_CORES, len(waiting))):
        computing.append(_other_cores.submit(_compute, waiting[core::_CORES]))
    _compute(waiting[::_CORES])
    for share in computing:
        share.result()
    for write in writes:
        connection.execute(write.sql, (*write.arguments, write.last))
    writes.clear()


def _compute(writes: Sequence[LateWrite]) -> None:
    for write in writes:
        write.last = write.compute_last()
