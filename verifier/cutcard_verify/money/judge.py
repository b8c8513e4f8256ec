"""Gathers the authentic lines about money, in any order, then judges each player once."""

from collections.abc import Callable, Collection, Iterable, Iterator
from itertools import pairwise

from cutcard_verify.checks.errors import CheckError
from cutcard_verify.history.findings import Findings, Place, Problem
from cutcard_verify.money.bank import bank_statement
from cutcard_verify.money.debits import find_debits, unsigned_withdrawals
from cutcard_verify.money.ledgers import Ledger, check_sums
from cutcard_verify.money.lines import Account, Entry, Round, Statement
from cutcard_verify.money.rounds import Rounds
from cutcard_verify.money.tree import check_inclusion, check_root, check_roots
from cutcard_verify.money.withdrawals import check_request, check_withdrawals, later_payouts
from cutcard_verify.protocol.encoding import Json, digest, format_amounts, parse_time
from cutcard_verify.protocol.statements import BALANCES, ENTRY, INCLUSION, LIABILITIES


class MoneyJudge:
    def __init__(
        self,
        findings: Findings,
        rounds_of: Callable[[str, str], Iterable[Round]],
        withdrawal_keys_of: Callable[[str, str], Collection[str]],
    ) -> None:
        """Both functions take a house and a player, and are called once every line is in."""
        self.epochs: set[tuple[str, str]] = set()
        self._findings = findings
        self._rounds_of = rounds_of
        self._withdrawal_keys_of = withdrawal_keys_of
        self._accounts: dict[tuple[str, str], Account] = {}
        self._entries: dict[str, Entry] = {}
        self._linked: set[str] = set()
        self._exports: dict[str, Place] = {}
        self._requests: dict[str, Json] = {}
        self._roots: dict[str, tuple[Place, Json]] = {}
        self._inclusions: list[Statement] = []

    def add_line(self, place: Place, line: Json) -> None:
        """An entry, or the first line of an export."""
        if line["type"] == ENTRY:
            entry = Entry.read(place, line)
            self._entries.setdefault(entry.digest, entry)
        else:
            self._exports.setdefault(digest(line), place)

    def add_request(self, signed: Json) -> None:
        self._requests[digest(signed)] = signed

    def add_statement(self, place: Place, members: Json, statement_digest: str) -> None:
        """Takes each statement once."""
        self.epochs.add((members["house"], members["epoch"]))
        if members["type"] == LIABILITIES:
            self._roots[statement_digest] = place, members
            return
        statement = Statement.read(place, members, statement_digest)
        if members["type"] == INCLUSION:
            self._inclusions.append(statement)
        elif members["type"] == BALANCES:
            self._account_of(statement).statements.append(statement)
        else:
            self._account_of(statement).payouts.append(statement)

    def finish(self, signed: Collection[bytes]) -> None:
        """`signed` has the digest of every authentic bare statement."""
        self._report(self._check_roots())
        self._report(self._check_inclusions())
        for _, account in sorted(self._accounts.items()):
            # The ledgers of several epochs share entries, and so may share a fault.
            self._report(dict.fromkeys(self._check_account(account)))
        self._report(self._check_listed_lines(signed))
        self._report(
            Problem(entry.place, "unlinked", f"entry {entry.number} does not lead to a signed statement")
            for entry in self._entries.values()
            if entry.digest not in self._linked
        )
        self._findings.entries = len(self._linked)

    def _account_of(self, statement: Statement) -> Account:
        owner = statement.members["house"], statement.members["player"]
        return self._accounts.setdefault(owner, Account(*owner))

    def _report(self, problems: Iterable[Problem]) -> None:
        for problem in problems:
            self._findings.add_error(*problem)

    def _check_roots(self) -> Iterator[Problem]:
        def order(line: tuple[Place, Json]) -> tuple[str, str, int, str]:
            return line[1]["house"], line[1]["epoch"], line[1]["number"], line[1]["day"]

        roots = sorted(self._roots.values(), key=order)
        for place, root in roots:
            try:
                check_root(root)
            except CheckError as error:
                yield Problem(place, error.code, error.message)
        # If any two roots conflict, then two neighbours do.
        for (_, earlier), (place, later) in pairwise(roots):
            try:
                check_roots(earlier, later)
            except CheckError as error:
                yield Problem(place, error.code, error.message)

    def _check_inclusions(self) -> Iterator[Problem]:
        for inclusion in self._inclusions:
            if inclusion.members["root"] not in self._roots:
                yield Problem(inclusion.place, "missing", "the root that this inclusion names is not here")
                continue
            _, root = self._roots[inclusion.members["root"]]
            try:
                counted = check_inclusion(inclusion.members, root)
            except CheckError as error:
                yield Problem(inclusion.place, error.code, error.message)
            else:
                account = self._account_of(inclusion)
                account.inclusions.append(inclusion._replace(time=parse_time(root["time"])))
                account.counted[inclusion.digest] = counted

    def _check_account(self, account: Account) -> Iterator[Problem]:
        account.statements.sort()
        epochs = sorted({point.epoch for point in (*account.statements, *account.inclusions)})
        ledgers = [Ledger(account, epoch, self._entries, self._linked) for epoch in epochs]
        rounds = Rounds(self._rounds_of(account.house, account.player) if ledgers else ())
        yield from rounds.check_ids()
        for ledger in ledgers:
            yield from [ledger.fork] if ledger.fork else _check_ledger(account, ledger, rounds)
        for statement in account.statements:
            if statement.members["covers"]:
                yield from _check_export(statement, ledgers[epochs.index(statement.epoch)], rounds)
        for payout in account.payouts:
            yield from check_request(payout, self._requests)
        runs = [run for ledger in ledgers for run in ledger.runs]
        payouts = later_payouts(runs)
        for entry, later in payouts.items():
            if not later:
                yield Problem(entry.place, "missing", f"the payout of {entry.subject} is not here")
        keys = self._withdrawal_keys_of(account.house, account.player)
        unsigned = unsigned_withdrawals(payouts, self._requests, keys)
        for debit in find_debits(account, ledgers, rounds, unsigned):
            self._findings.add_debit(debit)
        if bank := bank_statement(account, runs):
            self._findings.bank_statements.append(bank)
        if account.inclusions:
            compared = {inclusion.digest for run in runs for inclusion in run.inclusions}
            self._note_newest_inclusion(account, compared)

    def _note_newest_inclusion(self, account: Account, compared: set[str]) -> None:
        newest = max(account.inclusions, key=lambda inclusion: (inclusion.time, inclusion.digest))
        self._findings.inclusions.append(
            {
                "house": account.house,
                "player": account.player,
                "day": self._roots[newest.members["root"]][1]["day"],
                "counted": format_amounts(dict(sorted(account.counted[newest.digest].items()))),
                "compared": newest.digest in compared,
            }
        )

    def _check_listed_lines(self, signed: Collection[bytes]) -> Iterator[Problem]:
        unlisted = dict(self._exports)
        for statement in (each for account in self._accounts.values() for each in account.statements):
            for line in (statement.members["covers"] or {}).get("lines", ()):
                unlisted.pop(line, None)
                if line not in self._exports and bytes.fromhex(line) not in signed:
                    yield Problem(statement.place, "missing", f"the export's line {line} is not here")
        for place in unlisted.values():
            yield Problem(place, "missing", "the statement that ends this export is not here")


def _check_ledger(account: Account, ledger: Ledger, rounds: Rounds) -> Iterator[Problem]:
    yield from ledger.check_times()
    for run in ledger.runs:
        yield from check_sums(run, account)
        yield from rounds.check_bookings(run)
    yield from check_withdrawals(ledger)


def _check_export(statement: Statement, ledger: Ledger, rounds: Rounds) -> Iterator[Problem]:
    place, covers = statement.place, statement.members["covers"]
    if len(rounds.all) < covers["proofs"]:
        yield Problem(place, "missing", f"the export had {covers['proofs']} proofs, not {len(rounds.all)}")
    if not ledger.fork and (first := ledger.run_at(statement.number).first) > covers["after"]:
        yield Problem(place, "missing", f"entry {first} of the export is not here")
    if covers["after"] == 0:
        for table, deck in statement.members["decks"].items():
            if absent := deck - 1 - rounds.count_below(statement.epoch, table, deck):
                yield Problem(place, "missing", f"decks at {table} whose proof is not here: {absent}")
