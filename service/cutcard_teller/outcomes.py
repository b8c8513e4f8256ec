"""Tells the house how each payout ended, and notices where a restore has made it forget one."""

import shlex
import sqlite3
from collections.abc import Iterator

from cutcard.client.errors import RefusedError
from cutcard_teller.alerts import Alert
from cutcard_teller.claims import payer_of, saved_withdrawal
from cutcard_teller.house import House
from cutcard_teller.state import State, Step
from cutcard_verify.protocol.encoding import Json

_DUE = "SELECT * FROM payouts CROSS JOIN transfers USING (id) WHERE is_due AND network = ?"
_MOST_IN_A_PASS = 200
_DEFAULT_REASON = "The network did not carry the payment out."


def report_outcomes(state: State, house: House) -> Iterator[Alert]:
    agreed = 0
    for payout in state.rows(f"{_DUE} AND step != 'signed' ORDER BY time DESC", state.network):
        try:
            disagreement = _tell(state, house, payout)
        except RefusedError as refusal:
            if refusal.code not in ("conflict", "account-restricted"):
                raise
            disagreement = Alert("outcome-refused", f"{payout['id']}: {refusal}")
        if disagreement:
            yield disagreement
            continue
        state.write("UPDATE payouts SET is_due = 0, epoch = ? WHERE id = ?", house.epoch, payout["id"])
        agreed += 1
        if agreed == _MOST_IN_A_PASS:
            return


def reconcile_commands(state: State, house: House) -> Iterator[str]:
    """One for each payout that has been paid, and that the house does not have as sent."""
    for payout in state.rows(f"{_DUE} AND step = 'paid' ORDER BY time", state.network):
        saved = saved_withdrawal(state, payout["id"])
        found = _at_house(house, saved)
        if found is None or found["state"] != "sent":
            options = [
                f"--fee={saved['fee']}",
                f"--address={saved['address']}",
                f"--reference={saved['reference']}",
                f"--transaction-id={payout['transaction_id']}",
            ]
            arguments = [saved["player"], saved["amount"], saved["currency"], *options]
            yield f"cutcard reconcile paid {shlex.join(arguments)}"


def _tell(state: State, house: House, payout: sqlite3.Row) -> Alert | None:
    name, step, payer = payout["id"], payout["step"], payer_of(state.transfer_from(payout))
    found = _at_house(house, saved_withdrawal(state, name))
    if found and found["id"] == name and found["state"] == "approved" and not house.is_frozen:
        found = house.take_step(name, "claim", payer=payer)
    if found and found["state"] == "claimed" and found["payer"] == payer:
        if step == Step.PAID:
            house.take_step(found["id"], "sent", payer=payer, transaction_id=payout["transaction_id"])
        elif step == Step.FAILED:
            house.take_step(found["id"], "failed", payer=payer, reason=payout["reason"] or _DEFAULT_REASON)
        return None
    return _disagreement(state, payout, found)


def _disagreement(state: State, payout: sqlite3.Row, found: Json | None) -> Alert | None:
    name, step = payout["id"], payout["step"]
    if found and found["state"] == "sent":
        if step == Step.FAILED and found["payer"].startswith(f"teller:{payout['first_transaction_id']}"):
            message = f"{name} is sent at the house, but its coins never arrived. Make it up to the player."
            state.add_incident("payout-undone", message)
        return None
    if step == Step.FAILED:
        return None
    if step == Step.SENDING:
        message = f"{name} is on its way, and the house does not know. Do not record it as unpaid."
    else:
        message = f"{name} was paid, and the house does not have it as sent. Run `cutcard-teller reconcile`."
    return Alert("payout-unrecorded", message)


def _at_house(house: House, saved: Json) -> Json | None:
    """`cutcard reconcile paid` gives a new id to a withdrawal that the restore lost."""
    if found := house.withdrawal(saved["id"]):
        return found
    members = ("reference", "currency", "amount")
    alike = (
        each
        for each in house.withdrawals(player=saved["player"], state="sent")
        if all(each[member] == saved[member] for member in members)
    )
    return next(alike, None)
