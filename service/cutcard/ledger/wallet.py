"""One player's money in one currency, and the one way to change it.

A subject reserves money, and later captures or releases it; or it credits money, or takes it back. A player's
accounts never go below zero. The house's accounts are only ever derived, so that no bet touches a row that
players share.
"""

from dataclasses import dataclass

import orjson

from cutcard.base.errors import Code, RefusedError
from cutcard.base.money import SMALLEST_UNIT
from cutcard.events.record import attach_entry
from cutcard.ledger.balances import LARGEST_BALANCE, Balance, join_balance
from cutcard.ledger.chain import FIGURE_COLUMNS, HEAD_COLUMNS, figures_from_row, head_from_row
from cutcard.ledger.entries import ACCOUNTS, HouseAccount, Legs, Origin, PlayerAccount, negated, sum_legs
from cutcard.store.base import Row, Transaction
from cutcard.store.entry_hashes import change_of
from cutcard_verify.money.entries import NOTHING, Figures, make_entry
from cutcard_verify.protocol.encoding import digest, format_amount

WALLET_COLUMNS = f"{FIGURE_COLUMNS}, balances.currency AS balance_currency, {HEAD_COLUMNS}"
"""For a query on `players` with `join_balance`."""

_LAST_ENTRY = "last entry"
# Unique indexes refuse a second entry with this number, and a second for this origin.
_INSERT_ENTRY = (
    "INSERT INTO ledger (player, number, currency, cause, subject, attempt, reason, reference, time, legs, "
    "hash, available, held, withdraw_only) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)"
)
# Where the stored balance is not the one that the entry began from, this writes a null, which is refused.
_SAVE_BALANCE = (
    "INSERT INTO balances (player, currency, available, held, withdraw_only, in_play, debt) "
    "VALUES (?, ?, ?, ?, ?, ?, ?) ON CONFLICT (player, currency) DO UPDATE SET "
    f"available = CASE WHEN ({FIGURE_COLUMNS}) = (?, ?, ?, ?, ?) THEN excluded.available END, "
    "held = excluded.held, withdraw_only = excluded.withdraw_only, "
    "in_play = excluded.in_play, debt = excluded.debt"
)


class LedgerError(Exception):
    """A fault in our own code, which must stop the transaction rather than reach the ledger."""


@dataclass(slots=True)
class Reservation:
    """Money that is set aside until a round or a withdrawal ends."""

    held: int = 0
    in_play: int = 0
    from_withdraw_only: int = 0

    def legs(self) -> Legs:
        return {
            "available": self.from_withdraw_only - self.held - self.in_play,
            "withdraw_only": -self.from_withdraw_only,
            "held": self.held,
            "in_play": self.in_play,
        }


@dataclass(slots=True)
class Wallet:
    transaction: Transaction
    player: str
    currency: str
    figures: Figures

    @property
    def balance(self) -> Balance:
        return Balance.from_figures(self.figures)

    def require_available(self, needed: int, purpose: str, member: str) -> None:
        self._require(needed, self.balance.available, purpose, member)

    def require_withdrawable(self, needed: int, purpose: str, member: str) -> None:
        self._require(needed, self.balance.withdrawable, purpose, member)

    def require_room(self, amount: int) -> None:
        if amount > max(0, self.balance.room):
            detail = f"amount: a credit cannot take a balance above {format_amount(LARGEST_BALANCE)}."
            raise RefusedError(Code.INVALID_REQUEST, detail, "amount")

    def reserve(self, origin: Origin, reservation: Reservation) -> None:
        self.post(origin, reservation.legs())

    def release(self, origin: Origin, reservation: Reservation) -> None:
        self.post(origin, negated(reservation.legs()))

    def capture(self, origin: Origin, reservation: Reservation, shares: Legs) -> None:
        """Gives these accounts their shares, and the player the rest. A share below zero pays the player."""
        rest = reservation.held + reservation.in_play - sum(shares.values())
        freed: Legs = {"available": rest, "held": -reservation.held, "in_play": -reservation.in_play}
        self.post(origin, {**freed, **shares})

    def credit(
        self, origin: Origin, amount: int, source: HouseAccount, into: PlayerAccount = "available"
    ) -> None:
        self.require_room(amount)
        self.post(origin, {into: amount, source: -amount})

    def take_back(self, origin: Origin, amount: int, to: HouseAccount, *accounts: PlayerAccount) -> int:
        """Empties `accounts` in turn. Returns what they lack, which becomes a debt of the player's."""
        legs = self.balance.taking(amount, *accounts)
        self.post(origin, sum_legs([legs, {to: amount}]))
        return -legs["shortfall"]

    def post(self, origin: Origin, changes: Legs) -> None:
        """Appends one entry, which the transaction's next event carries. Only a replay gives its own legs."""
        legs = {account: change for account, change in changes.items() if change}
        if not legs:
            return
        after = self.balance.after(legs)
        self._check(legs, after)
        last_number, last_hash = self.transaction.loaded[_LAST_ENTRY, self.player]
        number, own_part = last_number + 1, change_of(legs)
        entry = make_entry(
            player=self.player,
            number=number,
            time=origin.time,
            currency=self.currency,
            cause=origin.cause,
            subject=origin.subject,
            reason=origin.reason,
            reference=origin.reference,
            change=own_part,
            previous=last_hash,
        )
        entry_hash = digest(entry)
        spelt = {account: format_amount(change) for account, change in legs.items()}
        self.transaction.write(
            _INSERT_ENTRY,
            self.player,
            number,
            self.currency,
            origin.cause,
            origin.subject,
            origin.attempt,
            origin.reason,
            origin.reference,
            origin.time,
            orjson.dumps(spelt).decode(),
            bytes.fromhex(entry_hash),
            *after.as_stored(),
        )
        self._save(self.figures.plus(own_part))
        attach_entry(
            self.transaction,
            {"number": number, "cause": origin.cause, "subject": origin.subject, "legs": spelt},
        )
        self.transaction.loaded[_LAST_ENTRY, self.player] = number, entry_hash

    def _save(self, figures: Figures) -> None:
        new, old = map(format_amount, figures), map(format_amount, self.figures)
        self.transaction.write(_SAVE_BALANCE, self.player, self.currency, *new, *old)
        self.figures = figures

    def _require(self, needed: int, there: int, purpose: str, member: str) -> None:
        if needed > there:
            detail = (
                f"{purpose} needs {format_amount(needed)} {self.currency}, "
                f"and {format_amount(there)} is available."
            )
            raise RefusedError(Code.INSUFFICIENT_FUNDS, detail, member)

    def _check(self, legs: Legs, after: Balance) -> None:
        if not self.transaction.holds(self.player):
            raise LedgerError("the transaction does not hold the player's lock")
        if not ACCOUNTS.issuperset(legs):
            raise LedgerError(f"an account is unknown among {list(legs)}")
        if sum(legs.values()):
            raise LedgerError("the legs do not sum to zero")
        unit = SMALLEST_UNIT[self.currency]
        if any(type(change) is not int or change % unit for change in legs.values()):
            raise LedgerError(f"a leg is not a whole number of the smallest unit of {self.currency}")
        if after.is_below_zero:
            raise LedgerError("a player's account would go below zero")


def wallet_from_row(transaction: Transaction, player: str, currency: str, row: Row) -> Wallet:
    """For a caller that has read `WALLET_COLUMNS` along with other things."""
    key = Wallet, player, currency
    if key not in transaction.loaded:
        if row["balance_currency"] not in (None, currency):
            raise LedgerError("the balance was read for another currency")
        figures = figures_from_row(row) if row["balance_currency"] else NOTHING
        transaction.loaded[key] = Wallet(transaction, player, currency, figures)
        # A player's wallets share one chain.
        transaction.loaded.setdefault((_LAST_ENTRY, player), head_from_row(row))
    wallet: Wallet = transaction.loaded[key]
    return wallet


async def open_wallet(transaction: Transaction, player: str, currency: str) -> Wallet:
    wallet: Wallet | None = transaction.loaded.get((Wallet, player, currency))
    if wallet:
        return wallet
    select = f"SELECT {WALLET_COLUMNS} FROM players {join_balance('players.id', '?')} WHERE players.id = ?"
    (row,) = await transaction.rows(select, currency, player)
    return wallet_from_row(transaction, player, currency, row)
