"""Books money that moved in the history that a restore lost. Callers hold the player's lock.

What has left the house is a fact, so nothing here is refused for lack of funds: the house books what the
player is short of.
"""

from collections import Counter
from dataclasses import dataclass

from cutcard.base.errors import Code, RefusedError
from cutcard.base.money import load_amount
from cutcard.cashier.debts import post_reconciliation
from cutcard.cashier.deposits.deposits import require_room
from cutcard.cashier.withdrawals.addresses import is_same_address
from cutcard.cashier.withdrawals.withdrawal import (
    Withdrawal,
    WithdrawalState,
    hold,
    mark_sent,
    open_withdrawals,
    release,
)
from cutcard.ledger.wallet import open_wallet
from cutcard.store.base import Reader, Transaction
from cutcard_verify.protocol.encoding import format_amount


async def shortfalls(reader: Reader) -> Counter[tuple[str, str]]:
    """What the house has made up and not got back, after any restore, by player and currency."""
    owed: Counter[tuple[str, str]] = Counter()
    for row in await reader.rows(
        "SELECT player, currency, change FROM reconciliations WHERE account = 'shortfall' ORDER BY player"
    ):
        owed[row["player"], row["currency"]] += load_amount(row["change"])
    return +owed


@dataclass(frozen=True)
class Reconciling:
    transaction: Transaction
    epoch: int
    now: int

    async def known_withdrawal(self, told: Withdrawal) -> Withdrawal | None:
        row = await self.transaction.row(
            "SELECT * FROM withdrawals WHERE (player = ? AND reference = ?) OR id = ?",
            *(told.player, told.reference, told.id),
        )
        if row is None:
            return None
        known = Withdrawal.from_row(row)
        names = ("player", "reference", "currency", "amount")
        is_same = all(getattr(known, name) == getattr(told, name) for name in names)
        if not (is_same and is_same_address(known.address, told.address)):
            detail = f"reference: it names {known.id}, which has another currency, amount or address."
            raise RefusedError(Code.CONFLICT, detail, "reference")
        return known

    async def record_payment(self, told: Withdrawal, payer: str, transaction_id: str) -> Withdrawal:
        """Afterwards the player's reference names a sent withdrawal, and so can never pay again."""
        known = await self.known_withdrawal(told)
        if known and known.state is WithdrawalState.SENT:
            if known.transaction_id != transaction_id:
                detail = f"transaction_id: {known.id} is already recorded as sent, with another."
                raise RefusedError(Code.CONFLICT, detail, "transaction_id")
            return known
        if known is None:
            await self.cover(told.player, told.currency, told.amount, told.id)
            await hold(self.transaction, told)
        elif not known.is_open:
            await self._hold_again(known)
        paid = known or told
        paid.payer, paid.approved = paid.payer or payer, paid.approved or self.now
        await mark_sent(self.transaction, paid, transaction_id, self.now)
        return paid

    async def book_result(
        self, player: str, currency: str, won: int, round_id: str, to: str = "house"
    ) -> None:
        wallet = await open_wallet(self.transaction, player, currency)
        if won > 0:
            require_room(wallet, won)
        elif wallet.balance.available < -won:
            post_reconciliation(wallet, "shortfall", -won - wallet.balance.available, round_id, self.now)
        post_reconciliation(wallet, to, won, round_id, self.now)

    async def cover(self, player: str, currency: str, needed: int, origin: str) -> None:
        """Unclaimed withdrawals go first: the player may have cancelled them to make this very payment."""
        wallet = await open_wallet(self.transaction, player, currency)

        def lacking() -> int:
            return max(0, needed - wallet.balance.available - wallet.balance.withdraw_only)

        for waiting in reversed(await open_withdrawals(self.transaction, player)):
            if lacking() and waiting.is_unclaimed and waiting.currency == currency:
                reason = "Its money had left the house before a restore."
                await release(self.transaction, waiting, WithdrawalState.CANCELLED, reason, self.now)
        post_reconciliation(wallet, "shortfall", lacking(), origin, self.now)

    async def recover_shortfalls(self) -> None:
        """From money credited since, so that it does not matter in which order the operator worked."""
        for (player, currency), owed in (await shortfalls(self.transaction)).items():
            wallet = await open_wallet(self.transaction, player, currency)
            legs = wallet.taking_legs(owed)
            taken = owed + legs["shortfall"]
            post_reconciliation(wallet, "shortfall", -taken, player, self.now, legs["withdraw_only"])

    async def _hold_again(self, released: Withdrawal) -> None:
        """It was ended in the restored store, and turns out to have been paid."""
        await self.cover(released.player, released.currency, released.amount, released.id)
        wallet = await open_wallet(self.transaction, released.player, released.currency)
        released.from_withdraw_only = min(released.amount, wallet.balance.withdraw_only)
        released.state, released.reason = WithdrawalState.CLAIMED, None
        self.transaction.write(
            "UPDATE withdrawals SET from_withdraw_only = ? WHERE id = ?",
            *(format_amount(released.from_withdraw_only), released.id),
        )
        wallet.post("withdrawal", released.id, self.now, **released.holding_legs())
