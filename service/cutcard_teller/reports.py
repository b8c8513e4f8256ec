"""How a network stands: for the house, for `cutcard-teller status` and for the metrics."""

from collections.abc import Mapping, Sequence

from cutcard_teller.alerts import Alert
from cutcard_teller.chain import ChainSettings, Holding
from cutcard_teller.screening import paid_in_a_day
from cutcard_teller.state import State
from cutcard_verify.command.terminal import printable
from cutcard_verify.protocol.encoding import Json, format_amount, format_time

# What the house takes.
_MOST_ALERTS = 100
_LONGEST_MESSAGE = 500
_COUNTS = {
    "open_transfers": "transfers WHERE network = ? AND step IN ('signed', 'sending')",
    "confirming_payments": "payments WHERE network = ? AND status = 'seen'",
    "unreported_payments": "payments WHERE network = ? AND is_due",
    "unreported_payouts": "payouts CROSS JOIN transfers USING (id) WHERE network = ? AND is_due",
}


def wallet_report(
    state: State, settings: ChainSettings, holdings: Mapping[str, Holding] | None, alerts: Sequence[Alert]
) -> Json:
    """With no `holdings` the network is not ready."""
    currencies = {
        code: {"confirmations": settings.confirmations, **_amounts(holdings[code] if holdings else None)}
        for code in settings.currencies
    }
    return {
        "network": state.network,
        "ready": holdings is not None,
        "height": state.fact("height"),
        "currencies": currencies,
        "alerts": [
            {"code": alert.code, "message": printable(alert.message)[:_LONGEST_MESSAGE].strip()}
            for alert in _most_telling(alerts)
        ],
    }


def status_of(state: State, report: Json) -> Json:
    counts = {
        name: state.value(f"SELECT COUNT(*) FROM {rows}", state.network) for name, rows in _COUNTS.items()
    }
    currencies = {
        code: {**figures, "paid_in_a_day": format_amount(paid_in_a_day(state, code))}
        for code, figures in report["currencies"].items()
    }
    return {**report, "currencies": currencies, **counts, "time": format_time(state.clock())}


def _amounts(holding: Holding | None) -> Json:
    amounts = vars(holding) if holding else dict.fromkeys(("hot", "unswept", "cold"))
    return {name: None if amount is None else format_amount(amount) for name, amount in amounts.items()}


def _most_telling(alerts: Sequence[Alert]) -> list[Alert]:
    """One of each kind comes first, so that a flood of one kind hides no other."""
    firsts = {alert.code: alert for alert in reversed(alerts)}
    return list(dict.fromkeys([*reversed(firsts.values()), *alerts]))[:_MOST_ALERTS]
