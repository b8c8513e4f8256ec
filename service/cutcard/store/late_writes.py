"""Writes whose last argument is slow to compute, which other cores do while the event loop goes on."""

import os
import sqlite3
from collections import deque
from collections.abc import Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, field

from cutcard.store.base import Argument

_OTHER_CORES = max((os.cpu_count() or 1) - 1, 1)
_threads = ThreadPoolExecutor(_OTHER_CORES, "late-writes")


@dataclass(slots=True, repr=False)
class LateWrite:
    sql: str
    arguments: tuple[Argument, ...]
    compute_last: Callable[[], Argument]
    last: Argument = field(init=False)
    """Unset until it is computed, so that writing too soon raises."""


class LateWrites:
    """Those of one batch. Threads share a queue of them, since a future for each would cost more CPU."""

    def __init__(self) -> None:
        self._unwritten: list[LateWrite] = []
        self._untaken: deque[LateWrite] = deque()
        self._workers: list[Future[None]] = []

    def begin(self, writes: Sequence[LateWrite]) -> None:
        self._unwritten += writes
        self._untaken += writes
        if len(self.under_way()) < _OTHER_CORES:
            with suppress(RuntimeError):  # No thread could start. The step stands, and `finish` computes.
                self._workers.append(_threads.submit(self._compute))

    def under_way(self) -> list[Future[None]]:
        return [worker for worker in self._workers if not worker.done()]

    def finish(self, connection: sqlite3.Connection) -> None:
        """This thread computes those that no other has taken. If it raises, the batch must be undone."""
        self._compute()
        for worker in self._workers:
            if not worker.cancel():
                worker.result()
        for write in self._unwritten:
            connection.execute(write.sql, (*write.arguments, write.last))
        self._unwritten.clear()
        self._workers.clear()

    def _compute(self) -> None:
        while write := self._take():
            try:
                write.last = write.compute_last()
            except BaseException as error:
                # A panic in a Rust library is no Exception, and would leave the batch open for ever.
                raise RuntimeError(f"a late write failed: {error}") from error

    def _take(self) -> LateWrite | None:
        with suppress(IndexError):  # Asking first would race with the other threads.
            return self._untaken.popleft()
        return None
