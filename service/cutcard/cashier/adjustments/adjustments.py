"""Adjustments: the operator's corrections to a balance, each with a reason, once for each reference."""

from dataclasses import dataclass
from typing import Self

from cutcard.base.errors import Code, RefusedError
from cutcard.base.identifiers import new_id
from cutcard.base.money import load_amount, require_whole_units
from cutcard.cashier.deposits.deposits import require_room
from cutcard.events.record import record_event
from cutcard.house.house import House
from cutcard.house.state import read_state
from cutcard.ledger.wallet import open_wallet
from cutcard.players.player import find_player
from cutcard.store.base import Row, Transaction
from cutcard.store.references import reference_key, resolve_reference
from cutcard_verify.protocol.encoding import Json, format_amount, format_time


@dataclass
class Adjustment:
    id: str
    player: str
    currency: str
    change: int
    """Negative for a debit."""
    reason: str
    reference: str
    time: int

    @classmethod
    def from_row(cls, row: Row) -> Self:
        change = load_amount(row["change"])
        return cls(
            row["id"], row["player"], row["currency"], change, row["reason"], row["reference"], row["time"]
        )

    def facts(self) -> Json:
        return {
            "player": self.player,
            "currency": self.currency,
            "direction": "credit" if self.change > 0 else "debit",
            "amount": format_amount(abs(self.change)),
            "reason": self.reason,
            "reference": self.reference,
        }

    def view(self) -> Json:
        return {"id": self.id, **self.facts(), "time": format_time(self.time)}


async def adjust_balance(
    house: House, player: str, currency: str, change: int, reason: str, reference: str
) -> Adjustment:
    async with house.transaction(player, f"adjustment-reference:{reference_key(reference)}") as transaction:
        await read_state(transaction)
        await find_player(transaction, player)
        require_whole_units(change, currency, "amount")
        reference = await resolve_reference(transaction, "adjustments", reference)
        new = Adjustment(new_id("adj"), player, currency, change, reason, reference, house.clock())
        if row := await transaction.row("SELECT * FROM adjustments WHERE reference = ?", reference):
            earlier = Adjustment.from_row(row)
            if earlier.facts() != new.facts():
                raise RefusedError(
                    Code.CONFLICT, "reference: it already names another adjustment.", "reference"
                )
            return earlier
        await adjust(transaction, new)
        return new


async def adjust(transaction: Transaction, new: Adjustment) -> None:
    wallet = await open_wallet(transaction, new.player, new.currency)
    if new.change > 0:
        require_room(wallet, new.change)
        legs = {"available": new.change}
    else:
        wallet.require_withdrawable(-new.change, "This debit", "amount")
        legs = wallet.taking_legs(-new.change)
    transaction.write(
        "INSERT INTO adjustments (id, player, currency, change, reason, reference, time) "
        "VALUES (?, ?, ?, ?, ?, ?, ?)",
        *(new.id, new.player, new.currency, format_amount(new.change), new.reason, new.reference, new.time),
    )
    wallet.post("adjustment", new.id, new.time, adjustments=-new.change, **legs)
    record_event(transaction, "balance.adjusted", new.time, {"adjustment": new.id, **new.facts()})
