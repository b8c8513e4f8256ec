"""Adds a player's ledger up into a bank statement."""

from collections import defaultdict

from cutcard_verify.money.entries import NOTHING
from cutcard_verify.money.ledgers import Run
from cutcard_verify.money.lines import ROUND_CAUSES, WITHDRAWAL_CAUSES, Account, Entry
from cutcard_verify.protocol.encoding import Json, format_amounts, parse_amount

FIGURES = ("opening", "deposited", "won", "lost", "credits", "debits", "withdrawn", "fees", "owed", "debt")


def bank_statement(account: Account, runs: list[Run]) -> Json | None:
    """Takes the runs in order of epoch, once their sums are checked."""
    candidates = [run for run in runs if run.entries] or [run for run in runs if run.own_statements]
    if not candidates:
        return None
    run = candidates[-1]
    closing = run.closing()
    fees = {payout.members["withdrawal"]: parse_amount(payout.members["fee"]) for payout in run.payouts}
    rows: defaultdict[str, dict[str, int]] = defaultdict(lambda: dict.fromkeys(FIGURES, 0))
    for entry in run.entries:
        figure, amount = _figure_for(entry), abs(entry.change.owed)
        fee = min(amount, fees.get(entry.subject, 0)) if figure == "withdrawn" else 0
        rows[entry.currency][figure] += amount - fee
        rows[entry.currency]["fees"] += fee
    for currency in {*rows, *closing}:
        figures = closing.get(currency, NOTHING)
        opening = run.opening.get(currency, NOTHING).owed
        rows[currency].update(opening=opening, owed=figures.owed, debt=figures.debt)
    return {
        "house": account.house,
        "player": account.player,
        "time": run.own_statements[-1].members["time"],
        "after": run.first,
        "number": run.last,
        "currencies": {currency: format_amounts(rows[currency]) for currency in sorted(rows)},
    }


def _figure_for(entry: Entry) -> str:
    rises = entry.change.owed > 0
    if entry.cause in ROUND_CAUSES:
        return "won" if rises else "lost"
    if rises:
        return "deposited" if entry.cause == "deposit" else "credits"
    return "withdrawn" if entry.cause in WITHDRAWAL_CAUSES else "debits"
