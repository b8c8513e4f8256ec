"""Runs several serving processes on one socket, and replaces any that ends.

A fault before all of them serve stops the start. Workers stop by themselves if this process is killed.

uvicorn's supervisor (0.58) will not do. It stops every worker when a replacement cannot start, as while the
database is away. Its workers deal on after it is killed. And it runs only uvicorn's own server, which at a
stop would wait on each live stream rather than end it.
"""

import multiprocessing
import signal
import socket
import time
from collections.abc import Callable
from multiprocessing.connection import Connection, wait

from cutcard.base.errors import RefusedError, SetupError
from cutcard.base.logs import configure_logs, log
from cutcard.http.server import GRACE_S
from cutcard.monitoring.requests import counts_shared_by_workers

OnServing = Callable[[str, bool], None]
Serve = Callable[[socket.socket, OnServing], None]
_PAUSE_S = 0.5
_CLOSING_S = 10


def _work(serve: Serve, listener: socket.socket, reports: Connection) -> None:
    configure_logs()
    # Ctrl+C reaches every process of the group. During a start, the supervisor alone answers it.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    try:
        serve(listener, lambda *house: reports.send(house))
    except (SetupError, RefusedError) as error:
        reports.send(str(error))
        raise SystemExit(1) from None


class _Worker:
    def __init__(self, serve: Serve, listener: socket.socket) -> None:
        context = multiprocessing.get_context("spawn")
        self.reports, sending = context.Pipe(duplex=False)
        self.process = context.Process(target=_work, args=(serve, listener, sending))
        self.process.start()
        sending.close()

    def report(self) -> tuple[str, bool] | str:
        """Its house once it serves, or else why it does not."""
        try:
            report: tuple[str, bool] | str = self.reports.recv()
        except EOFError:
            return "A worker ended before it could serve."
        return report


class Supervisor:
    def __init__(self, serve: Serve, listener: socket.socket) -> None:
        self._serve = serve
        self._listener = listener
        self._workers: list[_Worker] = []
        self._is_stopping = False

    @counts_shared_by_workers()
    def run(self, count: int, on_serving: OnServing) -> None:
        for stop_signal in (signal.SIGINT, signal.SIGTERM):
            signal.signal(stop_signal, self._ask_to_stop)
        try:
            self._workers.extend(_Worker(self._serve, self._listener) for _ in range(count))
            self._await_start(on_serving)
            while not self._is_stopping:
                self._replace_ended()
                time.sleep(_PAUSE_S)
        finally:
            self._stop()

    def _ask_to_stop(self, *_: object) -> None:
        self._is_stopping = True

    def _await_start(self, on_serving: OnServing) -> None:
        for worker in self._workers:
            while not wait([worker.reports], _PAUSE_S):
                if self._is_stopping:
                    return
            if isinstance(report := worker.report(), str):
                raise SetupError(report)
            house = report
        on_serving(*house)

    def _replace_ended(self) -> None:
        for index, worker in enumerate(self._workers):
            if not worker.process.is_alive() and not self._is_stopping:
                report = worker.report()
                reason = report if isinstance(report, str) and worker.process.exitcode == 1 else None
                log.error("worker.ended", status=worker.process.exitcode, reason=reason)
                worker.reports.close()
                self._workers[index] = _Worker(self._serve, self._listener)

    def _stop(self) -> None:
        self._listener.close()
        for worker in self._workers:
            worker.process.terminate()
        deadline = time.monotonic() + GRACE_S + _CLOSING_S
        for worker in self._workers:
            worker.process.join(max(0, deadline - time.monotonic()))
            worker.process.kill()
