"""Counts this node's HTTP requests. Its workers add theirs up through files in a shared folder."""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import product
from tempfile import TemporaryDirectory

from prometheus_client import CollectorRegistry, Counter, Histogram, Metric, disable_created_metrics
from prometheus_client.multiprocess import MultiProcessCollector

_SHARED_FOLDER = "PROMETHEUS_MULTIPROC_DIR"
_BUCKETS_S = (0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 10)
# Labels come from a closed set, so that no caller can make the counts grow.
_METHODS = frozenset(("GET", "HEAD", "POST", "PUT", "PATCH", "DELETE", "OPTIONS"))

disable_created_metrics()  # type: ignore[no-untyped-call]
_registry = CollectorRegistry()
_requests = Counter("cutcard_requests", "Requests.", ["method", "route", "status"], registry=_registry)
_seconds = Histogram(
    "cutcard_request_seconds",
    "Time to answer. Streams and long polls count their whole length.",
    ["method", "route"],
    registry=_registry,
    buckets=_BUCKETS_S,
)


def start_errors_at_zero(methods: Iterable[str], route: str) -> None:
    """Prometheus sees no increase in a series that appears at 1, so an alert would miss the first error."""
    for method, status in product(methods, (500, 503)):
        _requests.labels(method, route, status)


def count_request(method: str, route: str | None, status: int, seconds: float) -> None:
    labels = (method if method in _METHODS else "other", route or "other")
    _requests.labels(*labels, status).inc()
    _seconds.labels(*labels).observe(seconds)


@contextmanager
def counts_shared_by_workers() -> Iterator[None]:
    """For the processes that are started inside the block. The library reads the variable on import."""
    with TemporaryDirectory(prefix="cutcard-metrics-") as os.environ[_SHARED_FOLDER]:
        yield


def request_metrics() -> Iterable[Metric]:
    collector = MultiProcessCollector(None) if _SHARED_FOLDER in os.environ else _registry  # type: ignore[no-untyped-call]
    return collector.collect()
