"""What a player has in one currency. It is kept beside the entries, so that a bet reads one row."""

from dataclasses import dataclass
from typing import Self

from cutcard.base.money import CURRENCIES, load_amount
from cutcard.ledger import shapes
from cutcard.ledger.entries import Account, Legs, PlayerAccount
from cutcard.store.base import Reader, Row
from cutcard_verify.money.entries import Figures
from cutcard_verify.protocol.encoding import COIN, format_amount

# A tenth of the largest amount that can be written, so that no sum of a balance and its stakes outgrows that.
LARGEST_BALANCE = 10**17 * COIN
BALANCE_COLUMNS = "balances.available, balances.held, balances.withdraw_only"


def join_balance(player: str, currency: str) -> str:
    """For a query that reads `BALANCE_COLUMNS` along with other things. The arguments are SQL."""
    return f"LEFT JOIN balances ON balances.player = {player} AND balances.currency = {currency}"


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

    @classmethod
    def from_figures(cls, figures: Figures) -> Self:
        return cls(figures.available, figures.held, figures.withdraw_only)

    @property
    def total(self) -> int:
        return self.available + self.held + self.withdraw_only

    @property
    def withdrawable(self) -> int:
        return self.available + self.withdraw_only

    @property
    def room(self) -> int:
        """How much more may be credited."""
        return LARGEST_BALANCE - self.total

    @property
    def is_below_zero(self) -> bool:
        return min(self.available, self.held, self.withdraw_only) < 0

    def after(self, legs: Legs) -> "Balance":
        return Balance(
            self.available + legs.get("available", 0),
            self.held + legs.get("held", 0),
            self.withdraw_only + legs.get("withdraw_only", 0),
        )

    def taking(self, amount: int, *accounts: PlayerAccount) -> Legs:
        """Legs that sum to minus `amount`: all that each account has in turn, and the rest as a shortfall."""
        legs: dict[Account, int] = {}
        for account in accounts:
            legs[account] = -min(amount, max(0, getattr(self, account)))
            amount += legs[account]
        return legs | {"shortfall": -amount}

    def as_stored(self) -> tuple[str, str, str]:
        return format_amount(self.available), format_amount(self.held), format_amount(self.withdraw_only)

    def view(self) -> shapes.Balance:
        view: shapes.Balance = {"available": format_amount(self.available), "held": format_amount(self.held)}
        if self.withdraw_only:
            view["withdraw_only"] = format_amount(self.withdraw_only)
        return view


async def balances_of(reader: Reader, player: str) -> dict[str, Balance]:
    rows = await reader.rows(f"SELECT currency, {BALANCE_COLUMNS} FROM balances WHERE player = ?", player)
    by_currency = {row["currency"]: row for row in rows}
    return {currency: Balance.from_row(by_currency.get(currency)) for currency in CURRENCIES}
