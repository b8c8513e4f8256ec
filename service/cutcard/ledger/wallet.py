"""One player's money in one currency, and the one way to change it.

An entry's legs sum to zero. A player's accounts never go below zero, and their balances are kept beside
the entries. The house's accounts are only ever derived, so that no bet touches a row that players share.
"""

from dataclasses import dataclass
from typing import Self

from cutcard.base.errors import Code, RefusedError
from cutcard.base.money import SMALLEST_UNIT, dump_amounts, load_amount
from cutcard.store.base import Row, Transaction
from cutcard_verify.protocol.encoding import Json, format_amount

PLAYER_ACCOUNTS = ("available", "held", "withdraw_only")
HOUSE_ACCOUNTS = ("in_play", "house", "cashier", "charity", "promotions", "adjustments", "shortfall", "demo")
_ACCOUNTS = frozenset(PLAYER_ACCOUNTS + HOUSE_ACCOUNTS)
BALANCE_COLUMNS = "balances.available, balances.held, balances.withdraw_only"


class LedgerError(Exception):
    """A fault in our own code, which must stop the transaction rather than reach the books."""


@dataclass(frozen=True, slots=True)
class Balance:
    available: int = 0
    held: int = 0
    withdraw_only: int = 0

    @classmethod
    def from_row(cls, row: Row | None) -> Self:
        """A player has no row for a currency that they have never held."""
        if row is None or row["available"] is None:
            return cls()
        return cls(load_amount(row["available"]), load_amount(row["held"]), load_amount(row["withdraw_only"]))

    @property
    def total(self) -> int:
        return self.available + self.held + self.withdraw_only

    def view(self) -> Json:
        view = {"available": format_amount(self.available), "held": format_amount(self.held)}
        if self.withdraw_only:
            view["withdraw_only"] = format_amount(self.withdraw_only)
        return view


@dataclass(slots=True)
class Wallet:
    transaction: Transaction
    player: str
    currency: str
    balance: Balance

    def require_available(self, needed: int, purpose: str, member: str) -> None:
        self._require(needed, self.balance.available, purpose, member)

    def require_withdrawable(self, needed: int, purpose: str, member: str) -> None:
        self._require(needed, self.balance.available + self.balance.withdraw_only, purpose, member)

    def taking_legs(self, amount: int, withdraw_only_first: bool = False) -> dict[str, int]:
        """Legs that sum to minus `amount`: all that is not held, and the rest as a shortfall."""
        accounts = ("withdraw_only", "available") if withdraw_only_first else ("available", "withdraw_only")
        legs = {}
        for account in accounts:
            legs[account] = -min(amount, getattr(self.balance, account))
            amount += legs[account]
        return legs | {"shortfall": -amount}

    def post(self, cause: str, subject: str, now: int, **changes: int) -> None:
        """Appends one entry. Each keyword is an account, and its value the change to it."""
        legs = {account: change for account, change in changes.items() if change}
        if not legs:
            return
        after = Balance(
            self.balance.available + legs.get("available", 0),
            self.balance.held + legs.get("held", 0),
            self.balance.withdraw_only + legs.get("withdraw_only", 0),
        )
        self._check(legs, after)
        amounts = (
            format_amount(after.available),
            format_amount(after.held),
            format_amount(after.withdraw_only),
        )
        self.transaction.write(
            "INSERT INTO ledger "
            "(player, currency, cause, subject, legs, available, held, withdraw_only, time) "
            "VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
            *(self.player, self.currency, cause, subject, dump_amounts(legs), *amounts, now),
        )
        self.transaction.write(
            "INSERT INTO balances (player, currency, available, held, withdraw_only) VALUES (?, ?, ?, ?, ?) "
            "ON CONFLICT (player, currency) DO UPDATE SET available = excluded.available, "
            "held = excluded.held, withdraw_only = excluded.withdraw_only",
            *(self.player, self.currency, *amounts),
        )
        self.balance = after

    def take_back(self, cause: str, subject: str, now: int, amount: int, to: str) -> int:
        """Moves `amount` to a house account: what the player has available, and the rest as a shortfall."""
        shortfall = max(0, amount - self.balance.available)
        self.post(cause, subject, now, available=shortfall - amount, shortfall=-shortfall, **{to: amount})
        return shortfall

    def _require(self, needed: int, there: int, purpose: str, member: str) -> None:
        if needed > there:
            detail = (
                f"{purpose} needs {format_amount(needed)} {self.currency}, "
                f"and {format_amount(there)} is available."
            )
            raise RefusedError(Code.INSUFFICIENT_FUNDS, detail, member)

    def _check(self, legs: dict[str, int], after: Balance) -> None:
        if not self.transaction.holds(self.player):
            raise LedgerError("the transaction does not hold the player's lock")
        if not _ACCOUNTS.issuperset(legs):
            raise LedgerError(f"an account is unknown among {list(legs)}")
        if sum(legs.values()):
            raise LedgerError("the legs do not sum to zero")
        unit = SMALLEST_UNIT[self.currency]
        if any(type(change) is not int or change % unit for change in legs.values()):
            raise LedgerError(f"a leg is not a whole number of the smallest unit of {self.currency}")
        if min(after.available, after.held, after.withdraw_only) < 0:
            raise LedgerError("a player's account would go below zero")


def wallet_from_row(transaction: Transaction, player: str, currency: str, row: Row | None) -> Wallet:
    """For a caller that has read `BALANCE_COLUMNS` along with other things."""
    key = Wallet, player, currency
    if key not in transaction.loaded:
        transaction.loaded[key] = Wallet(transaction, player, currency, Balance.from_row(row))
    wallet: Wallet = transaction.loaded[key]
    return wallet


async def open_wallet(transaction: Transaction, player: str, currency: str) -> Wallet:
    if (Wallet, player, currency) in transaction.loaded:
        return wallet_from_row(transaction, player, currency, None)
    row = await transaction.row(
        f"SELECT {BALANCE_COLUMNS} FROM balances WHERE player = ? AND currency = ?", player, currency
    )
    return wallet_from_row(transaction, player, currency, row)
