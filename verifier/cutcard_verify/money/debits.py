"""Finds whatever took a player's money without their signature."""

from collections.abc import Collection, Iterator, Mapping
from itertools import pairwise

from cutcard_verify.history.findings import Debit
from cutcard_verify.money.entries import NOTHING, read_balances
from cutcard_verify.money.ledgers import Ledger, Run
from cutcard_verify.money.lines import ROUND_CAUSES, WITHDRAWAL_CAUSES, Account, Entry, Statement
from cutcard_verify.money.rounds import Rounds
from cutcard_verify.protocol.encoding import Json, format_time, parse_time

_RESTORE = "restore"


def unsigned_withdrawals(
    payouts: Mapping[Entry, list[Statement]], requests: Mapping[str, Json], keys: Collection[str]
) -> Iterator[Entry]:
    for entry, later in payouts.items():
        named = [requests.get(payout.members["request"]) for payout in later]
        is_signed = any(request and request["statement"]["key"] in keys for request in named)
        if entry.change.owed < 0 and later and not is_signed:
            yield entry


def find_debits(
    account: Account, ledgers: list[Ledger], rounds: Rounds, unsigned: Iterator[Entry]
) -> Iterator[Debit]:
    """Takes the ledgers in order of epoch, and the entries of unsigned withdrawals."""
    taken = {entry: -entry.change.owed for entry in unsigned}
    for run in (run for ledger in ledgers for run in ledger.runs):
        for number, loss in run.losses.items():
            entry = run.entries[number - run.first - 1]
            if entry.cause not in ROUND_CAUSES and entry.cause not in WITHDRAWAL_CAUSES:
                taken[entry] = loss
    for entry in sorted(taken, key=lambda entry: (entry.time, entry.number, entry.digest)):
        reason = _reason(entry)
        yield Debit(entry.place, account.player, entry.currency, taken[entry], entry.cause, reason)
    for earlier, later in pairwise(ledgers):
        last = max((each for each in account.statements if each.epoch == earlier.epoch), default=None)
        if last and _has_dropped(later, last):
            yield from _dropped_balances(account, last, later.runs[0], taken)
    if ledgers and _runs_from_start(ledgers[-1]):
        yield from _dropped_wins(account, rounds, ledgers[-1].runs[0])


def _reason(entry: Entry) -> str:
    if entry.cause in WITHDRAWAL_CAUSES:
        return f"No withdrawal key of the account signed {entry.subject}."
    return entry.reason or f"No reason is given for {entry.subject}."


def _runs_from_start(ledger: Ledger) -> bool:
    return bool(ledger.runs and ledger.runs[0].own_statements)


def _has_dropped(ledger: Ledger, statement: Statement) -> bool:
    if not _runs_from_start(ledger) or ledger.runs[0].holds(statement):
        return False
    return len(ledger.runs) == 1 or ledger.runs[0].last >= statement.number


def _dropped_balances(
    account: Account, dropped: Statement, run: Run, taken: Mapping[Entry, int]
) -> Iterator[Debit]:
    restores = run.own_statements[-1].members["restores"]
    ends = [each["reconciled"] for each in restores if each["epoch"] > dropped.epoch and each["reconciled"]]
    balances, entries = run.closing(), list(run.entries)
    while ends and entries and entries[-1].time > parse_time(min(ends)):
        undone = entries.pop()
        balances[undone.currency] = balances.get(undone.currency, NOTHING).minus(undone.change)
    signed = read_balances(dropped.members)
    reported = [entry for entry in entries if entry.time > dropped.time and entry in taken]
    reason = (
        f"A restore dropped the statement of {format_time(dropped.time)}, which owed this much more. "
        "A withdrawal that was paid since may explain it."
    )
    for currency in sorted({*signed, *balances}):
        amount = signed.get(currency, NOTHING).worth - balances.get(currency, NOTHING).worth
        amount -= sum(taken[entry] for entry in reported if entry.currency == currency)
        if amount > 0:
            yield Debit(dropped.place, account.player, currency, amount, _RESTORE, reason)


def _dropped_wins(account: Account, rounds: Rounds, run: Run) -> Iterator[Debit]:
    wins = [proved for proved in rounds.all if proved.net > 0 and proved.epoch < run.epoch]
    if not wins:
        return
    passed: dict[tuple[str, str], int] = {}
    for statement in account.statements:
        for table, deck in statement.members["decks"].items():
            passed[statement.epoch, table] = max(deck, passed.get((statement.epoch, table), 1))
    booked = {entry.subject for entry in run.entries if entry.cause in ROUND_CAUSES and entry.moves_money}
    replayed = {
        (entry.reason, entry.currency, entry.change.owed)
        for entry in run.entries
        if entry.cause == "restored-round"
    }
    for win in wins:
        is_in_a_statement = passed.get((win.epoch, win.table), 1) > win.number
        is_replayed = (f"Round {win.id} was settled.", win.currency, win.net) in replayed
        if not (is_in_a_statement or is_replayed or win.id in booked):
            reason = f"A restore dropped the win in {win.id}."
            yield Debit(win.place, account.player, win.currency or "", win.net, _RESTORE, reason)
