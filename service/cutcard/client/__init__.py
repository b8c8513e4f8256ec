"""Play at a Cutcard house without trusting it.

    with Client("http://127.0.0.1:8000", play_secret=secret) as client:
        table = client.sit("three-card")
        hand = table.round if table.round and table.round.actions else table.bet("USDT", ante="10")
        if hand.best_action:
            hand = table.decide(hand.best_action)

Only the names in `__all__` are public. This package imports nothing of the service's.
"""

from cutcard.client.asynchronous import AsyncClient, AsyncTable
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
from cutcard.client.joining import sign_up, sign_up_terms
from cutcard.client.models import (
    Balance,
    CashierTerms,
    DepositAddress,
    KeyChange,
    LedgerEntry,
    Payment,
    RaceStanding,
    Round,
    SignUpTerms,
    TableInfo,
    Withdrawal,
    WithdrawalQuote,
)
from cutcard.client.phrase import PhraseError, new_phrase
from cutcard.client.table import Table

__all__ = [
    "AsyncClient",
    "AsyncTable",
    "Balance",
    "CashierTerms",
    "CheatingError",
    "Client",
    "ClientError",
    "DepositAddress",
    "JournalError",
    "KeyChange",
    "LedgerEntry",
    "Payment",
    "PhraseError",
    "RaceStanding",
    "RefusedError",
    "Round",
    "SignUpTerms",
    "StoppedError",
    "SurpriseError",
    "Table",
    "TableInfo",
    "UnreachableError",
    "Withdrawal",
    "WithdrawalQuote",
    "new_phrase",
    "sign_up",
    "sign_up_terms",
]
