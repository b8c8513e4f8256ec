"""Deposits: money that has arrived, credited once for each reference, and reversed at most once."""

from dataclasses import dataclass
from typing import Self

from cutcard.base.errors import Code, RefusedError
from cutcard.base.identifiers import new_id
from cutcard.base.money import load_amount, require_whole_units
from cutcard.cashier.withdrawals.withdrawal import WithdrawalState, open_withdrawals, release
from cutcard.events.record import record_event
from cutcard.house.house import House
from cutcard.house.state import read_state
from cutcard.ledger.wallet import Wallet, open_wallet
from cutcard.players.player import find_player
from cutcard.players.protection.guards import is_withdraw_only
from cutcard.store.base import Reader, Row, Transaction
from cutcard.store.references import reference_key, resolve_reference
from cutcard_verify.protocol.encoding import COIN, Json, format_amount, format_time

# A tenth of the largest amount that can be written, which leaves room for winnings.
LARGEST_BALANCE = 10**17 * COIN


@dataclass
class Deposit:
    id: str
    player: str
    currency: str
    amount: int
    reference: str
    state: str
    time: int
    withdraw_only: bool = False
    reason: str | None = None
    shortfall: int | None = None

    @classmethod
    def from_row(cls, row: Row) -> Self:
        amount = load_amount(row["amount"])
        shortfall = None if row["shortfall"] is None else load_amount(row["shortfall"])
        return cls(
            *(row["id"], row["player"], row["currency"], amount, row["reference"], row["state"], row["time"]),
            *(bool(row["withdraw_only"]), row["reason"], shortfall),
        )

    def crediting_legs(self) -> dict[str, int]:
        return {"withdraw_only" if self.withdraw_only else "available": self.amount, "cashier": -self.amount}

    def facts(self) -> Json:
        return {
            "player": self.player,
            "currency": self.currency,
            "amount": format_amount(self.amount),
            "reference": self.reference,
            "withdraw_only": self.withdraw_only,
        }

    def reversal_facts(self) -> Json:
        shortfall = None if self.shortfall is None else format_amount(self.shortfall)
        return {"reason": self.reason, "shortfall": shortfall}

    def view(self) -> Json:
        progress = {"state": self.state, "time": format_time(self.time)}
        return {"id": self.id, **self.facts(), **progress, **self.reversal_facts()}


async def find_deposit(reader: Reader, deposit_id: str) -> Deposit:
    row = await reader.row("SELECT * FROM deposits WHERE id = ?", deposit_id)
    if row is None:
        raise RefusedError(Code.NOT_FOUND, "There is no such deposit.")
    return Deposit.from_row(row)


async def credit_deposit(house: House, player: str, currency: str, amount: int, reference: str) -> Deposit:
    async with house.transaction(player, f"deposit-reference:{reference_key(reference)}") as transaction:
        await read_state(transaction)
        owner = await find_player(transaction, player)
        require_whole_units(amount, currency, "amount")
        reference = await resolve_reference(transaction, "deposits", reference)
        if row := await transaction.row("SELECT * FROM deposits WHERE reference = ?", reference):
            earlier = Deposit.from_row(row)
            if (earlier.player, earlier.currency, earlier.amount) != (player, currency, amount):
                detail = "reference: it already names a deposit with another player, currency or amount."
                raise RefusedError(Code.CONFLICT, detail, "reference")
            return earlier
        deposit = Deposit(new_id("dep"), player, currency, amount, reference, "credited", house.clock())
        deposit.withdraw_only = await is_withdraw_only(transaction, owner, currency, amount, deposit.time)
        await credit(transaction, deposit)
        return deposit


async def reverse_deposit(house: House, deposit_id: str, reason: str) -> Deposit:
    player = (await find_deposit(house.store, deposit_id)).player
    async with house.transaction(player) as transaction:
        state = await read_state(transaction)
        deposit = await find_deposit(transaction, deposit_id)
        if deposit.state == "credited":
            waiting = await open_withdrawals(transaction, player)
            if any(withdrawal.is_unclaimed for withdrawal in waiting):
                # They would be cancelled, and after a restore they may have been paid.
                state.require_unfrozen()
            await reverse(transaction, deposit, reason, house.clock())
        elif deposit.reason != reason:
            raise RefusedError(
                Code.CONFLICT, "reason: this deposit was reversed for another reason.", "reason"
            )
        return deposit


def require_room(wallet: Wallet, amount: int) -> None:
    if wallet.balance.total + amount > LARGEST_BALANCE:
        detail = f"amount: a credit cannot take a balance above {format_amount(LARGEST_BALANCE)}."
        raise RefusedError(Code.INVALID_REQUEST, detail, "amount")


async def credit(transaction: Transaction, new: Deposit) -> None:
    wallet = await open_wallet(transaction, new.player, new.currency)
    require_room(wallet, new.amount)
    transaction.write(
        "INSERT INTO deposits (id, player, currency, amount, reference, state, time, withdraw_only) "
        "VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
        *(new.id, new.player, new.currency, format_amount(new.amount), new.reference, new.state, new.time),
        int(new.withdraw_only),
    )
    wallet.post("deposit", new.id, new.time, **new.crediting_legs())
    record_event(transaction, "deposit.credited", new.time, {"deposit": new.id, **new.facts()})


async def reverse(transaction: Transaction, deposit: Deposit, reason: str, now: int) -> None:
    """Cancels all the player's unclaimed withdrawals, so that no money leaves before the operator looks."""
    for withdrawal in await open_withdrawals(transaction, deposit.player):
        if withdrawal.is_unclaimed:
            await release(transaction, withdrawal, WithdrawalState.CANCELLED, "A deposit was reversed.", now)
    wallet = await open_wallet(transaction, deposit.player, deposit.currency)
    legs = wallet.taking_legs(deposit.amount, withdraw_only_first=deposit.withdraw_only)
    wallet.post("deposit-reversal", deposit.id, now, cashier=deposit.amount, **legs)
    deposit.state, deposit.reason, deposit.shortfall = "reversed", reason, -legs["shortfall"]
    transaction.write(
        "UPDATE deposits SET state = ?, reason = ?, shortfall = ? WHERE id = ?",
        *(deposit.state, reason, format_amount(deposit.shortfall), deposit.id),
    )
    data = {"deposit": deposit.id, **deposit.facts(), **deposit.reversal_facts()}
    record_event(transaction, "deposit.reversed", now, data)
