"""What the parts of the Ethereum chain share."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

from cutcard_teller.chain import Books, Order, Purpose, Transfer
from cutcard_teller.ethereum.assets import ETHER, TOP_UP_MARK, Asset, Call, Token
from cutcard_teller.ethereum.keys import Keys
from cutcard_teller.ethereum.node import Json, Node
from cutcard_teller.ethereum.settings import EthereumSettings


class Slot(NamedTuple):
    """A sender's nonce. The chain takes one transaction for each, whatever it does."""

    sender: str
    nonce: int

    def __str__(self) -> str:
        return f"{self.sender}:{self.nonce}"

    def is_taken_by(self, transaction: Json) -> bool:
        is_from_sender = transaction["from"].lower() == self.sender.lower()
        return is_from_sender and int(transaction["nonce"], 16) == self.nonce


@dataclass(frozen=True)
class Wallet:
    node: Node
    keys: Keys
    assets: Mapping[str, Asset]
    settings: EthereumSettings
    books: Books

    @property
    def tokens(self) -> list[Token]:
        return [asset for asset in self.assets.values() if isinstance(asset, Token)]

    def balance(self, address: str, currency: str = ETHER) -> int:
        return self.assets[currency].balance(self.node, address)

    def sender(self, order: Order) -> str:
        return order.detail if order.purpose is Purpose.SWEEP else self.keys.hot

    def call(self, order: Order) -> Call:
        call = self.assets[order.currency].transfer(order.address, order.amount)
        return call._replace(data=TOP_UP_MARK) if order.purpose is Purpose.TOP_UP else call

    def slot(self, transfer: Transfer) -> Slot | None:
        """None where it is not ours. `spends` may come from the house, and so be any text."""
        sender = self.sender(transfer.order)
        match = re.fullmatch(f"{sender}:(0|[1-9][0-9]{{0,17}})", transfer.spends)
        return Slot(sender, int(match[1])) if match else None

    def known_version(self, transaction_id: str, slot: Slot) -> Json | None:
        """The transaction, if the node has it and it is for this slot. The id too may come from the house."""
        found = (
            self.node.transaction(transaction_id) if re.fullmatch("0x[0-9a-f]{64}", transaction_id) else None
        )
        return found if found and slot.is_taken_by(found) else None

    def open_by_nonce(self, sender: str) -> dict[int, Transfer]:
        slots = ((self.slot(transfer), transfer) for transfer in self.books.open_transfers())
        return {slot.nonce: transfer for slot, transfer in slots if slot and slot.sender == sender}


def is_ether_sweep(order: Order) -> bool:
    """Its fee comes out of its amount, since the address holds nothing else to pay with."""
    return order.purpose is Purpose.SWEEP and order.currency == ETHER
