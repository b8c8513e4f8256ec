"""Tells the house how each payment stands. The house does the crediting and the reversing."""

from collections.abc import Iterator

from cutcard.client.errors import RefusedError
from cutcard_teller.alerts import Alert
from cutcard_teller.house import PAGE, House
from cutcard_teller.state import State
from cutcard_verify.protocol.encoding import Json, format_amount, format_time, parse_amount

_PATH = "/v1/cashier/payments"
_AS_SAVED = ("network", "key", "currency", "address", "transaction_id", "confirmations", "status")
# After a restore every payment is due again, and new ones must not wait for all of those.
_MOST_IN_A_PASS = 200


def compare_payments(state: State, house: House) -> None:
    """Where the house has not credited a payment and differs from us about it, it is told again.

    Another teller, whose node was behind, may have had the last word.
    """
    for wanted in ("confirming", "gone", "reversed"):
        for each in house.api.pages(_PATH, "payments", network=state.network, state=wanted, limit=PAGE):
            update = "UPDATE payments SET is_due = 1 WHERE network = ? AND key = ? AND status != ?"
            state.write(update, state.network, each["key"], each["status"])
            if wanted == "confirming" and each["address"] in state.addresses():
                _note_if_vanished(state, each)


def _note_if_vanished(state: State, payment: Json) -> None:
    """One that the house counts and that no scan has shown went while the teller had no state."""
    state.write(
        "INSERT OR IGNORE INTO payments VALUES (?, ?, ?, ?, ?, ?, NULL, 0, 'gone', 1)",
        state.network,
        payment["key"],
        payment["currency"],
        payment["address"],
        str(parse_amount(payment["amount"])),
        payment["transaction_id"],
    )


def report_payments(state: State, house: House, observed: int) -> Iterator[Alert]:
    """`observed` is when the scan began, so that a slower teller cannot undo a faster one's news."""
    told = 0
    select = "SELECT * FROM payments WHERE network = ? AND is_due ORDER BY rowid DESC"
    for row in state.rows(select, state.network):
        body = {name: row[name] for name in _AS_SAVED}
        body |= {"amount": format_amount(int(row["amount"])), "observed": format_time(observed)}
        try:
            reply = house.api.post(_PATH, body)
        except RefusedError as refusal:
            if refusal.code not in ("conflict", "invalid-request"):
                raise
            if refusal.member != "observed":
                yield Alert("payment-refused", f"{row['key']} to {row['address']}: {refusal}")
            continue
        if reply["state"] == "no-owner" and row["status"] == "confirmed":
            message = f"{row['key']} paid {row['address']}, which has no owner at the house."
            state.add_incident("payment-without-owner", message)
        state.write("UPDATE payments SET is_due = 0 WHERE network = ? AND key = ?", state.network, row["key"])
        told += 1
        if told == _MOST_IN_A_PASS:
            return
