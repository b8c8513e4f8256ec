"""Takes in deposit addresses, as spares or with their owners, and credits what waited for an owner."""

from collections.abc import Sequence
from typing import NamedTuple

from cutcard.base.errors import Code, RefusedError
from cutcard.cashier.deposit_addresses.addresses import (
    StockedAddress,
    assign,
    find_or_add,
    set_aside,
    stock_lock,
)
from cutcard.cashier.deposit_addresses.giving import require_real_coins
from cutcard.cashier.payments.crediting import settle
from cutcard.cashier.payments.payment import payments_where, read_payment, record_change
from cutcard.cashier.withdrawals.addresses import NETWORKS_BY_NAME, usual_spelling
from cutcard.cashier.withdrawals.dead_ends import why_lost
from cutcard.house.house import House, Nets
from cutcard.house.state import read_state
from cutcard.store.base import Transaction


class Offer(NamedTuple):
    address: str
    player: str | None


async def stock_addresses(
    house: House, network: str, offers: Sequence[Offer], epoch: int | None
) -> list[StockedAddress]:
    require_real_coins(house)
    offers = [
        Offer(_screened(network, offer.address, house.nets, f"addresses.{index}.address"), offer.player)
        for index, offer in enumerate(offers)
    ]
    owners = {offer.player for offer in offers if offer.player}
    async with house.transaction(stock_lock(network), *owners) as transaction:
        state = await read_state(transaction)
        if epoch not in (None, state.epoch):
            detail = (
                "epoch: the house is in another epoch. Addresses from an earlier one may have been given out."
            )
            raise RefusedError(Code.CONFLICT, detail, "epoch")
        stocked = []
        for index, (address, player) in enumerate(offers):
            stocked.append(await find_or_add(transaction, network, address))
            if player and player != stocked[-1]["player"]:
                await _give_back(transaction, stocked[-1], player, house.clock(), f"addresses.{index}.player")
        return stocked


def _screened(network: str, address: str, nets: Nets, member: str) -> str:
    address = usual_spelling(network, address, nets, member)
    destination = NETWORKS_BY_NAME[network].read(address, nets)
    if destination and (reason := why_lost(destination)):
        raise RefusedError(Code.INVALID_REQUEST, f"{member}: {reason}.", member)
    return address


async def _give_back(
    transaction: Transaction, stocked: StockedAddress, player: str, now: int, member: str
) -> None:
    if not stocked["player"] and not await transaction.row("SELECT 1 FROM players WHERE id = ?", player):
        set_aside(transaction, stocked)  # A restore has lost the player, whom a replay may bring back.
        return
    assign(transaction, stocked, player, now, member)
    paid = await payments_where(
        transaction, "network = ? AND address = ?", stocked["network"], stocked["address"]
    )
    for listed in paid:
        # Crediting an earlier one may have credited this one too, and told of it.
        if (payment := await read_payment(transaction, listed.id)).deposit is None:
            await settle(transaction, payment, (await read_state(transaction)).frozen, now)
            await record_change(transaction, payment.id, None, now)
