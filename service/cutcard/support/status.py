"""What needs a person. A key is told only what its scopes let it read elsewhere."""

from typing import Annotated, Required

from cutcard.base.fields import TimeText, TypedDict, about
from cutcard.cashier.second_key.approvals import waiting_acts
from cutcard.cashier.wallets.events import WalletAlert
from cutcard.cashier.wallets.reports import last_reports
from cutcard.cashier.withdrawals.withdrawal import IS_OPEN
from cutcard.house.state import read_state
from cutcard.players.api_keys.keys import READS_CASHIER, OperatorScope
from cutcard.promotions.progress import RateBacklog, progress_view
from cutcard.store.base import Reader
from cutcard_verify.protocol.encoding import format_time


class OpenWithdrawals(TypedDict):
    pending: int
    approved: int
    claimed: int


class StandingAlert(WalletAlert):
    network: str
    time: Annotated[TimeText, about("Of the teller's last report.")]


class HouseStatus(TypedDict, total=False):
    frozen: Required[bool]
    closed: Required[bool]
    withdrawals: Annotated[OpenWithdrawals, about("With `cashier` or `support`.")]
    second_approvals: Annotated[int, about("How many acts wait for a second key. With the same scopes.")]
    alerts: Annotated[list[StandingAlert], about("The teller's. With the same scopes.")]
    missing_rates: Annotated[list[RateBacklog], about("With `promotions` or `reports`.")]
    last_backup: Annotated[TimeText | None, about("With `admin` or `events`.")]


async def house_status(reader: Reader, scopes: frozenset[str], now: int) -> HouseStatus:
    state = await read_state(reader)
    status: HouseStatus = {"frozen": state.frozen, "closed": state.closed}
    if scopes.intersection(READS_CASHIER):
        status["withdrawals"] = await _open_withdrawals(reader)
        status["second_approvals"] = len(await waiting_acts(reader))
        status["alerts"] = [
            {**alert, "network": network, "time": report["time"]}
            for network, report in (await last_reports(reader, now)).items()
            for alert in report["alerts"]
        ]
    if scopes & {OperatorScope.PROMOTIONS, OperatorScope.REPORTS}:
        status["missing_rates"] = (await progress_view(reader))["waiting_for_rate"]
    if scopes & {OperatorScope.ADMIN, OperatorScope.EVENTS}:
        status["last_backup"] = await _last_backup(reader)
    return status


async def _open_withdrawals(reader: Reader) -> OpenWithdrawals:
    rows = await reader.rows(f"SELECT state, COUNT(*) FROM withdrawals WHERE {IS_OPEN} GROUP BY state")
    counts = {row[0]: row[1] for row in rows}
    return {
        "pending": counts.get("pending", 0),
        "approved": counts.get("approved", 0),
        "claimed": counts.get("claimed", 0),
    }


async def _last_backup(reader: Reader) -> str | None:
    # Events that have their place in the feed are in one index, and the rest in another.
    select = "SELECT time FROM events WHERE type = 'house.backed_up' AND position IS"
    time = await reader.value(f"{select} NOT NULL UNION ALL {select} NULL ORDER BY time DESC LIMIT 1")
    return None if time is None else format_time(time)
