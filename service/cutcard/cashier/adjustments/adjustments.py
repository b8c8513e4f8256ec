"""Adjustments: the operator's corrections to a balance, each with a reason, once for each reference."""

from dataclasses import dataclass
from typing import Self

from cutcard.base.errors import Code, RefusedError
from cutcard.base.identifiers import new_id
from cutcard.base.money import load_amount, require_whole_units
from cutcard.cashier.adjustments.events import ADJUSTED, AdjustmentFacts
from cutcard.cashier.second_key.approvals import Act, FirstApproval, wait_for_second_key
from cutcard.house.house import House
from cutcard.house.state import require_in_service, require_unfrozen
from cutcard.ledger.debts import debt_of
from cutcard.ledger.entries import HouseAccount, Origin
from cutcard.ledger.wallet import open_wallet
from cutcard.players.player import find_player
from cutcard.store.base import Row, Transaction, from_columns
from cutcard.store.references import reference_key, resolve_reference
from cutcard_verify.protocol.encoding import Json, format_amount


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
    repays_debt: bool = False

    @classmethod
    def from_row(cls, row: Row) -> Self:
        return from_columns(cls, row, change=load_amount(row["change"]), repays_debt=bool(row["repays_debt"]))

    @property
    def other_side(self) -> HouseAccount:
        return "shortfall" if self.repays_debt else "adjustments"

    def facts(self) -> AdjustmentFacts:
        return {
            "player": self.player,
            "currency": self.currency,
            "direction": "credit" if self.change > 0 else "debit",
            "amount": format_amount(abs(self.change)),
            "reason": self.reason,
            "reference": self.reference,
            "repays_debt": self.repays_debt,
        }


async def adjust_balance(
    house: House, player: str, currency: str, change: int, reason: str, reference: str, repays_debt: bool
) -> Adjustment | FirstApproval:
    async with house.transaction(player, f"adjustment-reference:{reference_key(reference)}") as transaction:
        await require_in_service(transaction)
        await find_player(transaction, player)
        require_whole_units(change, currency, "amount")
        reference = await resolve_reference(transaction, "adjustments", reference)
        new = Adjustment(
            new_id("adj"), player, currency, change, reason, reference, house.clock(), repays_debt
        )
        if row := await transaction.row("SELECT * FROM adjustments WHERE reference = ?", reference):
            earlier = Adjustment.from_row(row)
            if earlier.facts() != new.facts():
                raise RefusedError(Code.CONFLICT, "reference: it names another adjustment.", "reference")
            return earlier
        if repays_debt:
            await _require_debt(transaction, new)
        act = Act("adjustment", reference, player, currency, change, reason)
        if waiting := await wait_for_second_key(house, transaction, act):
            return waiting
        wallet = await open_wallet(transaction, player, currency)
        origin = Origin("adjustment", new.id, new.time, reason)
        if change > 0:
            wallet.credit(origin, change, new.other_side)
        else:
            wallet.require_withdrawable(-change, "This debit", "amount")
            wallet.take_back(origin, -change, new.other_side, "available", "withdraw_only")
        record_adjustment(transaction, new)
        return new


def record_adjustment(transaction: Transaction, new: Adjustment) -> None:
    stored: Json = {"change": format_amount(new.change), "repays_debt": int(new.repays_debt)}
    transaction.insert("adjustments", **vars(new) | stored)
    ADJUSTED.record(transaction, new.time, {"adjustment": new.id, **new.facts()})


async def _require_debt(transaction: Transaction, repayment: Adjustment) -> None:
    # Until a restore is reconciled, the debt may be another than it seems.
    await require_unfrozen(transaction)
    owed = (await debt_of(transaction, repayment.player, repayment.currency)).total
    if not 0 < -repayment.change <= owed:
        detail = f"repays_debt: it takes a debit of at most the debt, which is {format_amount(owed)}."
        raise RefusedError(Code.INVALID_REQUEST, detail, "repays_debt")
