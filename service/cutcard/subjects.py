"""The one list of subjects, each with the edge modules in its folder.

routes    has `routes`, a `Routes`. They are matched in this list's order, so the bets come first.
events    declares the types of event that the subject records.
commands  has `commands`, a `typer.Typer`. Every command loads it, so it imports little at its top.
audit     has `check(audit)`, which yields findings.
worker    has `async def run(house)`, which runs on every node until cancelled.
"""

from importlib import import_module
from types import ModuleType
from typing import Literal

Edge = Literal["routes", "events", "commands", "audit", "worker"]

SUBJECTS = {
    "dealer": "routes events audit worker",
    "dealer.proofs": "routes audit",
    "dealer.relay": "routes",
    "dealer.supervision": "routes events commands",
    "ledger": "routes events audit",
    "cashier.adjustments": "routes events commands audit",
    "cashier.deposit_addresses": "routes events",
    "cashier.deposits": "routes events commands audit",
    "cashier.liabilities": "routes commands",
    "cashier.payments": "routes events audit",
    "cashier.second_key": "routes events commands",
    "cashier.terms": "routes events commands",
    "cashier.wallets": "routes events commands",
    "cashier.withdrawals": "routes events commands audit",
    "players": "routes events commands audit",
    "players.api_keys": "routes events commands",
    "players.protection": "routes events commands",
    "enrolment": "routes events audit worker",
    "promotions": "routes events commands audit worker",
    "promotions.giveaways": "routes events commands audit worker",
    "promotions.races": "routes events commands",
    "promotions.rates": "routes events commands",
    "promotions.referrals": "routes events commands audit",
    "promotions.reports": "routes commands",
    "books": "routes commands worker",
    "evidence": "routes",
    "support": "routes commands",
    "liability_tree": "routes commands audit worker",
    "events": "routes commands worker",
    "events.live": "routes",
    "events.webhooks": "routes events commands",
    "house": "routes",
    "recovery": "events commands audit worker",
    "recovery.house_keys": "routes events commands audit",
    "recovery.reconcile": "routes commands",
    "monitoring": "routes events commands worker",
    "monitoring.health": "routes",
    "monitoring.odds": "commands",
    "audit": "commands",
    "store": "commands",
    "http": "commands",
    "terminal": "commands",
}


def edge_modules(edge: Edge) -> dict[str, ModuleType]:
    """Imports this edge of each subject that has it. A listed module that is missing is an error."""
    subjects = [subject for subject, edges in SUBJECTS.items() if edge in edges.split()]
    return {subject: import_module(f"cutcard.{subject}.{edge}") for subject in subjects}
