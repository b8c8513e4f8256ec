"""Books money that moved in the history that a restore lost. Callers hold the player's lock.

What has moved is a fact, so nothing here is refused for lack of funds. The house covers what an account
lacks, as a debt, and recovers it once the funds turn up. Entries add up the same in any order, so it does not
matter which the operator did first: a step by hand, or the replay.
"""

from collections import defaultdict
from dataclasses import dataclass

import orjson

from cutcard.base.errors import Code, RefusedError
from cutcard.cashier.withdrawals.addresses import is_same_address
from cutcard.cashier.withdrawals.events import WithdrawalState
from cutcard.cashier.withdrawals.withdrawal import (
    Withdrawal,
    find_withdrawal,
    hold,
    mark_sent,
    open_withdrawals,
    release,
    reopen,
)
from cutcard.house.house import House
from cutcard.house.state import read_state
from cutcard.ledger.debts import debt_of
from cutcard.ledger.entries import PLAYER_ACCOUNTS, Legs, Origin, PlayerAccount, load_legs, negated, sum_legs
from cutcard.ledger.reconciliations import post_reconciliation
from cutcard.ledger.wallet import Wallet, open_wallet
from cutcard.recovery.events import ENTRY_CORRECTED, CorrectionData
from cutcard.recovery.lost_entries import SPENDING_ACCOUNTS, lost_legs
from cutcard.recovery.lost_event import LostEvent
from cutcard.store.base import Transaction
from cutcard.store.references import reference_key
from cutcard_verify.protocol.encoding import format_amount

DISPLACED = "Its money had left the house before a restore."
# A backup that was taken while frozen brings its covers with it.
_COVERS = """
    SELECT ledger.player, ledger.currency, legs
    FROM reconciliations JOIN ledger ON subject = reconciliations.id
    WHERE account = 'shortfall' AND is_replayed = 0
    AND epoch > (SELECT COALESCE(MAX(epoch), 0) FROM restores WHERE unfrozen IS NOT NULL)
"""


def require_payout(lost: Withdrawal) -> None:
    if lost.payout <= 0:
        raise RefusedError(Code.INVALID_REQUEST, "fee: it is part of the amount, so it must be less.", "fee")


@dataclass(frozen=True)
class Reconciler:
    house: House
    transaction: Transaction
    epoch: int
    now: int

    async def is_first_sight(self, name: str) -> bool:
        """Of an event, or of a step: a feed that spans an earlier restore may tell of one step twice."""
        note = "INSERT INTO seen_events (id) VALUES (?) ON CONFLICT (id) DO NOTHING RETURNING id"
        return await self.transaction.row(note, name) is not None

    async def wallet(self, event: LostEvent) -> Wallet:
        return await open_wallet(self.transaction, event.text("player"), event.currency)

    async def book(
        self, event: LostEvent, origin: Origin, stated: Legs, *accounts: PlayerAccount
    ) -> Legs | None:
        """Posts the event's legs, less what a step by hand has posted. None where it was replayed before."""
        if not await self.is_first_sight(f"{origin.cause} {origin.subject}"):
            return None
        wallet = await self.wallet(event)
        query = "SELECT legs FROM ledger WHERE subject = ? AND currency = ? AND cause = ?"
        posted = await self.transaction.rows(query, origin.subject, wallet.currency, origin.cause)
        undone = negated(sum_legs(load_legs(row["legs"]) for row in posted))
        legs = lost_legs(event, stated, wallet.balance.after(undone), accounts)
        missing = sum_legs([legs, undone])
        wallet.require_room(sum(missing.get(account, 0) for account in PLAYER_ACCOUNTS))
        self._cover(wallet, missing, origin.subject)
        origin.attempt = len(posted)
        wallet.post(origin, missing)
        if posted and missing:
            data = CorrectionData(player=wallet.player, currency=wallet.currency, subject=origin.subject)
            ENTRY_CORRECTED.record(self.transaction, self.now, data)
        return legs

    async def stored_withdrawal(self, lost: Withdrawal) -> Withdrawal | None:
        query = "SELECT * FROM withdrawals WHERE (player = ? AND reference = ?) OR id = ?"
        if not (row := await self.transaction.row(query, lost.player, lost.reference, lost.id)):
            return None
        stored = Withdrawal.from_row(row)
        names = ("player", "reference", "currency", "amount")
        is_same = all(getattr(stored, name) == getattr(lost, name) for name in names)
        if not (is_same and is_same_address(stored.address, lost.address)):
            detail = f"reference: it names {stored.id}, which has another currency, amount or address."
            raise RefusedError(Code.CONFLICT, detail, "reference")
        return stored

    async def hold(self, lost: Withdrawal) -> None:
        """For a withdrawal whose request is not known."""
        wallet = await open_wallet(self.transaction, lost.player, lost.currency)
        await self._make_room(wallet, lost)
        await hold(self.transaction, lost)

    async def record_payment(
        self, lost: Withdrawal, payer: str, transaction_id: str, is_fee_known: bool
    ) -> Withdrawal:
        """Afterwards the player's reference names a sent withdrawal, and so can never pay again."""
        stored = await self.stored_withdrawal(lost)
        if stored and is_fee_known and stored.fee != lost.fee:
            await self._correct_fee(stored, lost)
        if stored and lost.automatic:
            stored.automatic = True
            self.transaction.update("withdrawals", stored.id, automatic=1)
        if stored and stored.state is WithdrawalState.SENT:
            if reference_key(stored.transaction_id or "") != reference_key(transaction_id):
                detail = f"transaction_id: {stored.id} is already recorded as sent, with another."
                raise RefusedError(Code.CONFLICT, detail, "transaction_id")
            return stored
        if stored is None:
            await self.hold(lost)
        elif not stored.is_open:
            wallet = await open_wallet(self.transaction, stored.player, stored.currency)
            await self._make_room(wallet, stored)
            if not (await read_state(self.transaction)).frozen:
                # No replay can now show where its money lay, and no unfreezing will even the accounts out.
                stored.from_withdraw_only = min(stored.amount, wallet.balance.withdraw_only)
            await self.reopen(stored)
        paid = stored or lost
        paid.payer, paid.approved = paid.payer or payer, paid.approved or self.now
        await mark_sent(self.transaction, paid, transaction_id, self.now)
        return paid

    async def reopen(self, released: Withdrawal) -> None:
        wallet = await open_wallet(self.transaction, released.player, released.currency)
        self._cover(wallet, released.reservation.legs(), released.id)
        await reopen(self.transaction, released, self.now)

    async def reopen_displaced(self) -> None:
        """Before a replay, which may bring the funds that seemed to be missing."""
        for row in await self.transaction.rows("DELETE FROM displaced_withdrawals RETURNING withdrawal"):
            if (displaced := await find_withdrawal(self.transaction, row[0])).state == "cancelled":
                await self.reopen(displaced)

    async def recover_covers(self) -> None:
        """Each from the account that it went to, so that a whole replay leaves every account as it was."""
        for wallet, covered in await self._covers():
            for account in SPENDING_ACCOUNTS:
                await self._recover(wallet, covered.get(account, 0), account)

    async def settle_covers(self) -> None:
        """At the end of the freeze, from whatever the player has. The rest stays a debt."""
        await self.recover_covers()
        for wallet, covered in await self._covers():
            debt = await debt_of(self.transaction, wallet.player, wallet.currency)
            owed = min(-covered.get("shortfall", 0), debt.from_restores)
            await self._displace(wallet, owed)
            for account in SPENDING_ACCOUNTS:
                owed -= await self._recover(wallet, owed, account)
        self.transaction.write("DELETE FROM displaced_withdrawals")

    async def _correct_fee(self, stored: Withdrawal, paid: Withdrawal) -> None:
        """Moves money between two accounts of the house's, so the player's balance stays as it is."""
        if stored.signed:
            if not paid.signed:
                detail = f"fee: the player signed {stored.id} with a fee of {format_amount(stored.fee)}."
                raise RefusedError(Code.CONFLICT, detail, "fee")
            # The signature covers the address's spelling, which may differ between the two requests.
            stored.signed, stored.address = paid.signed, paid.address
            signed = orjson.dumps(paid.signed).decode()
            self.transaction.update("withdrawals", stored.id, signed=signed, address=paid.address)
        correction = sum_legs([paid.shares, negated(stored.shares)])
        stored.fee = paid.fee
        self.transaction.update("withdrawals", stored.id, fee=format_amount(stored.fee))
        if stored.state is WithdrawalState.SENT:
            query = "SELECT COUNT(*) FROM ledger WHERE subject = ? AND cause = 'withdrawal-sent'"
            attempt = await self.transaction.value(query, stored.id)
            wallet = await open_wallet(self.transaction, stored.player, stored.currency)
            wallet.post(Origin("withdrawal-sent", stored.id, self.now, attempt=attempt), correction)
            data = CorrectionData(player=stored.player, currency=stored.currency, subject=stored.id)
            ENTRY_CORRECTED.record(self.transaction, self.now, data)

    def _cover(self, wallet: Wallet, legs: Legs, subject: str) -> None:
        for account in SPENDING_ACCOUNTS:
            lacking = max(0, -getattr(wallet.balance.after(legs), account))
            post_reconciliation(wallet, "shortfall", lacking, subject, self.now, account)

    async def _covers(self) -> list[tuple[Wallet, Legs]]:
        entries = defaultdict(list)
        for row in await self.transaction.rows(_COVERS):
            entries[row["player"], row["currency"]].append(load_legs(row["legs"]))
        return [(await open_wallet(self.transaction, *key), sum_legs(legs)) for key, legs in entries.items()]

    async def _recover(self, wallet: Wallet, most: int, account: PlayerAccount) -> int:
        debt = await debt_of(self.transaction, wallet.player, wallet.currency)
        taken: int = max(0, min(most, debt.from_restores, getattr(wallet.balance, account)))
        post_reconciliation(wallet, "shortfall", -taken, wallet.player, self.now, account)
        return taken

    async def _make_room(self, wallet: Wallet, withdrawal: Withdrawal) -> None:
        await self._displace(wallet, withdrawal.amount)
        lacking = max(0, withdrawal.amount - wallet.balance.withdrawable)
        post_reconciliation(wallet, "shortfall", lacking, withdrawal.id, self.now)

    async def _displace(self, wallet: Wallet, needed: int) -> None:
        """Cancels unclaimed withdrawals, as the player may have done to make the payment that needs this."""
        for waiting in reversed(await open_withdrawals(self.transaction, wallet.player)):
            if (
                needed > wallet.balance.withdrawable
                and waiting.is_unclaimed
                and waiting.currency == wallet.currency
            ):
                await release(self.transaction, waiting, WithdrawalState.CANCELLED, DISPLACED, self.now)
                self.transaction.write(
                    "INSERT INTO displaced_withdrawals SELECT ? FROM house WHERE frozen = 1", waiting.id
                )
