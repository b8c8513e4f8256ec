"""Each payment has one credited deposit while it is confirmed, and none otherwise."""

from collections.abc import AsyncIterator

from cutcard.audit.matching import Audit
from cutcard.cashier.payments.crediting import UNDONE_BY_THE_CHAIN, Credits
from cutcard.cashier.payments.payment import PAYMENTS, Payment


async def check(audit: Audit) -> AsyncIterator[str]:
    # Until a restore is reconciled, a payment's reports may be ahead of its deposits, or behind them.
    is_frozen = bool(await audit.snapshot.value("SELECT frozen FROM house"))
    async for row in audit.snapshot.stream(f"SELECT * FROM {PAYMENTS} WHERE deposit IS NOT NULL"):
        audit.counts["credited payments"] += 1
        payment = Payment.from_row(row)
        if fault := _fault(await Credits.read(audit.snapshot, payment), is_frozen):
            yield f"The payment {payment.id} {fault}."
    async for row in audit.snapshot.stream(
        "SELECT address FROM deposit_addresses WHERE (state = 'assigned') <> (player IS NOT NULL)"
    ):
        yield f"The state of the deposit address {row['address']} is at odds with its owner."


def _fault(credits: Credits, is_frozen: bool) -> str | None:
    payment = credits.payment
    own = next((deposit for deposit in credits.deposits if deposit.id == payment.deposit), None)
    if own is None:
        return f"names {payment.deposit}, which does not have its reference"
    if (own.player, own.currency, own.amount) != (payment.player, payment.currency, payment.amount):
        return f"has another owner, currency or amount than {own.id}"
    if any(deposit.state == "credited" for deposit in credits.deposits[: credits.deposits.index(own)]):
        return "is credited twice"
    if is_frozen:
        return None
    if own.state == "credited" and payment.status != "confirmed":
        return f"is {payment.status}, and {own.id} still credits it"
    if credits.deposits[-1].reason == UNDONE_BY_THE_CHAIN and payment.status == "confirmed":
        return "was last reported as confirmed, and a reorganisation has reversed it. Report it again"
    return None
