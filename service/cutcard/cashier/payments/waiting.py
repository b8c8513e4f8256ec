"""Looks again at the payments that were too small, after the least deposit has changed."""

from cutcard.cashier.payments.crediting import credit_if_enough
from cutcard.cashier.payments.payment import IS_UNCREDITED, PAYMENTS
from cutcard.house.house import House
from cutcard.house.state import require_in_service

_OWNERS = (
    f"SELECT DISTINCT player FROM {PAYMENTS} "
    f"WHERE {IS_UNCREDITED} AND currency = ? AND network = ? AND player IS NOT NULL"
)


async def credit_waiting(house: House, currency: str, network: str) -> None:
    """In a short transaction for each player. Setting the term again finishes what a crash cut short."""
    for (player,) in await house.store.rows(_OWNERS, currency, network):
        async with house.transaction(player) as transaction:
            await require_in_service(transaction)
            await credit_if_enough(transaction, player, currency, network, house.clock())
