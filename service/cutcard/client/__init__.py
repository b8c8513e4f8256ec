"""Play at a Cutcard house without trusting it.

    with Client("http://127.0.0.1:8000", api_key) as client:
        table = client.sit("three-card")
        hand = table.round if table.round and table.round.actions else table.bet("USDT", ante="10")
        if hand.best_action:
            hand = table.decide(hand.best_action)

Only the names in `__all__` are public. This package imports nothing of the service's.
"""

from cutcard.client.client import Client
from cutcard.client.errors import (
    CheatingError,
    ClientError,
    JournalError,
    RefusedError,
    StoppedError,
    SurpriseError,
    UnreachableError,
)
from cutcard.client.models import Balance, LedgerEntry, Round, TableInfo
from cutcard.client.table import Table

__all__ = [
    "Balance",
    "CheatingError",
    "Client",
    "ClientError",
    "JournalError",
    "LedgerEntry",
    "RefusedError",
    "Round",
    "StoppedError",
    "SurpriseError",
    "Table",
    "TableInfo",
    "UnreachableError",
]
