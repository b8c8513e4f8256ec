"""Gives a player their address on a network: the same one each time, and for each of its currencies."""

from typing import Annotated, NotRequired

import segno

from cutcard.base.errors import Code, RefusedError
from cutcard.base.fields import AmountText, Currency, TypedDict, about
from cutcard.base.money import SMALLEST_UNIT
from cutcard.cashier.deposit_addresses.addresses import StockedAddress, assign, stock_lock
from cutcard.cashier.terms.terms import read_terms
from cutcard.cashier.wallets.reports import last_reports
from cutcard.cashier.withdrawals.addresses import require_network
from cutcard.house.house import House
from cutcard.house.state import read_state
from cutcard.players.player import find_player
from cutcard.players.protection.guards import is_withdraw_only
from cutcard.store.base import Reader, Transaction, from_columns
from cutcard_verify.protocol.encoding import format_amount


class DepositAddress(TypedDict):
    currency: Currency
    network: str
    address: str
    least_deposit: Annotated[AmountText, about("Smaller payments wait until they add up to it.")]
    confirmations: Annotated[int | None, about("The depth at which a payment is credited, if it is known.")]
    withdraw_only: Annotated[bool, about("Whether even the least deposit, made now, could not be bet.")]
    qr_code: NotRequired[
        Annotated[list[str], about("The address as rows of modules, with their margin. A `1` is dark.")]
    ]


def qr_code(address: str) -> list[str]:
    """The bare address: every wallet reads one, and a payment link could name the wrong token or chain."""
    return ["".join(map(str, row)) for row in segno.make_qr(address, error="M").matrix_iter()]


def require_real_coins(house: House) -> None:
    if house.is_demo:
        raise RefusedError(
            Code.CONFLICT, "This house is a demo with play money, and has no deposit addresses."
        )


async def give_address(house: House, player: str, currency: str, network: str) -> DepositAddress:
    require_network(currency, network)
    require_real_coins(house)
    async with house.transaction(player, stock_lock(network)) as transaction:
        state, now = await read_state(transaction), house.clock()
        terms = await read_terms(transaction, currency, network)
        if not terms.deposits:
            detail = f"currency: this house takes no deposits of {currency} on {network} at present."
            raise RefusedError(Code.CONFLICT, detail, "currency")
        confirmations = await _confirmations(transaction, currency, network, now)
        address = await transaction.value(
            "SELECT address FROM deposit_addresses WHERE player = ? AND network = ? ORDER BY seq LIMIT 1",
            player,
            network,
        )
        if address is None:
            # The player may have one that the restore lost, and that is yet to be given back.
            state.require_unfrozen()
            address = await _take_spare(transaction, player, network, now)
        least = max(terms.least_deposit, SMALLEST_UNIT[currency])
        owner = await find_player(transaction, player)
        return {
            "currency": currency,
            "network": network,
            "address": address,
            "least_deposit": format_amount(terms.least_deposit),
            "confirmations": confirmations,
            "withdraw_only": await is_withdraw_only(transaction, owner, currency, least, now),
        }


async def _confirmations(reader: Reader, currency: str, network: str, now: int) -> int | None:
    """Refuses a token that nobody watches for, since it would arrive and never be credited."""
    report = (await last_reports(reader, now)).get(network)
    if report is None:
        return None
    if currency not in report["currencies"]:
        detail = f"currency: this house does not watch for {currency} on {network}, so do not send any."
        raise RefusedError(Code.CONFLICT, detail, "currency")
    return report["currencies"][currency]["confirmations"]


async def _take_spare(transaction: Transaction, player: str, network: str, now: int) -> str:
    query = "SELECT * FROM deposit_addresses WHERE network = ? AND state = 'spare' ORDER BY seq LIMIT 1"
    if not (row := await transaction.row(query, network)):
        detail = f"This house has no deposit address on {network} to give just now. Ask again later."
        raise RefusedError(Code.CONFLICT, detail)
    spare = from_columns(StockedAddress, row)
    assign(transaction, spare, player, now, "network")
    return spare["address"]
