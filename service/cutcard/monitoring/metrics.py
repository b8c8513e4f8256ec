"""Prometheus metrics. The house's come from the store, and the counts of requests from this node."""

import os
import socket
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from prometheus_client import PROCESS_COLLECTOR, generate_latest
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, Metric
from prometheus_client.registry import Collector

from cutcard.base.errors import UnavailableError
from cutcard.cashier.withdrawals.withdrawal import IS_OPEN
from cutcard.events.feed import last_position
from cutcard.house.house import House
from cutcard.house.state import read_state
from cutcard.monitoring.requests import request_metrics
from cutcard.monitoring.returns import BetReturn, count_events, counted_position, stored_returns
from cutcard.promotions.periods import open_periods
from cutcard.store.base import Reader

MEDIA_TYPE = "text/plain; version=0.0.4; charset=utf-8"
_RETURN_GAUGES = {
    "rounds": "Rounds with this bet, since its last reset.",
    "staked": "Coins staked on this opening bet.",
    "house_win": "Coins that the house won.",
    "theoretical_win": "Coins that the house wins on average against best play.",
    "actual_return": "What players got back for each coin of this opening bet.",
    "theoretical_return": "What best play gets back on average.",
    "standard_deviations": "How far the players' win lies above theory.",
}


@dataclass
class _Gathered(Collector):
    metrics: list[Metric]

    def collect(self) -> list[Metric]:
        return self.metrics


async def render_metrics(house: House, event_types: Iterable[str]) -> bytes:
    try:
        await count_events(house)
        metrics = await _house_metrics(house.store, house.clock(), event_types)
    except UnavailableError:
        metrics = []
    is_up = GaugeMetricFamily("cutcard_store_up", "Whether the store answered.", bool(metrics))
    return generate_latest(_Gathered([is_up, *metrics, *request_metrics(), *_process_metrics()]))


async def _house_metrics(reader: Reader, now: int, event_types: Iterable[str]) -> list[Metric]:
    state = await read_state(reader)
    unfinished = await reader.value("SELECT COUNT(*) FROM rounds WHERE deadline IS NOT NULL")
    counted = await counted_position(reader)
    uncounted = await last_position(reader) - counted
    uncounted += await reader.value("SELECT COUNT(*) FROM events WHERE position IS NULL")
    events = CounterMetricFamily("cutcard_events", "Events in the feed.", labels=["type"])
    counts = {row["type"]: row["events"] for row in await reader.rows("SELECT * FROM event_counts")}
    # Every type starts at zero, or no alert could say that one has never happened.
    for event_type, count in sorted((dict.fromkeys(event_types, 0) | counts).items()):
        events.add_metric([event_type], count)
    return [
        GaugeMetricFamily("cutcard_house_closed", "Whether the operator has closed the house.", state.closed),
        GaugeMetricFamily("cutcard_house_frozen", "Whether a restore awaits reconciliation.", state.frozen),
        GaugeMetricFamily(
            "cutcard_epoch_seconds", "When the store was made or restored.", state.epoch / 1000
        ),
        GaugeMetricFamily("cutcard_unfinished_rounds", "Sealed and dealt rounds.", unfinished),
        GaugeMetricFamily("cutcard_uncounted_events", "Events that these metrics lag behind.", uncounted),
        events,
        await _open_withdrawals(reader),
        *await _promotion_delays(reader, now),
        *_return_metrics(await stored_returns(reader)),
    ]


async def _open_withdrawals(reader: Reader) -> Metric:
    rows = await reader.rows(f"SELECT state, COUNT(*) FROM withdrawals WHERE {IS_OPEN} GROUP BY state")
    counts = Counter({row[0]: row[1] for row in rows})
    gauge = GaugeMetricFamily("cutcard_open_withdrawals", "Withdrawals under way.", labels=["state"])
    for state in ("pending", "approved", "claimed"):
        gauge.add_metric([state], counts[state])
    return gauge


async def _promotion_delays(reader: Reader, now: int) -> list[Metric]:
    periods = GaugeMetricFamily("cutcard_periods_waiting_for_rate", "Over, and not closed.", labels=["kind"])
    waiting = [period.kind for period in await open_periods(reader) if period.waiting and period.end <= now]
    for kind in ("race", "giveaway"):
        periods.add_metric([kind], waiting.count(kind))
    owed = await reader.value("SELECT COUNT(*) FROM prizes WHERE paid IS NULL AND delayed IS NOT NULL")
    return [periods, GaugeMetricFamily("cutcard_prizes_waiting_for_room", "Owed to a full balance.", owed)]


def _return_metrics(returns: list[BetReturn]) -> Iterator[Metric]:
    labels = ["table", "bet", "currency"]
    views = [([found.table, found.bet, found.currency], found.view()) for found in returns]
    for name, meaning in _RETURN_GAUGES.items():
        gauge = GaugeMetricFamily(f"cutcard_bet_{name}", meaning, labels=labels)
        for values, view in views:
            gauge.add_metric(values, float(view[name]))
        yield gauge
    alarm = GaugeMetricFamily("cutcard_bet_alarm", "Whether the return is beyond chance.", labels=labels)
    for values, view in views:
        alarm.add_metric(values, view["alarm"] is not None)
    yield alarm


def _process_metrics() -> Iterator[Metric]:
    """Labelled, since workers share a port and the next scrape may reach another."""
    process = {"process": f"{socket.gethostname()}:{os.getpid()}"}
    for metric in PROCESS_COLLECTOR.collect():
        metric.samples = [sample._replace(labels=process) for sample in metric.samples]
        yield metric
