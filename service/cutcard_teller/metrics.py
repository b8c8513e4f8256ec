"""Prometheus metrics, from each network's last pass."""

from collections import Counter
from collections.abc import Iterator, Sequence

from prometheus_client.core import GaugeMetricFamily
from prometheus_client.registry import Collector

from cutcard_teller.teller import Teller
from cutcard_verify.protocol.encoding import parse_time

_OF_NETWORK = {
    "ready": "1 where the node answers and the teller has caught up with it.",
    "height": "The last block that was scanned.",
    "open_transfers": "Payouts and other transfers that have been signed and have not ended.",
    "confirming_payments": "Payments that wait for confirmations.",
    "unreported_payments": "Payments whose news the house has yet to take.",
    "unreported_payouts": "Payouts whose end the house has yet to take.",
}
_OF_CURRENCY = {
    "hot": "Coins in the hot wallet.",
    "unswept": "Coins at deposit addresses.",
    "cold": "Coins at the cold address.",
    "paid_in_a_day": "Coins paid to players in the last 24 hours.",
}


def _gauge(name: str, meaning: str, *labels: str) -> GaugeMetricFamily:
    return GaugeMetricFamily(f"cutcard_teller_{name}", meaning, labels=["network", *labels])


class Metrics(Collector):
    def __init__(self, tellers: Sequence[Teller]) -> None:
        self._tellers = tellers

    def collect(self) -> Iterator[GaugeMetricFamily]:
        of_network = {name: _gauge(name, meaning) for name, meaning in _OF_NETWORK.items()}
        of_currency = {name: _gauge(name, meaning, "currency") for name, meaning in _OF_CURRENCY.items()}
        last_pass = _gauge("last_pass_timestamp_seconds", "When the last pass ended.")
        alerts = _gauge("alerts", "Alerts that stand.", "code")
        for teller in self._tellers:
            if (status := teller.status) is None:
                continue
            network = status["network"]
            last_pass.add_metric([network], parse_time(status["time"]) / 1000)
            for code, count in Counter(alert.code for alert in teller.alerts).items():
                alerts.add_metric([network, code], count)
            _add(of_network, [network], status)
            for currency, figures in status["currencies"].items():
                _add(of_currency, [network, currency], figures)
        yield from (*of_network.values(), *of_currency.values(), last_pass, alerts)


def _add(gauges: dict[str, GaugeMetricFamily], labels: list[str], figures: dict[str, str | None]) -> None:
    for name, gauge in gauges.items():
        if (figure := figures[name]) is not None:
            gauge.add_metric(labels, float(figure))
