"""Follows one epoch's signed heads back through the entries, and checks the sums along the way."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

from cutcard_verify.history.findings import Place, Problem
from cutcard_verify.money.entries import NOTHING, Balances, owed_in, read_balances
from cutcard_verify.money.lines import Account, Entry, Statement, Timeline
from cutcard_verify.money.members import ACCOUNTS
from cutcard_verify.protocol.encoding import format_amount


@dataclass(slots=True)
class Run:
    """An unbroken stretch of one epoch's ledger, with the statements of any epoch that are on it."""

    epoch: str
    first: int
    first_head: str | None
    entries: list[Entry] = field(default_factory=list)
    statements: list[Statement] = field(default_factory=list)
    inclusions: list[Statement] = field(default_factory=list)
    payouts: list[Statement] = field(default_factory=list)
    opening: Balances = field(default_factory=dict)
    """Set by `check_sums`, as is the next."""
    losses: dict[int, int] = field(default_factory=dict)
    """By number, how much an entry lowered the player's worth, where it did."""

    @property
    def last(self) -> int:
        return self.first + len(self.entries)

    @property
    def own_statements(self) -> list[Statement]:
        return [statement for statement in self.statements if statement.epoch == self.epoch]

    def closing(self) -> Balances:
        """A run ends at a statement, unless it is the start alone."""
        return read_balances(self.statements[-1].members) if self.statements else {}

    def holds(self, statement: Statement) -> bool:
        if not self.first <= statement.number <= self.last:
            return False
        index = statement.number - self.first
        return statement.head == (self.entries[index - 1].digest if index else self.first_head)

    def by_subject(self, causes: tuple[str, ...]) -> dict[str, list[Entry]]:
        grouped = defaultdict(list)
        for entry in self.entries:
            if entry.cause in causes:
                grouped[entry.subject].append(entry)
        return dict(grouped)


class Ledger:
    def __init__(self, account: Account, epoch: str, entries: Mapping[str, Entry], linked: set[str]) -> None:
        """Adds the digest of each entry that it reaches to `linked`."""
        self.epoch = epoch
        self.fork: Problem | None = None
        self._account = account
        self._statements = [each for each in account.statements if each.epoch == epoch]
        self._inclusions = [each for each in account.inclusions if each.epoch == epoch]
        self._heads: dict[int, str | None] = {0: None}
        self._entries: dict[int, Entry] = {}
        reached: set[str] = set()
        for point in (*self._statements, *self._inclusions):
            self._give(point.place, point.number, point.head)
        for statement in self._statements:
            self._follow(statement, entries, reached)
        linked |= reached
        self.runs = [] if self.fork else self._find_runs()

    def run_at(self, number: int) -> Run:
        return _run_at(self.runs, number)

    def check_times(self) -> Iterator[Problem]:
        points = [*self._statements, *self._inclusions]
        signed = Timeline(points)
        for statement in self._statements:
            if signed.had_passed(statement.number, statement.time):
                message = f"this statement is at entry {statement.number}, but an earlier one was further on"
                yield Problem(statement.place, "ledger-fork", message)
        if self._inclusions:
            known = Timeline([*points, *self._entries.values()])
            for inclusion in self._inclusions:
                if known.had_passed(inclusion.number, inclusion.time):
                    message = f"the tree counts the ledger to entry {inclusion.number}, but it was further on"
                    yield Problem(inclusion.place, "inclusion-stale", message)

    def _follow(self, statement: Statement, entries: Mapping[str, Entry], reached: set[str]) -> None:
        number, head = statement.number, statement.head
        while head is not None and (entry := entries.get(head)):
            if (entry.player, entry.number) != (self._account.player, number):
                self._note_fork(entry.place, f"the ledger's entry {number} has another number or player")
            if head in reached:
                return
            reached.add(head)
            self._entries[number] = entry
            number, head = number - 1, entry.previous
            self._give(entry.place, number, head)

    def _give(self, place: Place, number: int, head: str | None) -> None:
        if self._heads.setdefault(number, head) != head or (head is None and number > 0):
            self._note_fork(place, f"no one chain explains what the house signed for entry {number}")

    def _note_fork(self, place: Place, message: str) -> None:
        self.fork = self.fork or Problem(place, "ledger-fork", message)

    def _find_runs(self) -> list[Run]:
        runs = [Run(self.epoch, 0, None)]
        for number in sorted({*self._entries, *(each.number for each in self._statements)} - {0}):
            entry = self._entries.get(number)
            first = number - 1 if entry else number
            if first != runs[-1].last:
                runs.append(Run(self.epoch, first, self._heads[first]))
            if entry:
                runs[-1].entries.append(entry)
        for run, statement in _on_runs(runs, self._account.statements):
            run.statements.append(statement)
        for run, inclusion in _on_runs(runs, self._account.inclusions):
            run.inclusions.append(inclusion)
        for run, payout in _on_runs(runs, self._account.payouts):
            run.payouts.append(payout)
        return runs


def _run_at(runs: list[Run], number: int) -> Run:
    return runs[bisect_right(runs, number, key=lambda run: run.first) - 1]


def _on_runs(runs: list[Run], statements: list[Statement]) -> Iterator[tuple[Run, Statement]]:
    for statement in sorted(statements):
        if (run := _run_at(runs, statement.number)).holds(statement):
            yield run, statement


def check_sums(run: Run, account: Account) -> Iterator[Problem]:
    """Works backwards from the run's last statement. After a wrong sum, it goes on from the signed one."""
    statements, inclusions, balances = list(run.statements), list(run.inclusions), run.closing()
    for number in range(run.last, run.first - 1, -1):
        while statements and statements[-1].number == number:
            statement = statements.pop()
            signed = read_balances(statement.members)
            if difference := _difference(signed, balances):
                message = (
                    f"at entry {number}, this statement and the rest of the ledger differ by {difference}"
                )
                yield Problem(statement.place, "ledger-sum", message)
            balances = signed
        if number == 0 and (difference := _difference({}, balances)):
            message = f"this statement and the sum of its entries differ by {difference}"
            yield Problem(run.statements[0].place, "ledger-sum", message)
            balances = {}
        while inclusions and inclusions[-1].number == number:
            inclusion = inclusions.pop()
            yield from _check_counted(inclusion, account.counted[inclusion.digest], owed_in(balances))
        if number > run.first:
            entry = run.entries[number - run.first - 1]
            after = balances.get(entry.currency, NOTHING)
            before = balances[entry.currency] = after.minus(entry.change)
            if after.worth < before.worth:
                run.losses[number] = before.worth - after.worth
    run.opening = balances
    if run.first and not any(point.number == run.first for point in (*run.statements, *run.inclusions)):
        message = f"entry {run.first} is not here, nor the earlier statement that these entries go on from"
        yield Problem(run.entries[0].place, "missing", message)


def _difference(signed: Balances, summed: Balances) -> str | None:
    for currency in sorted({*signed, *summed}):
        figures = zip(ACCOUNTS, signed.get(currency, NOTHING), summed.get(currency, NOTHING), strict=True)
        for account, one, other in figures:
            if one != other:
                return f"{format_amount(abs(one - other))} {currency} in `{account}`"
    return None


def _check_counted(inclusion: Statement, counted: dict[str, int], owed: dict[str, int]) -> Iterator[Problem]:
    for currency in sorted({*counted, *owed}):
        if (in_tree := counted.get(currency, 0)) != (in_ledger := owed.get(currency, 0)):
            message = (
                f"the tree counts {format_amount(in_tree)} {currency} for the player, "
                f"who was owed {format_amount(in_ledger)}"
            )
            yield Problem(inclusion.place, "inclusion-amount", message)
