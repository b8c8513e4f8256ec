"""Sees each signed transfer through to its end, and starts those that no player asked for."""

import secrets
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from cutcard_teller.alerts import Alert, alert_about, contained
from cutcard_teller.chain import (
    COINS_UNDONE,
    CannotSendError,
    Chain,
    ChainSettings,
    Order,
    Progress,
    Purpose,
    Stage,
    Transfer,
    TroubleError,
)
from cutcard_teller.claims import saved_withdrawal
from cutcard_teller.screening import PAID_ANOTHER, screen
from cutcard_teller.state import SetupError, State, Step

# An excess of less than a hundredth of the ceiling is not worth a network fee.
_LEAST_COLD_MOVE_DIVISOR = 100
_PAID_BY = "SELECT is_due FROM transfers JOIN payouts USING (id) WHERE transaction_id = ? AND step = 'paid'"


class Transfers:
    def __init__(self, state: State, chain: Chain, settings: ChainSettings) -> None:
        self._state, self._chain, self._settings = state, chain, settings

    def follow(self) -> Iterator[Alert]:
        state = self._state
        for row in state.rows("SELECT * FROM transfers WHERE network = ? AND is_in_doubt", state.network):
            try:
                self._resolve_doubt(state.transfer_from(row), Step(row["step"]))
            except CannotSendError as trouble:
                yield alert_about(row["id"], trouble)
        for transfer in state.transfers(Step.SENDING):
            yield from contained(transfer.id, self._follow(transfer))

    def _follow(self, transfer: Transfer) -> Iterator[Alert]:
        progress = self._chain.progress(transfer)
        if progress.stage is Stage.STRANDED:
            yield from self._wait_for_a_person(transfer)
            return
        self._state.set_fact(_given_up(transfer.id), None)
        if progress.stage in (Stage.PAID, Stage.FAILED):
            self._end(transfer, progress)
        elif progress.stage is Stage.FOREIGN:
            yield Alert("foreign-claim", f"{transfer.id} spends what is not this wallet's.")
        elif progress.stage is not Stage.MINED:
            yield from self._push(transfer, progress)

    def _wait_for_a_person(self, transfer: Transfer) -> Iterator[Alert]:
        if self._state.fact(_given_up(transfer.id)):
            self._chain.abandon(transfer)
            self._end(transfer, Progress(Stage.FAILED, reason=COINS_UNDONE))
        else:
            yield _stranded(transfer)

    def _resolve_doubt(self, transfer: Transfer, step: Step) -> None:
        state = self._state
        stands = self._chain.progress(transfer).stage.value == step.value
        is_payout = transfer.order.purpose is Purpose.PAYOUT
        with state.transaction():
            if is_payout and not stands:
                message = f"A reorganisation reached {transfer.id}, which had ended as {step}."
                state.add_incident("payout-reorganised", message)
            # A payout that failed has been refunded, so it is never pushed again.
            is_over = stands or (is_payout and step is Step.FAILED)
            state.set_step(transfer.id, step if is_over else Step.SENDING)

    def _end(self, transfer: Transfer, progress: Progress) -> None:
        state, purpose = self._state, transfer.order.purpose
        if progress.stage is Stage.PAID and purpose is Purpose.PAYOUT:
            twin = state.row(_PAID_BY, progress.transaction_id)
            if twin is None and self._gives_way(transfer):
                return
            if twin:
                # Not before the house has the twin as sent, or two tellers could each refund another.
                if twin["is_due"]:
                    return
                progress = replace(progress, stage=Stage.FAILED, reason=PAID_ANOTHER)
        with state.transaction():
            state.end_transfer(transfer.id, progress)
            if progress.stage is Stage.FAILED and purpose in (Purpose.PAYOUT, Purpose.COLD):
                state.add_incident(f"{purpose}-failed", f"{transfer.id}: {progress.reason}")

    def _gives_way(self, transfer: Transfer) -> bool:
        """Two tellers can make one transaction for two withdrawals. Both then count it for the lower id."""
        return any(
            other.id < transfer.id and (other.spends, other.order) == (transfer.spends, transfer.order)
            for other in self._state.transfers(Step.SENDING)
        )

    def _push(self, transfer: Transfer, progress: Progress) -> Iterator[Alert]:
        state, patience = self._state, self._settings.replace_after_blocks
        [row] = state.rows("SELECT first_height, height FROM transfers WHERE id = ?", transfer.id)
        if state.height - row["first_height"] >= 2 * patience:
            message = (
                f"{transfer.id} has waited {2 * patience} blocks or more. "
                "The teller keeps raising its fee, as far as the settings allow."
            )
            yield Alert("transfer-stuck", message)
        is_unseen = progress.stage is Stage.UNSEEN
        if state.height - row["height"] >= patience or (is_unseen and not transfer.versions):
            try:
                self._replace(transfer)
            except CannotSendError as trouble:
                yield alert_about(transfer.id, trouble)
            else:
                return
        if transfer.versions and (
            is_unseen or progress.transaction_id != transfer.versions[-1].transaction_id
        ):
            try:
                self._broadcast_best(transfer)
            except CannotSendError as trouble:
                if is_unseen:
                    yield alert_about(transfer.id, trouble)

    def _broadcast_best(self, transfer: Transfer) -> None:
        """The node may refuse the newest version, as when the wallet cannot cover its fee."""
        for version in reversed(transfer.versions[1:]):
            with suppress(CannotSendError):
                self._chain.broadcast(version)
                return
        self._chain.broadcast(transfer.versions[0])

    def _replace(self, transfer: Transfer) -> None:
        state = self._state
        if not transfer.versions:  # All that we know of it is the house's word.
            withdrawal = saved_withdrawal(state, transfer.id)
            # The feed's copy of a withdrawal lacks the account's key, and so waits for a person.
            if objection := screen(state, self._settings, {"withdrawal_key": None} | withdrawal):
                raise CannotSendError(objection.code, objection.message)
        version = self._chain.replace(transfer)
        if version.spends != transfer.spends:
            raise TroubleError("teller-error", f"A replacement of {transfer.id} could have paid it twice.")
        with state.transaction():
            if not transfer.versions:  # It counts towards the cap of the day on which we sign it.
                state.write("UPDATE transfers SET time = ? WHERE id = ?", state.clock(), transfer.id)
            state.add_version(transfer.id, version)
        self._chain.broadcast(version)

    def do_chores(self) -> Iterator[Alert]:
        for order in self._chain.chores():
            yield from self._start(order)

    def move_excess(self) -> Iterator[Alert]:
        for code, currency in self._settings.currencies.items():
            if currency.hot_ceiling is None or self._settings.cold_address is None:
                continue
            under_way = [each for each in self._state.open_transfers() if each.order.currency == code]
            if any(each.order.purpose is Purpose.COLD for each in under_way):
                continue
            payouts = [each for each in under_way if each.order.purpose is Purpose.PAYOUT]
            # Asked before the holdings, so that a block in between makes the excess too small, not too large.
            leaving = sum(each.order.amount for each in payouts if self._chain.is_still_held(each))
            excess = self._chain.holdings()[code].hot - leaving - currency.hot_ceiling
            if excess >= currency.hot_ceiling // _LEAST_COLD_MOVE_DIVISOR:
                yield from self._start(Order(Purpose.COLD, code, excess, self._settings.cold_address))

    def _start(self, order: Order) -> Iterator[Alert]:
        try:
            signed = self._chain.sign(order)
            name = f"{order.purpose}_{secrets.token_hex(10)}"
            self._state.add_transfer(Transfer(name, order, signed.spends, signed.transaction_id, [signed]))
            self._chain.broadcast(signed)
        except CannotSendError as trouble:
            yield alert_about(f"A {order.purpose} transfer of {order.currency}", trouble)


def give_up(state: State, transfer_id: str) -> bool:
    """Has the next pass end a stranded transfer as failed. False where this network has no such transfer."""
    transfer = next((each for each in state.open_transfers() if each.id == transfer_id), None)
    if transfer is None:
        return False
    if _stranded(transfer)._asdict() not in (state.fact("status") or {}).get("alerts", []):
        raise SetupError(f"{transfer_id} is not stranded, so it may yet be paid. It has been left as it is.")
    state.set_fact(_given_up(transfer_id), True)
    return True


def _given_up(transfer_id: str) -> str:
    return f"given_up:{transfer_id}"


def _stranded(transfer: Transfer) -> Alert:
    message = (
        f"{transfer.id} spends {transfer.spends}, which a reorganisation has taken away. "
        "Only if that can never be mined again, run `cutcard-teller give-up`."
    )
    return Alert("transfer-stranded", message)
