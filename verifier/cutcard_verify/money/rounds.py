"""Holds a ledger's entries for each round against the round's proof."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator

from cutcard_verify.history.findings import Problem
from cutcard_verify.money.entries import NOTHING, Balances
from cutcard_verify.money.ledgers import Run
from cutcard_verify.money.lines import RESERVING_CAUSES, ROUND_CAUSES, Entry, Round, Timeline, is_well_before
from cutcard_verify.protocol.encoding import format_amount


class Rounds:
    """One player's proofs."""

    def __init__(self, rounds: Iterable[Round]) -> None:
        self.all = sorted(rounds, key=lambda proved: proved.number)
        self._by_id: dict[str, list[Round]] = {}
        self._seats: dict[str, dict[str, list[Round]]] = defaultdict(dict)
        for proved in self.all:
            self._by_id.setdefault(proved.id, []).append(proved)
            self._seats[proved.epoch].setdefault(proved.table, []).append(proved)
        self._timelines = {
            (epoch, table): Timeline(seat)
            for epoch, seats in self._seats.items()
            for table, seat in seats.items()
        }

    def count_below(self, epoch: str, table: str, deck: int) -> int:
        """How many of a seat's decks below that one have a proof."""
        return len({proved.number for proved in self._seats[epoch].get(table, ()) if proved.number < deck})

    def check_ids(self) -> Iterator[Problem]:
        for round_id, sharers in self._by_id.items():
            if any(proved.commitment != sharers[0].commitment for proved in sharers):
                yield Problem(sharers[-1].place, "booking", f"two decks share the round id {round_id}")

    def check_bookings(self, run: Run) -> Iterator[Problem]:
        booked, span = run.by_subject(ROUND_CAUSES), _Span(run)
        for round_id, entries in booked.items():
            proofs = [proved for proved in self._by_id.get(round_id, ()) if proved.epoch <= run.epoch]
            for entry in entries:
                if entry.moves_money and entry.cause in RESERVING_CAUSES:
                    yield Problem(
                        entry.place, "booking", f"a {entry.cause} in {round_id} changes what is owed"
                    )
                elif entry.moves_money and not proofs:
                    yield Problem(entry.place, "missing", f"the proof of {round_id} is not here")
            for proved in proofs:
                if fault := _fault(proved, entries, span):
                    yield Problem(entries[-1].place, "booking", fault)
        for proved in self._perhaps_due(span):
            if proved.id not in booked and (fault := _fault(proved, [], span)):
                yield Problem(proved.place, "booking", fault)

    def _perhaps_due(self, span: "_Span") -> Iterator[Round]:
        """A journal has a run for each statement, so each looks only at the decks that it can have seen."""
        if not span.statements:
            return
        for table, seat in self._seats[span.epoch].items():
            first, current = span.decks(table)
            timeline = self._timelines[span.epoch, table]
            for index in range(bisect_left(seat, first, key=lambda proved: proved.number), len(seat)):
                proved = seat[index]
                if proved.number >= current and not timeline.had_passed(proved.number - 1, span.latest):
                    break
                yield proved


class _Span:
    """Which rounds a run must have booked, by what its statements say."""

    def __init__(self, run: Run) -> None:
        self.epoch = run.epoch
        self.statements = run.own_statements
        self.latest = max((statement.time for statement in self.statements), default=0)
        self.has_start = run.first == 0
        self._has_whole_epoch = self.has_start or any(each.epoch < run.epoch for each in run.statements)
        self._decks: dict[str, tuple[int, int]] = {}
        self._earliest = [each for each in run.statements if each.number == run.statements[0].number]

    def decks(self, table: str) -> tuple[int, int]:
        """The first deck that began in the run, and the first that no statement has passed."""
        if table not in self._decks:
            numbers = [statement.deck_at(table) for statement in self.statements]
            self._decks[table] = 1 if self._has_whole_epoch else min(numbers), max(numbers)
        return self._decks[table]

    def was_over_before(self, proved: Round, entry: Entry) -> bool:
        """A continuation lacks the round's first booking, but its earliest statement has counted that."""
        return any(
            (each.epoch == proved.epoch and each.deck_at(proved.table) > proved.number)
            or each.epoch == self.epoch > proved.epoch
            for each in self._earliest
            if each.number < entry.number
        )

    def is_due(self, proved: Round, has_bet: bool) -> bool:
        if proved.epoch != self.epoch:
            return False
        first, current = self.decks(proved.table)
        has_ended = proved.number < current or is_well_before(proved.time, self.latest)
        return has_ended and (has_bet or proved.number >= first)


def _fault(proved: Round, entries: list[Entry], span: _Span) -> str | None:
    moving = [entry for entry in entries if entry.moves_money]
    has_bet = any(entry.cause == "bet" for entry in entries)
    is_due = span.is_due(proved, has_bet)
    if len(moving) > 1:
        return f"{proved.id} is booked {len(moving)} times"
    if moving:
        currency, change = moving[0].currency, moving[0].change
        if span.was_over_before(proved, moving[0]):
            return f"{proved.id} is booked after a statement by which it was over"
        if change.debt:
            return f"{proved.id} changes the player's debt"
        if (currency, change.owed) != (proved.currency, proved.net):
            return f"{_net(proved)}, but the ledger books {format_amount(change.owed)} {currency}"
    elif is_due and proved.net:
        return f"{_net(proved)}, but the ledger books nothing"
    is_over = is_due or bool(moving) or proved.epoch < span.epoch
    if is_over and (span.has_start or has_bet) and _leaves_money_tied_up(entries):
        return f"{proved.id} is over, but its entries do not leave just the available balance changed"
    return None


def _net(proved: Round) -> str:
    return f"the proof of {proved.id} comes to {format_amount(proved.net)} {proved.currency or ''}".rstrip()


def _leaves_money_tied_up(entries: list[Entry]) -> bool:
    totals: Balances = {}
    for entry in entries:
        totals[entry.currency] = totals.get(entry.currency, NOTHING).plus(entry.change)
    return any(total.held or total.in_play or total.withdraw_only for total in totals.values())
