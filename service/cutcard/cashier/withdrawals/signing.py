"""What a player signs to ask for a withdrawal."""

from cutcard.base.money import read_typed_amount
from cutcard.cashier.withdrawals.withdrawal import Withdrawal
from cutcard.players.signatures import PlayerSigned, check_signed, wrong_signature
from cutcard.store.references import reference_key
from cutcard_verify.protocol.encoding import format_amount
from cutcard_verify.protocol.statements import WITHDRAWAL


def signed_fee(signed: PlayerSigned) -> int:
    try:
        return read_typed_amount(signed["statement"].get("fee"))
    except ValueError:
        raise wrong_signature("the statement's `fee` is missing, or is not an amount") from None


def check_signed_withdrawal(house_id: str, withdrawal: Withdrawal, key: str | None) -> None:
    reference = withdrawal.signed["statement"].get("reference") if withdrawal.signed else withdrawal.reference
    expected = {
        "type": WITHDRAWAL,
        "house": house_id,
        "player": withdrawal.player,
        "currency": withdrawal.currency,
        "address": withdrawal.address,
        "reference": reference,
        "amount": format_amount(withdrawal.amount),
        "fee": format_amount(withdrawal.fee),
    }
    check_signed(withdrawal.signed, key, expected)
    # The store keeps a reference in the spelling that came first, which need not be the signed one.
    if not isinstance(reference, str) or reference_key(reference) != reference_key(withdrawal.reference):
        raise wrong_signature("the statement's `reference` is at odds with this request")
