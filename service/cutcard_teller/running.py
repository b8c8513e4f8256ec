"""Runs each network's loop in its own thread, so that one's trouble stops no other."""

import logging
import signal
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from threading import Event

from prometheus_client import CollectorRegistry, start_http_server

from cutcard_teller.metrics import Metrics
from cutcard_teller.settings import General
from cutcard_teller.teller import Teller

_log = logging.getLogger("cutcard_teller")


def run_until_stopped(tellers: Sequence[Teller], settings: General) -> None:
    stopping = Event()
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: stopping.set())
    if settings.metrics_port:
        registry = CollectorRegistry()
        registry.register(Metrics(tellers))
        start_http_server(settings.metrics_port, settings.metrics_host, registry)
    _log.info("Serving %s.", ", ".join(teller.state.network for teller in tellers))
    with ThreadPoolExecutor(len(tellers)) as threads:
        loops = [threads.submit(_loop, teller, settings.poll_seconds, stopping) for teller in tellers]
    for loop in loops:
        loop.result()


def _loop(teller: Teller, pause_s: float, stopping: Event) -> None:
    try:
        while not stopping.is_set():
            teller.run_pass()
            stopping.wait(pause_s)
    finally:
        stopping.set()  # Only trouble with the state gets here, and every network shares that.
