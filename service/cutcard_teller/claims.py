"""What ties a withdrawal to its transaction.

A claim's `payer` is `teller:`, the first version's id, `:`, and what every version spends. So the house gives
a withdrawal to one set of bytes, and a teller that has lost its state can read what to look for on the chain.
"""

import json
import re

from cutcard_teller.chain import Order, Purpose, Transfer
from cutcard_teller.state import State, Step
from cutcard_verify.protocol.encoding import Json, parse_amount

_PAYER = re.compile(r"teller:((?:0x)?[0-9a-f]{64}):([!-~]{1,100})")


def payer_of(transfer: Transfer) -> str:
    return f"teller:{transfer.first_transaction_id}:{transfer.spends}"


def order_of(withdrawal: Json) -> Order:
    # A house that made up a payout of less than nothing would gain room under the daily cap.
    amount = max(0, parse_amount(withdrawal["amount"]) - parse_amount(withdrawal["fee"]))
    return Order(Purpose.PAYOUT, withdrawal["currency"], amount, withdrawal["address"])


def claimed_transfer(withdrawal: Json) -> Transfer | None:
    """None unless a teller has claimed it."""
    match = _PAYER.fullmatch(withdrawal["payer"] or "")
    return Transfer(withdrawal["id"], order_of(withdrawal), match[2], match[1], []) if match else None


def reference_of(withdrawal: Json) -> str:
    """As the player signed it, since the house could spell its own copy anew."""
    signed = withdrawal["signed"]
    return str(signed["statement"].get("reference") if signed else withdrawal["reference"])


def save_payout(state: State, transfer: Transfer, withdrawal: Json, step: Step, time: int) -> None:
    with state.transaction():
        state.add_transfer(transfer, step, time)
        state.insert(
            "payouts",
            id=transfer.id,
            player=withdrawal["player"],
            reference=reference_of(withdrawal),
            withdrawal=json.dumps(withdrawal),
            epoch=state.fact("epoch"),
            is_due=False,
        )


def saved_withdrawal(state: State, withdrawal_id: str) -> Json:
    found: Json = json.loads(state.value("SELECT withdrawal FROM payouts WHERE id = ?", withdrawal_id))
    return found
