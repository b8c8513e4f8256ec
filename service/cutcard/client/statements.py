"""Has the house sign the player's balances, and holds each statement against all that came before.

It happens between rounds. A house that does not answer is warned of, and play goes on.
"""

import logging
import time
from collections.abc import Iterable
from contextlib import suppress

from cutcard.client import ledger_check, money_evidence
from cutcard.client.errors import ClientError, RefusedError, StoppedError, UnreachableError
from cutcard.client.inclusion import Inclusion, is_from_before_statements
from cutcard.client.kept import Kept
from cutcard.client.models import LedgerEntry, Round
from cutcard.client.signed_ledger import MOST_ENTRIES, Stretch, fetch_stretch
from cutcard.client.trust.statements import judge_statement
from cutcard.client.witness import Witness
from cutcard_verify.money.lines import ROUND_CAUSES
from cutcard_verify.protocol.encoding import Json, format_time, parse_time
from cutcard_verify.protocol.statements import BALANCES

_PERIOD_S = 10 * 60
_CHAIN_FAULTS = ("ledger-fork", "ledger-sum")
_log = logging.getLogger("cutcard.client")


class Statements:
    def __init__(self, witness: Witness) -> None:
        self._witness = witness
        self._journal = witness.journal
        self._kept = Kept(witness.journal.folder)
        self.inclusion = Inclusion(witness, self._kept)
        self._due: float | None = None
        """When the house is next asked. None is at once."""
        self._is_behind = False
        """Whether the sitting has gone on since the house was last asked."""
        self._followed: tuple[Json, Stretch] | None = None
        """Where the entries of the check under way begin, and those entries."""
        witness.enclose = self._enclose

    def check(self) -> Json:
        """Gives the bare statement."""
        try:
            with self._witness.checking():
                self._due, self._is_behind = time.monotonic() + _PERIOD_S, False
                return self._check()
        finally:
            self._followed = None

    def check_if_due(self, changes: Iterable[LedgerEntry] = (), ended: Round | None = None) -> None:
        """At a sitting's start, now and then during it, and when anything but play has moved a balance."""
        self._is_behind = True
        has_moved = any(entry.cause not in ROUND_CAUSES for entry in changes)
        if has_moved or self._due is None or time.monotonic() >= self._due:
            try:
                self._check_briefly()
            except StoppedError as stop:
                stop.round = ended
                raise

    def after(self, played: Round) -> Round:
        self._is_behind = True
        if played.verified:
            self.check_if_due(played.other_changes, played)
        return played

    def check_address(self, network: str, address: str) -> None:
        """A signed address is all that a player has to show for a deposit that is never booked."""
        if not self._journal.stop:
            self._check_briefly()
        kept = self._kept.statement
        if not kept or kept["statement"]["addresses"].get(network) != address:
            raise ClientError(
                f"The house gave an address on {network} that it does not sign for. Send nothing."
            )

    def end_sitting(self) -> None:
        """Raises nothing. A stop is saved, so the next sitting raises it."""
        if self._is_behind and not self._journal.stop:
            try:
                self._check_briefly()
            except ClientError as error:
                _log.warning("%s", error)

    def _check_briefly(self) -> Json | None:
        try:
            with self._witness.transport.briefly(retries=0):
                return self.check()
        except (RefusedError, UnreachableError) as error:
            if self._kept.statement or not is_from_before_statements(error):
                _log.warning("The house would not sign your balances: %s", error)
            return None

    def _check(self) -> Json:
        witness = self._witness
        if self._journal.epoch is None:
            self._look_at_epoch()
        start = ledger_check.position(witness)
        self.inclusion.fetch()
        newest = self._take(witness.transport.get("/v1/statement")["statement"])
        saved = self._kept.statement and self._kept.statement["statement"]
        stretch = self._follow(newest, [saved, self.inclusion.uncompared])
        offered: Json = stretch.closing["statement"]
        shown = self._shown_at(offered["number"], start)
        self._judge(stretch, saved, shown)
        self._judge(stretch, newest["statement"], shown)  # Entries come with a statement of their own.
        self.inclusion.judge(saved, stretch)
        self._kept.statement = stretch.closing
        self._kept.save()
        return offered

    def _judge(self, stretch: Stretch, earlier: Json | None, shown: Json) -> None:
        witness = self._witness
        verdict = judge_statement(
            expected={"house": witness.pins.house, "player": witness.identity.player},
            saved=earlier,
            offered=stretch.closing["statement"],
            rewound=stretch.position_at(earlier["number"]) if earlier else None,
            shown=shown,
        )
        if verdict.code == "balance":
            with suppress(RefusedError, UnreachableError):
                self._look_at_epoch()  # If a restore rewrote the ledger, this reports that instead.
        witness.obey(verdict)

    def _take(self, signed: Json) -> Json:
        witness = self._witness
        if not witness.trusts(signed):
            raise UnreachableError("Its statement is signed by a key that you have not pinned.")
        witness.check_statement(signed, BALANCES)
        if signed["statement"]["covers"]:
            raise UnreachableError("Its statement is the end of an export, and cannot stand alone.")
        self._journal.append(signed)
        witness.check_epoch(signed["statement"]["epoch"])
        return signed

    def _follow(self, newest: Json, points: list[Json | None]) -> Stretch:
        """Fetches the entries since the earliest of these points that is near enough."""
        epoch, number = newest["statement"]["epoch"], newest["statement"]["number"]
        of_epoch = [point for point in points if point and point["epoch"] == epoch]
        near = [point for point in of_epoch if 0 < number - point["number"] <= MOST_ENTRIES]
        if not near:
            return Stretch(newest, [])
        start = min(near, key=lambda point: point["number"])
        stretch = fetch_stretch(self._witness.transport, start)
        self._take(stretch.closing)
        if not stretch.position_at(start["number"]):
            raise UnreachableError("It left out entries that it has signed for.")
        self._followed = start, stretch
        return stretch

    def _shown_at(self, number: int, start: Json) -> Json:
        """The balances after that entry. Our position stays, so the entries are still to be judged."""
        balances = dict(start["balances"])
        for page in ledger_check.pages_after(self._witness, start["cursor"]):
            for entry in page["entries"]:
                if entry["number"] > number:
                    return balances
                balances[entry["currency"]] = entry["balance"]
        return balances

    def _look_at_epoch(self) -> None:
        epoch = self._witness.transport.get("/v1/house")["epoch"]
        self._witness.check_epoch(format_time(parse_time(epoch)))

    def _enclose(self, code: str, lines: list[Json]) -> tuple[list[Json], str]:
        last_good = self._kept.statement
        if code in _CHAIN_FAULTS:
            # Once the stop is acknowledged, the chain that the house now signs is the one to hold it to.
            self._kept.statement = None
        self._kept.save()
        self._due = None
        return money_evidence.gather(self._witness, code, lines, last_good, self._followed)
