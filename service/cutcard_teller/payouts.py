"""Starts payouts, always in this order: sign, save the bytes, claim, broadcast."""

from collections.abc import Iterator

from cutcard.client.errors import RefusedError
from cutcard_teller.alerts import Alert, contained
from cutcard_teller.chain import Chain, ChainSettings, Stage, Transfer
from cutcard_teller.claims import claimed_transfer, order_of, payer_of, save_payout
from cutcard_teller.house import House
from cutcard_teller.screening import screen
from cutcard_teller.state import State, Step
from cutcard_verify.protocol.encoding import Json

# Any other refusal, as from a frozen house, leaves open whether an earlier try got the claim.
_NOT_OURS = ("conflict", "account-restricted", "not-found")


class Payouts:
    def __init__(self, state: State, house: House, chain: Chain, settings: ChainSettings) -> None:
        self._state, self._house, self._chain, self._settings = state, house, chain, settings

    def resume(self) -> Iterator[Alert]:
        """Takes up the claims that the state lacks, and settles those that had no answer."""
        for withdrawal in self._house.withdrawals(state="claimed"):
            if claimed := claimed_transfer(withdrawal):
                yield from contained(claimed.id, self._adopt(claimed, withdrawal))
        if not self._house.is_frozen:
            for transfer in self._state.transfers(Step.SIGNED):
                yield from contained(transfer.id, self._claim(transfer))

    def pay(self) -> Iterator[Alert]:
        if self._house.is_frozen:
            return
        for withdrawal in self._house.withdrawals(state="approved"):
            if withdrawal["currency"] not in self._settings.currencies or self._is_known(withdrawal["id"]):
                continue
            if objection := screen(self._state, self._settings, withdrawal):
                yield objection
                continue
            yield from contained(withdrawal["id"], self._pay(withdrawal))

    def _pay(self, withdrawal: Json) -> Iterator[Alert]:
        order = order_of(withdrawal)
        signed = self._chain.sign(order)
        transfer = Transfer(withdrawal["id"], order, signed.spends, signed.transaction_id, [signed])
        save_payout(self._state, transfer, withdrawal, Step.SIGNED, self._state.clock())
        yield from self._claim(transfer)

    def _claim(self, transfer: Transfer) -> Iterator[Alert]:
        try:
            reply = self._house.take_step(transfer.id, "claim", payer=payer_of(transfer))
        except RefusedError as refusal:
            if refusal.code not in _NOT_OURS:
                raise
            self._drop_unless_sent(transfer)
            yield Alert("claim-refused", f"{transfer.id}: {refusal}")
            return
        if reply["state"] != "claimed":
            self._drop_unless_sent(transfer)
            return
        self._state.set_step(transfer.id, Step.SENDING)
        self._chain.broadcast(transfer.versions[0])

    def _drop_unless_sent(self, transfer: Transfer) -> None:
        """This state may be an old copy, whose original went on to broadcast these bytes."""
        progress = self._chain.progress(transfer)
        is_out = (
            progress.transaction_id == transfer.first_transaction_id and progress.stage is not Stage.UNSEEN
        )
        # A second teller may have made the very same bytes for another withdrawal.
        select = "SELECT 1 FROM transfers WHERE first_transaction_id = ? AND id != ?"
        if is_out and not self._state.row(select, transfer.first_transaction_id, transfer.id):
            self._state.set_step(transfer.id, Step.SENDING)
        else:
            self._state.write("DELETE FROM transfers WHERE id = ?", transfer.id)

    def _adopt(self, transfer: Transfer, withdrawal: Json) -> Iterator[Alert]:
        if transfer.order.currency not in self._settings.currencies or self._is_known(transfer.id):
            return
        stage = self._chain.progress(transfer).stage
        if stage is Stage.FOREIGN:
            message = f"{transfer.id} was claimed by a teller with other keys. Check this teller's phrase."
            yield Alert("foreign-claim", message)
        # The house could have made the claim up, so it earns no signature that a withdrawal would not.
        elif stage is Stage.UNSEEN and (objection := screen(self._state, self._settings, withdrawal)):
            yield objection
        else:
            save_payout(self._state, transfer, withdrawal, Step.SENDING, self._state.clock())

    def _is_known(self, withdrawal_id: str) -> bool:
        """Where the house still lists one that has ended, it is told the end again."""
        self._state.write(
            "UPDATE payouts SET is_due = 1 WHERE id = ?1 AND NOT is_due "
            "AND (SELECT step FROM transfers WHERE id = ?1) IN ('paid', 'failed')",
            withdrawal_id,
        )
        return self._state.row("SELECT 1 FROM transfers WHERE id = ?", withdrawal_id) is not None
