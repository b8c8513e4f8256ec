"""Spreads a long history's proofs over the processor's cores.

A worker only ever saves the caller work: it answers with the Summary of an authentic proof, and any other
value, or any batch whose worker has died, goes back to the caller as it came. Order is kept.
"""

import marshal
import multiprocessing
import os
import signal
from collections.abc import Iterator
from contextlib import ExitStack, closing, suppress
from functools import lru_cache
from itertools import chain, cycle, islice
from multiprocessing.connection import Connection
from typing import Any

from cutcard_verify.checks import CheckError, Keyring, UnreadableError
from cutcard_verify.checks.proof import authenticate
from cutcard_verify.history.findings import Place
from cutcard_verify.history.summary import Summary, summarize
from cutcard_verify.protocol.signatures import load_public_key, public_pem

LINES_BEFORE_WORKERS = 500
BATCH_BYTES = 1024 * 1024
MAXIMUM_WORKERS = 4
"""The process that reads the files cannot feed more."""

Line = tuple[Place, Any]
_Batch = list[tuple[Place, bytes]]


def default_count() -> int:
    return min(os.cpu_count() or 1, MAXIMUM_WORKERS)


def prechecked(lines: Iterator[Line], keyring: Keyring, count: int) -> Iterator[Line]:
    """The same lines, many of them with a Summary in place of their proof."""
    yield from islice(lines, LINES_BEFORE_WORKERS if count > 1 else None)
    batches = _batches(lines)
    if first := next(batches, None):
        with ExitStack() as stack:
            workers = [stack.enter_context(closing(_Worker())) for _ in range(count)]
            # A last round of empty batches collects what each worker still holds.
            for worker, batch in zip(cycle(workers), chain([first], batches, [[]] * count)):
                yield from worker.exchange(batch, keyring)


def _batches(lines: Iterator[Line]) -> Iterator[_Batch]:
    batch: _Batch = []
    size = 0
    for place, value in lines:
        batch.append((place, packed := marshal.dumps(value, 2)))
        size += len(packed) + 100
        if size >= BATCH_BYTES:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


class _Worker:
    def __init__(self) -> None:
        self._held: _Batch = []
        self._pipe, theirs = multiprocessing.Pipe()
        # The worker inherits this, so that Ctrl-C stops only us. It ends when its pipe closes.
        handler = signal.signal(signal.SIGINT, signal.SIG_IGN)
        with theirs, suppress(OSError):
            multiprocessing.get_context("spawn").Process(target=_work, args=(theirs,), daemon=True).start()
        signal.signal(signal.SIGINT, handler)

    def close(self) -> None:
        self._pipe.close()

    def exchange(self, batch: _Batch, keyring: Keyring) -> list[Line]:
        """Hand over a batch, and take back the one before."""
        done, self._held = self._held, batch
        summaries: list[Summary | None] = [None] * len(done)
        try:
            if done:
                summaries = self._pipe.recv()
            if batch:
                self._pipe.send((tuple(map(public_pem, keyring.keys)), [packed for _, packed in batch]))
        except (EOFError, OSError):
            self.close()
        pairs = zip(done, summaries, strict=True)
        return [(place, summary or marshal.loads(packed)) for (place, packed), summary in pairs]


def _work(pipe: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    with suppress(EOFError, OSError):
        while True:
            pems, values = pipe.recv()
            keyring = _keyring(pems)
            pipe.send([_summary(marshal.loads(packed), keyring) for packed in values])


@lru_cache(maxsize=1)
def _keyring(pems: tuple[str, ...]) -> Keyring:
    return Keyring(map(load_public_key, pems))


def _summary(value: Any, keyring: Keyring) -> Summary | None:
    try:
        return summarize(authenticate(value, keyring))
    except (UnreadableError, CheckError):
        return None
