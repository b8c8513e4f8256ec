"""One network's loop. Each pass does all that is due, and a kill at any line is made good by the next."""

import logging
import time
import traceback
from collections.abc import Callable, Iterable, Iterator, Mapping

from cutcard.client.errors import RefusedError, UnreachableError
from cutcard_teller.addresses import AddressStock
from cutcard_teller.alerts import Alert
from cutcard_teller.chain import Chain, ChainSettings, Holding, NodeError, TroubleError
from cutcard_teller.feed import read_feed
from cutcard_teller.house import House
from cutcard_teller.outcomes import report_outcomes
from cutcard_teller.payments import compare_payments, report_payments
from cutcard_teller.payouts import Payouts
from cutcard_teller.player_keys import waiting_keys
from cutcard_teller.reports import status_of, wallet_report
from cutcard_teller.state import DAY_MS, HOUR_MS, State, Step
from cutcard_teller.transfers import Transfers
from cutcard_verify.command.terminal import printable
from cutcard_verify.protocol.encoding import Json

REPORT_EVERY_MS = 60_000

# A long scan is broken off now and then, so that reports still go out and a signal is heard.
_LONGEST_SCAN_S = 10
_log = logging.getLogger("cutcard_teller")


class Teller:
    def __init__(
        self, state: State, house: House, chain: Chain, settings: ChainSettings, is_watch_only: bool
    ) -> None:
        self.state, self.house, self.chain, self.settings = state, house, chain, settings
        self.alerts: list[Alert] = []
        self.status: Json | None = None
        self._is_watch_only = is_watch_only
        self._stock = AddressStock(state, house, chain, settings.spare_addresses)
        self._payouts = Payouts(state, house, chain, settings)
        self._transfers = Transfers(state, chain, settings)
        self._is_prepared = self._has_node = self._has_house = False
        self._payments_compared_in: str | None = None
        self._payments_compared_at = 0
        self._holdings: Mapping[str, Holding] | None = None
        # A task that cannot run keeps its alerts, or the house would announce each again after an outage.
        self._findings: dict[str, list[Alert]] = {}
        self._troubles: list[Alert] = []
        self._last_report: tuple[str, Json] | None = None
        self._reported_at = self._saved_at = 0

    def run_pass(self) -> None:
        self._troubles, self._holdings = [], None
        self._has_house = self._attempt("house", self._meet_house)
        self._has_node = self._attempt("node", self._meet_node)
        if self._has_house and self._has_node:
            self._attempt("addresses", self._stock.keep_up)
        observed = self.state.clock()
        # What is said from an old height could reverse a good credit.
        is_current = self._has_node and self._stock.is_complete and self._attempt("scan", self._scan)
        if is_current and self._has_house:
            self._attempt("payments", lambda: self._report_payments(observed))
        if not self._is_watch_only:
            self._move_coins(is_current)
        if is_current and self._has_node:
            self._attempt("holdings", self._count_holdings)
        self._report()

    def close(self) -> None:
        self.chain.close()
        self.house.close()
        self.state.close()

    def _meet_house(self) -> None:
        self.house.greet()
        read_feed(self.state, self.house, self._stock)

    def _meet_node(self) -> None:
        if not self._is_prepared:
            self.chain.prepare()
            self._is_prepared = True
        self.chain.check()

    def _scan(self) -> None:
        deadline = time.monotonic() + _LONGEST_SCAN_S
        while time.monotonic() < deadline:
            scan = self.chain.scan()
            self.state.record_scan(scan, self.settings.confirmations)
            if scan.is_caught_up:
                return
        raise TroubleError("catching-up", "The teller is still scanning old blocks.")

    def _report_payments(self, observed: int) -> Iterator[Alert]:
        if self._payments_compared_in != self.house.epoch or observed - self._payments_compared_at >= HOUR_MS:
            compare_payments(self.state, self.house)
            self._payments_compared_in, self._payments_compared_at = self.house.epoch, observed
        yield from report_payments(self.state, self.house, observed)

    def _move_coins(self, is_current: bool) -> None:
        knows_claims = is_current and self._has_house and self._attempt("claims", self._payouts.resume)
        if is_current and self._has_node:
            self._attempt("transfers", self._transfers.follow)
        if self._has_house:
            self._attempt("outcomes", lambda: report_outcomes(self.state, self.house))
        # A claim that we do not know of may spend the very nonce or coin that we would choose.
        if not (knows_claims and self._has_house):
            return
        transfers = self._transfers
        tasks = {"payouts": self._payouts.pay, "chores": transfers.do_chores, "cold": transfers.move_excess}
        for name, task in tasks.items():
            # Bytes that may yet be dropped must not be built upon.
            if self._has_node and not self.state.transfers(Step.SIGNED):
                self._attempt(name, task)

    def _count_holdings(self) -> None:
        self._holdings = self.chain.holdings()

    def _attempt(self, name: str, task: Callable[[], Iterable[Alert] | None]) -> bool:
        """Whether the task ran to its end. Whatever stops it becomes an alert."""
        try:
            self._findings[name] = list(task() or ())
        except TroubleError as trouble:
            if isinstance(trouble, NodeError):
                self._has_node = self._is_prepared = False
            self._troubles.append(Alert(trouble.code, str(trouble)))
        except UnreachableError as error:
            self._has_house = False
            self._troubles.append(Alert("house-unreachable", str(error)))
        except RefusedError as refusal:
            self._troubles.append(Alert("house-refused", f"The house refused the teller: {refusal}"))
        except Exception as error:
            # Never the error's own words, which may hold the node's URL.
            alert = Alert("teller-error", f"{type(error).__name__} in the task `{name}`. See the log.")
            if alert not in self.alerts:
                _log.error("%s\n%s", alert.message, "".join(traceback.format_tb(error.__traceback__)))
            self._troubles.append(alert)
        else:
            return True
        return False

    def _report(self) -> None:
        state = self.state
        standing = [*(alert for found in self._findings.values() for alert in found), *self._recent_alerts()]
        if self._has_house:
            report = wallet_report(state, self.settings, self._holdings, self._troubles + standing)
            self._attempt("report", lambda: self._tell_house(report))
        self._note_alerts(list(dict.fromkeys(self._troubles + standing)))
        earlier = self.status or {}
        self.status = status_of(state, wallet_report(state, self.settings, self._holdings, self.alerts))
        is_changed = earlier | {"time": self.status["time"]} != self.status
        if is_changed or state.clock() - self._saved_at >= REPORT_EVERY_MS:
            state.set_fact("status", self.status)
            self._saved_at = state.clock()

    def _recent_alerts(self) -> Iterator[Alert]:
        select = "SELECT code, message FROM incidents WHERE network = ? AND time > ? ORDER BY time DESC"
        for row in self.state.rows(select, self.state.network, self.state.clock() - DAY_MS):
            yield Alert(row["code"], row["message"])
        if not self._is_watch_only:
            yield from waiting_keys(self.state)

    def _tell_house(self, report: Json) -> None:
        is_changed = self._last_report != (self.house.epoch, report)
        if is_changed or self.state.clock() - self._reported_at >= REPORT_EVERY_MS:
            self.house.api.post("/v1/cashier/wallets", report)
            self._last_report, self._reported_at = (self.house.epoch, report), self.state.clock()

    def _note_alerts(self, alerts: list[Alert]) -> None:
        before, after = set(self.alerts), set(alerts)
        for code, message in sorted(after - before):
            _log.warning("%s: %s: %s", self.state.network, code, printable(message))
        for code, message in sorted(before - after):
            _log.info("%s: %s is over: %s", self.state.network, code, printable(message))
        self.alerts = alerts
