"""A deposit address, and the changes that it can undergo.

    spare ──> assigned          An address that may have been shown to somebody is set aside,
      └─> set-aside ─┘          and then waits for its owner to be named. None becomes a spare again.

Whoever changes one holds its network's `stock_lock`.
"""

from typing import Literal

from cutcard.base.errors import Code, RefusedError
from cutcard.base.fields import TypedDict
from cutcard.cashier.deposit_addresses.events import ASSIGNED
from cutcard.cashier.withdrawals.addresses import NETWORKS_BY_NAME
from cutcard.store.base import Reader, Transaction, from_columns

AddressState = Literal["spare", "assigned", "set-aside"]


class StockedAddress(TypedDict):
    address: str
    network: str
    player: str | None
    state: AddressState


def stock_lock(network: str) -> str:
    return f"deposit-addresses:{network}"


async def find_address(reader: Reader, network: str, address: str) -> StockedAddress | None:
    query = "SELECT * FROM deposit_addresses WHERE network = ? AND address = ?"
    row = await reader.row(query, network, address)
    return from_columns(StockedAddress, row) if row else None


async def find_or_add(transaction: Transaction, network: str, address: str) -> StockedAddress:
    """A new one is a spare."""
    if known := await find_address(transaction, network, address):
        return known
    transaction.insert("deposit_addresses", network=network, address=address, state="spare")
    return {"address": address, "network": network, "player": None, "state": "spare"}


async def count_spares(reader: Reader) -> dict[str, int]:
    """By network."""
    query = "SELECT network, COUNT(*) FROM deposit_addresses WHERE state = 'spare' GROUP BY network"
    return dict.fromkeys(NETWORKS_BY_NAME, 0) | {row[0]: row[1] for row in await reader.rows(query)}


def assign(transaction: Transaction, stocked: StockedAddress, player: str, now: int, member: str) -> None:
    if stocked["player"] == player:
        return
    if stocked["player"]:
        detail = f"{member}: {stocked['address']} is {stocked['player']}'s, and never changes its owner."
        raise RefusedError(Code.CONFLICT, detail, member)
    _change(transaction, stocked, "assigned", player)
    ASSIGNED.record(
        transaction, now, {"player": player, "network": stocked["network"], "address": stocked["address"]}
    )


def set_aside(transaction: Transaction, stocked: StockedAddress) -> None:
    if stocked["state"] == "spare":
        _change(transaction, stocked, "set-aside", None)


def set_all_spares_aside(transaction: Transaction) -> None:
    """For a restore: any of them may have been given out since the backup."""
    transaction.write("UPDATE deposit_addresses SET state = 'set-aside' WHERE state = 'spare'")


def _change(
    transaction: Transaction, stocked: StockedAddress, state: AddressState, player: str | None
) -> None:
    stocked["state"], stocked["player"] = state, player
    update = "UPDATE deposit_addresses SET state = ?, player = ? WHERE network = ? AND address = ?"
    transaction.write(update, state, player, stocked["network"], stocked["address"])
