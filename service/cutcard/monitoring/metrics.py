"""Prometheus metrics. The house's come from the store, and the counts of requests from this node."""

import os
import socket
from collections.abc import Iterator
from types import SimpleNamespace

from prometheus_client import PROCESS_COLLECTOR, generate_latest
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, Metric

from cutcard.base.errors import UnavailableError
from cutcard.cashier.deposit_addresses.addresses import count_spares
from cutcard.cashier.wallets.reports import last_reports
from cutcard.cashier.withdrawals.withdrawal import IS_OPEN
from cutcard.events.declaring import declared_types
from cutcard.events.feed import last_position
from cutcard.house.house import House
from cutcard.house.state import read_state
from cutcard.monitoring.events import BetReturn
from cutcard.monitoring.requests import request_metrics
from cutcard.monitoring.returns import count_events, counted_position, stored_returns
from cutcard.promotions.periods import open_periods
from cutcard.store.base import Reader
from cutcard_verify.protocol.encoding import Json

_RETURN_GAUGES = {
    "rounds": "Rounds with this bet, since its last reset.",
    "staked": "Coins staked on this opening bet.",
    "house_win": "Coins that the house won.",
    "theoretical_win": "Coins that the house wins on average against best play.",
    "actual_return": "What players got back for each coin of this opening bet.",
    "theoretical_return": "What best play gets back on average.",
    "standard_deviations": "How far the players' win lies above theory.",
    "alarm": "Whether the return is beyond chance.",
}


async def render_metrics(house: House) -> bytes:
    try:
        await count_events(house)
        stored = await _house_metrics(house.store, house.clock())
    except UnavailableError:
        stored = []
    is_up = GaugeMetricFamily("cutcard_store_up", "Whether the store answered.", bool(stored))
    metrics = [is_up, *stored, *request_metrics(), *_process_metrics()]
    return generate_latest(SimpleNamespace(collect=lambda: metrics))


async def _house_metrics(reader: Reader, now: int) -> list[Metric]:
    state = await read_state(reader)
    unfinished = await reader.value("SELECT COUNT(*) FROM rounds WHERE deadline IS NOT NULL")
    owed = await reader.value("SELECT COUNT(*) FROM prizes WHERE paid IS NULL AND delayed IS NOT NULL")
    counted = await counted_position(reader)
    uncounted = await last_position(reader) - counted
    uncounted += await reader.value("SELECT COUNT(*) FROM events WHERE position IS NULL")
    return [
        GaugeMetricFamily("cutcard_house_closed", "Whether the operator has closed the house.", state.closed),
        GaugeMetricFamily("cutcard_house_frozen", "Whether a restore awaits reconciliation.", state.frozen),
        GaugeMetricFamily(
            "cutcard_epoch_seconds", "When the store was made or restored.", state.epoch / 1000
        ),
        GaugeMetricFamily("cutcard_unfinished_rounds", "Sealed and dealt rounds.", unfinished),
        GaugeMetricFamily("cutcard_uncounted_events", "Events that these metrics lag behind.", uncounted),
        GaugeMetricFamily("cutcard_prizes_waiting_for_room", "Prizes owed to a full balance.", owed),
        await _events(reader),
        await _open_withdrawals(reader),
        *await _wallets(reader, now),
        await _waiting_periods(reader, now),
        *_return_metrics(await stored_returns(reader)),
    ]


async def _events(reader: Reader) -> Metric:
    counts = {row["type"]: row["events"] for row in await reader.rows("SELECT * FROM event_counts")}
    counter = CounterMetricFamily("cutcard_events", "Events in the feed.", labels=["type"])
    # Every type starts at zero, or no alert could say that one has never happened.
    for event_type in sorted({*declared_types(), *counts}):
        counter.add_metric([event_type], counts.get(event_type, 0))
    return counter


async def _open_withdrawals(reader: Reader) -> Metric:
    rows = await reader.rows(f"SELECT state, COUNT(*) FROM withdrawals WHERE {IS_OPEN} GROUP BY state")
    counts = {row[0]: row[1] for row in rows}
    gauge = GaugeMetricFamily("cutcard_open_withdrawals", "Withdrawals under way.", labels=["state"])
    for state in ("pending", "approved", "claimed"):
        gauge.add_metric([state], counts.get(state, 0))
    return gauge


async def _wallets(reader: Reader, now: int) -> list[Metric]:
    def gauge(name: str, meaning: str) -> GaugeMetricFamily:
        return GaugeMetricFamily(name, meaning, labels=["network"])

    age = gauge("cutcard_wallet_report_age_seconds", "Since the teller last reported.")
    ready = gauge("cutcard_wallet_ready", "Whether the chain's node was in step at the teller's last report.")
    alerts = gauge("cutcard_wallet_alerts", "Alerts in the teller's last report.")
    spares = gauge("cutcard_spare_addresses", "Deposit addresses that are left to give out.")
    in_stock = await count_spares(reader)
    for network, report in (await last_reports(reader, now)).items():
        age.add_metric([network], report["age_seconds"])
        ready.add_metric([network], report["ready"])
        alerts.add_metric([network], len(report["alerts"]))
        spares.add_metric([network], in_stock[network])
    return [age, ready, alerts, spares]


async def _waiting_periods(reader: Reader, now: int) -> Metric:
    waiting = [period.kind for period in await open_periods(reader) if period.waiting and period.end <= now]
    gauge = GaugeMetricFamily(
        "cutcard_periods_waiting_for_rate",
        "Races and giveaway days that need a USD rate to close.",
        labels=["kind"],
    )
    for kind in ("race", "giveaway"):
        gauge.add_metric([kind], waiting.count(kind))
    return gauge


def _return_metrics(returns: list[BetReturn]) -> Iterator[Metric]:
    for name, meaning in _RETURN_GAUGES.items():
        gauge = GaugeMetricFamily(f"cutcard_bet_{name}", meaning, labels=["table", "bet", "currency"])
        for row in returns:
            figures: Json = {**row, "alarm": row["alarm"] is not None}
            gauge.add_metric([row["table"], row["bet"], row["currency"]], float(figures[name]))
        yield gauge


def _process_metrics() -> Iterator[Metric]:
    """Labelled, since workers share a port and the next scrape may reach another."""
    process = {"process": f"{socket.gethostname()}:{os.getpid()}"}
    for metric in PROCESS_COLLECTOR.collect():
        metric.samples = [sample._replace(labels=process) for sample in metric.samples]
        yield metric
