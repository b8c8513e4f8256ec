"""Deposits: money that has arrived, credited once for each reference."""

from dataclasses import dataclass
from typing import Self

from cutcard.errors import Code, RefusedError
from cutcard.events.record import record_event
from cutcard.house.house import House
from cutcard.house.state import read_state
from cutcard.identifiers import new_id
from cutcard.ledger.wallet import open_wallet
from cutcard.money import load_amount, require_whole_units
from cutcard.players.player import find_player
from cutcard.store.base import Row, Transaction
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

    @classmethod
    def from_row(cls, row: Row) -> Self:
        amount = load_amount(row["amount"])
        return cls(
            row["id"], row["player"], row["currency"], amount, row["reference"], row["state"], row["time"]
        )

    def view(self) -> Json:
        return {**vars(self), "amount": format_amount(self.amount), "time": format_time(self.time)}


async def credit_deposit(house: House, player: str, currency: str, amount: int, reference: str) -> Deposit:
    async with house.transaction(player, f"deposit-reference:{reference}") as transaction:
        await read_state(transaction)
        await find_player(transaction, player)
        require_whole_units(amount, currency, "amount")
        if row := await transaction.row("SELECT * FROM deposits WHERE reference = ?", reference):
            earlier = Deposit.from_row(row)
            if (earlier.player, earlier.currency, earlier.amount) != (player, currency, amount):
                detail = "reference: it already names a deposit with another player, currency or amount."
                raise RefusedError(Code.CONFLICT, detail, "reference")
            return earlier
        deposit = Deposit(new_id("dep"), player, currency, amount, reference, "credited", house.clock())
        await _credit(transaction, deposit)
        return deposit


async def _credit(transaction: Transaction, deposit: Deposit) -> None:
    wallet = await open_wallet(transaction, deposit.player, deposit.currency)
    if wallet.balance.total + deposit.amount > LARGEST_BALANCE:
        detail = f"amount: a deposit cannot take a balance above {format_amount(LARGEST_BALANCE)}."
        raise RefusedError(Code.INVALID_REQUEST, detail, "amount")
    amount = format_amount(deposit.amount)
    transaction.write(
        "INSERT INTO deposits (id, player, currency, amount, reference, state, time) "
        "VALUES (?, ?, ?, ?, ?, ?, ?)",
        *(
            deposit.id,
            deposit.player,
            deposit.currency,
            amount,
            deposit.reference,
            deposit.state,
            deposit.time,
        ),
    )
    wallet.post("deposit", deposit.id, deposit.time, available=deposit.amount, cashier=-deposit.amount)
    data = {
        "deposit": deposit.id,
        "player": deposit.player,
        "currency": deposit.currency,
        "amount": amount,
        "reference": deposit.reference,
    }
    record_event(transaction, "deposit.credited", deposit.time, data)
