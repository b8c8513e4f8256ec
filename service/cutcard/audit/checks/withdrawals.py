"""Each withdrawal is held, was paid once, or was released to where it came from."""

from collections.abc import AsyncIterator

from cutcard.audit.books import Books, Claim
from cutcard.cashier.withdrawal import Withdrawal, WithdrawalState


def check(books: Books) -> AsyncIterator[str]:
    return books.match("wdr", _claims(books))


async def _claims(books: Books) -> AsyncIterator[Claim]:
    async for row in books.snapshot.stream("SELECT * FROM withdrawals ORDER BY id"):
        books.counts["withdrawals"] += 1
        withdrawal = Withdrawal.from_row(row)
        yield Claim(withdrawal.id, withdrawal.player, withdrawal.currency, _legs(withdrawal))


def _legs(withdrawal: Withdrawal) -> dict[str, int]:
    if withdrawal.state is WithdrawalState.SENT:
        return withdrawal.holding_legs() | {"held": 0, "cashier": withdrawal.amount}
    return withdrawal.holding_legs() if withdrawal.is_open else {}
