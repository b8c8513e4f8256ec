"""Each withdrawal is held, was paid once, or was released to where it came from."""

from collections.abc import AsyncIterator

from cutcard.audit.matching import Audit, Claim, Legs
from cutcard.cashier.withdrawals.events import WithdrawalState
from cutcard.cashier.withdrawals.withdrawal import Withdrawal


def check(audit: Audit) -> AsyncIterator[str]:
    return audit.match("wdr", _claims(audit))


async def _claims(audit: Audit) -> AsyncIterator[Claim]:
    async for row in audit.snapshot.stream("SELECT * FROM withdrawals ORDER BY id"):
        audit.counts["withdrawals"] += 1
        withdrawal = Withdrawal.from_row(row)
        yield Claim(withdrawal.id, withdrawal.player, withdrawal.currency, _legs(withdrawal))


def _legs(withdrawal: Withdrawal) -> Legs:
    if withdrawal.state is WithdrawalState.SENT:
        return {**withdrawal.reservation.legs(), "held": 0, "cashier": withdrawal.amount}
    return withdrawal.reservation.legs() if withdrawal.is_open else {}
