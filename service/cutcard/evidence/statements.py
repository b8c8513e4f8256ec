"""Builds the statements about a player's money. They are signed on request, and never stored."""

from typing import cast

from cutcard.cashier.withdrawals.addresses import is_same_address
from cutcard.cashier.withdrawals.withdrawal import Withdrawal
from cutcard.evidence.shapes import AccountFigures, BalanceStatement, PastRestore, PayoutStatement
from cutcard.house.house import House
from cutcard.house.state import read_state
from cutcard.ledger.chain import read_position
from cutcard.store.base import Reader
from cutcard_verify.money.entries import spell_balances
from cutcard_verify.protocol.encoding import digest, format_amount, format_time
from cutcard_verify.protocol.statements import BALANCES, PAYOUT

# Newest first, so that a network keeps its oldest address, which is the one that the player is given.
_ADDRESSES = "SELECT network, address FROM deposit_addresses WHERE player = ? ORDER BY seq DESC"
_DECKS = "SELECT table_id, number FROM seats WHERE player = ? AND epoch = ?"


async def balance_statement(house: House, player: str) -> BalanceStatement:
    """Read under the player's lock, so that no step of theirs falls between its parts. Sign it afterwards."""
    async with house.transaction(player) as transaction:
        state = await read_state(transaction)
        position = await read_position(transaction, player)
        return {
            "type": BALANCES,
            "key": state.signing_key,
            "time": format_time(house.clock()),
            "house": state.id,
            "epoch": format_time(state.epoch),
            "player": player,
            "number": position.number,
            "head": position.head,
            "balances": cast(dict[str, AccountFigures], spell_balances(position.balances)),
            "addresses": {row[0]: row[1] for row in await transaction.rows(_ADDRESSES, player)},
            "decks": {row[0]: row[1] for row in await transaction.rows(_DECKS, player, state.epoch)},
            "restores": await _restores(transaction),
            "covers": None,
        }


async def _restores(reader: Reader) -> list[PastRestore]:
    return [
        {"epoch": format_time(epoch), "reconciled": None if unfrozen is None else format_time(unfrozen)}
        for epoch, unfrozen in await reader.rows("SELECT epoch, unfrozen FROM restores ORDER BY epoch")
    ]


def payout_statement(withdrawal: Withdrawal, at: BalanceStatement, key: str, now: int) -> PayoutStatement:
    """`withdrawal` must have been read after `at`."""
    request = withdrawal.signed
    # The store keeps the spellings that came first, which need not be the signed ones.
    address, reference = withdrawal.address, withdrawal.reference
    if request:
        reference = request["statement"]["reference"]
        if is_same_address(address, request["statement"]["address"]):
            address = request["statement"]["address"]
    return {
        "type": PAYOUT,
        "key": key,
        "time": format_time(now),
        "house": at["house"],
        "epoch": at["epoch"],
        "player": at["player"],
        "number": at["number"],
        "head": at["head"],
        "withdrawal": withdrawal.id,
        "currency": withdrawal.currency,
        "amount": format_amount(withdrawal.amount),
        "fee": format_amount(withdrawal.fee),
        "address": address,
        "reference": reference,
        "request": digest(request) if request else None,
        "state": withdrawal.state.value,
        "transaction_id": withdrawal.transaction_id,
    }
