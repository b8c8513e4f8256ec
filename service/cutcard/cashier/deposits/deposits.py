"""Deposits: money that has arrived, credited once for each reference, and reversed at most once."""

from dataclasses import dataclass
from typing import Literal, Self

from cutcard.base.errors import Code, RefusedError
from cutcard.base.identifiers import new_id
from cutcard.base.money import load_amount, require_whole_units
from cutcard.cashier.deposits.events import CREDITED, REVERSED, DepositFacts, ReversalData
from cutcard.cashier.second_key.approvals import Act, FirstApproval, wait_for_second_key
from cutcard.cashier.withdrawals.events import WithdrawalState
from cutcard.cashier.withdrawals.withdrawal import open_withdrawals, release
from cutcard.house.house import House
from cutcard.house.state import read_state, require_in_service
from cutcard.ledger.entries import Legs, Origin, PlayerAccount
from cutcard.ledger.wallet import open_wallet
from cutcard.players.player import find_player
from cutcard.players.protection.guards import is_withdraw_only
from cutcard.store.base import Reader, Row, Transaction, from_columns
from cutcard.store.references import reference_key, resolve_reference
from cutcard_verify.protocol.encoding import Json, format_amount

DepositState = Literal["credited", "reversed"]


@dataclass
class Deposit:
    id: str
    player: str
    currency: str
    amount: int
    reference: str
    state: DepositState
    time: int
    withdraw_only: bool = False
    reason: str | None = None
    shortfall: str | None = None
    repaid: int = 0
    """The part that went to the debt which an earlier reversal of the same payment left."""

    @classmethod
    def from_row(cls, row: Row) -> Self:
        return from_columns(
            cls,
            row,
            amount=load_amount(row["amount"]),
            withdraw_only=bool(row["withdraw_only"]),
            repaid=load_amount(row["repaid"]),
        )

    @property
    def accounts(self) -> tuple[PlayerAccount, PlayerAccount]:
        """The one that it went to, and the one that a reversal takes from next."""
        return ("withdraw_only", "available") if self.withdraw_only else ("available", "withdraw_only")

    def facts(self) -> DepositFacts:
        facts: DepositFacts = {
            "player": self.player,
            "currency": self.currency,
            "amount": format_amount(self.amount),
            "reference": self.reference,
            "withdraw_only": self.withdraw_only,
        }
        if self.repaid:
            facts["repaid"] = format_amount(self.repaid)
        return facts

    def credit_legs(self) -> Legs:
        return {
            self.accounts[0]: self.amount - self.repaid,
            "shortfall": self.repaid,
            "cashier": -self.amount,
        }


def reference_lock(reference: str) -> str:
    return f"deposit-reference:{reference_key(reference)}"


async def find_deposit(reader: Reader, deposit_id: str) -> Deposit:
    row = await reader.row("SELECT * FROM deposits WHERE id = ?", deposit_id)
    if row is None:
        raise RefusedError(Code.NOT_FOUND, "There is no such deposit.")
    return Deposit.from_row(row)


async def credit_deposit(
    house: House, player: str, currency: str, amount: int, reference: str
) -> Deposit | FirstApproval:
    async with house.transaction(player, reference_lock(reference)) as transaction:
        await require_in_service(transaction)
        owner = await find_player(transaction, player)
        require_whole_units(amount, currency, "amount")
        reference = await resolve_reference(transaction, "deposits", reference)
        if row := await transaction.row("SELECT * FROM deposits WHERE reference = ?", reference):
            earlier = Deposit.from_row(row)
            if (earlier.player, earlier.currency, earlier.amount) != (player, currency, amount):
                detail = "reference: it already names a deposit with another player, currency or amount."
                raise RefusedError(Code.CONFLICT, detail, "reference")
            return earlier
        act = Act("deposit", reference, player, currency, amount)
        if waiting := await wait_for_second_key(house, transaction, act):
            return waiting
        deposit = Deposit(new_id("dep"), player, currency, amount, reference, "credited", house.clock())
        deposit.withdraw_only = await is_withdraw_only(transaction, owner, currency, amount, deposit.time)
        await credit(transaction, deposit, deposit.time)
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


async def credit(transaction: Transaction, new: Deposit, now: int) -> None:
    wallet = await open_wallet(transaction, new.player, new.currency)
    wallet.require_room(new.amount - new.repaid)
    wallet.post(Origin("deposit", new.id, now, reference=new.reference), new.credit_legs())
    record_credit(transaction, new)


def record_credit(transaction: Transaction, new: Deposit) -> None:
    row: Json = {"id": new.id, **new.facts(), "state": new.state, "time": new.time}
    transaction.insert("deposits", **row | {"withdraw_only": int(new.withdraw_only)})
    CREDITED.record(transaction, new.time, {"deposit": new.id, **new.facts()})


async def reverse(transaction: Transaction, deposit: Deposit, reason: str, now: int) -> None:
    """Cancels all the player's unclaimed withdrawals, so that no money leaves before the operator looks."""
    for withdrawal in await open_withdrawals(transaction, deposit.player):
        if withdrawal.is_unclaimed:
            await release(transaction, withdrawal, WithdrawalState.CANCELLED, "A deposit was reversed.", now)
    wallet = await open_wallet(transaction, deposit.player, deposit.currency)
    origin = Origin("deposit-reversal", deposit.id, now, reason, reference=deposit.reference)
    shortfall = wallet.take_back(origin, deposit.amount, "cashier", *deposit.accounts)
    record_reversal(transaction, deposit, reason, shortfall, now)


def record_reversal(
    transaction: Transaction, deposit: Deposit, reason: str, shortfall: int, now: int
) -> None:
    deposit.state, deposit.reason, deposit.shortfall = "reversed", reason, format_amount(shortfall)
    transaction.update("deposits", deposit.id, state="reversed", reason=reason, shortfall=deposit.shortfall)
    data = ReversalData(deposit=deposit.id, **deposit.facts(), reason=reason, shortfall=deposit.shortfall)
    REVERSED.record(transaction, now, data)
