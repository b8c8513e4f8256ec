"""Brings a payment's deposits into line with how it stands on the chain. Callers hold its owner's lock.

A payment's first deposit has its key as reference. One that is credited again after a reversal has `KEY #2`,
and so on. They are always looked up by those references, so a deposit that the operator made by hand, or that
a replay brought back, is never made a second time.
"""

from dataclasses import dataclass
from typing import Self

from cutcard.base.identifiers import new_id
from cutcard.base.money import load_amount
from cutcard.cashier.deposits import deposits
from cutcard.cashier.deposits.deposits import Deposit
from cutcard.cashier.payments.payment import (
    IS_UNCREDITED,
    Payment,
    payments_where,
    read_payment,
    record_change,
)
from cutcard.cashier.terms.terms import read_terms
from cutcard.ledger.debts import debt_of
from cutcard.players.player import find_player
from cutcard.players.protection.guards import is_withdraw_only
from cutcard.store.base import Reader, Transaction
from cutcard.store.references import SPELLINGS, reference_key, resolve_reference

# A reversal for any other reason is the operator's own, which no report undoes.
UNDONE_BY_THE_CHAIN = "The chain was reorganised, and this payment is no longer confirmed."


@dataclass
class Credits:
    """The deposits under a payment's references, oldest first."""

    payment: Payment
    deposits: list[Deposit]

    @classmethod
    async def read(cls, reader: Reader, payment: Payment) -> Self:
        found = cls(payment, [])
        query = f"SELECT * FROM deposits WHERE reference IN ({SPELLINGS}) ORDER BY seq"
        while row := await reader.row(query, "deposits", reference_key(found.next_reference)):
            found.deposits.append(Deposit.from_row(row))
        return found

    @property
    def next_reference(self) -> str:
        key = self.payment.key
        return f"{key} #{len(self.deposits) + 1}" if self.deposits else key

    @property
    def stranger(self) -> Deposit | None:
        """One that was made by hand under such a reference, for another player or amount."""
        own = (self.payment.player, self.payment.currency, self.payment.amount)
        return next((one for one in self.deposits if (one.player, one.currency, one.amount) != own), None)

    def link(self, transaction: Transaction) -> None:
        """Makes the last of them the payment's deposit."""
        if self.deposits and not self.stranger:
            transaction.update("payments", self.payment.id, deposit=self.deposits[-1].id)


async def settle(transaction: Transaction, payment: Payment, is_frozen: bool, now: int) -> None:
    """The caller records this payment's change. Those of any that are credited with it are recorded here."""
    if payment.player is None:
        return
    credits = await Credits.read(transaction, payment)
    if credits.stranger:
        return
    if not credits.deposits:
        if payment.status == "confirmed":
            await credit_if_enough(
                transaction, payment.player, payment.currency, payment.network, now, payment.id
            )
        return
    if payment.status == "seen" and payment.deposit is None:
        return  # The operator has chosen to credit it before its depth.
    credits.link(transaction)
    if is_frozen:
        return  # A replay may yet bring these very steps, with the debt that they left or repaid.
    last = credits.deposits[-1]
    if payment.status != "confirmed" and last.state == "credited":
        await deposits.reverse(transaction, last, UNDONE_BY_THE_CHAIN, now)
    elif payment.status == "confirmed" and last.reason == UNDONE_BY_THE_CHAIN:
        # The operator may have collected some of the debt meanwhile.
        debt = await debt_of(transaction, last.player, last.currency)
        repaid = max(0, min(load_amount(last.shortfall or "0"), debt.total))
        await _credit(transaction, credits, payment.player, repaid, now)


async def settle_after_freeze(transaction: Transaction, now: int) -> None:
    """In the transaction that unfreezes the house."""
    for row in await transaction.rows("SELECT id FROM payments WHERE frozen_epoch IS NOT NULL ORDER BY seq"):
        payment = await read_payment(transaction, row["id"])
        await settle(transaction, payment, False, now)
        await record_change(transaction, payment.id, payment, now)
    transaction.write("UPDATE payments SET frozen_epoch = NULL WHERE frozen_epoch IS NOT NULL")


async def credit_if_enough(
    transaction: Transaction, player: str, currency: str, network: str, now: int, reported: str | None = None
) -> None:
    """Credits a player's waiting payments once together they reach the least deposit.

    Records the change of each but the one whose id is `reported`.
    """
    condition = f"{IS_UNCREDITED} AND player = ? AND network = ? AND currency = ?"
    waiting = await payments_where(transaction, condition, player, network, currency)
    least = (await read_terms(transaction, currency, network)).least_deposit
    if sum(one.amount for one in waiting) < least:
        return
    # Only now is it worth asking which of them the operator has credited by hand.
    found = [await Credits.read(transaction, one) for one in waiting]
    is_enough = sum(credits.payment.amount for credits in found if not credits.deposits) >= least
    for credits in found:
        if credits.deposits:
            credits.link(transaction)
        elif is_enough:
            await _credit(transaction, credits, player, 0, now)
        if credits.payment.id != reported:
            await record_change(transaction, credits.payment.id, credits.payment, now)


async def _credit(transaction: Transaction, credits: Credits, player: str, repaid: int, now: int) -> None:
    payment, owner = credits.payment, await find_player(transaction, player)
    reference = await resolve_reference(transaction, "deposits", credits.next_reference)
    new = Deposit(new_id("dep"), player, payment.currency, payment.amount, reference, "credited", now)
    new.withdraw_only = await is_withdraw_only(transaction, owner, payment.currency, payment.amount, now)
    new.repaid = repaid
    await deposits.credit(transaction, new, now)
    transaction.update("payments", payment.id, deposit=new.id)
