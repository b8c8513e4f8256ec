"""Follows the chain block by block, and finds the payments to deposit addresses."""

import hashlib
from collections import Counter
from collections.abc import Iterable
from dataclasses import replace

from cutcard_teller.chain import NodeError, Payment, Scan
from cutcard_teller.ethereum.assets import ETHER, Movement
from cutcard_teller.ethereum.blocks import BlockContents, waiting_movements
from cutcard_teller.ethereum.node import height_of
from cutcard_teller.ethereum.position import Position, pocket
from cutcard_teller.ethereum.wallet import Wallet

BLOCKS_PER_SCAN = 50


class Scanner:
    """Makes one scan."""

    def __init__(self, wallet: Wallet) -> None:
        self._wallet, self._node = wallet, wallet.node
        self._position = Position.read(wallet.books)
        self._watched = {address.lower(): address for address in wallet.books.addresses()}
        self._found: dict[str, Payment] = {}

    def scan(self) -> Scan:
        position = self._position
        head = height_of(self._node.block("latest"))
        require_not_behind(head, position)
        scanned_before = position.height
        self._leave_lost_blocks()
        shared_height = position.height
        self._read_blocks(min(head, shared_height + BLOCKS_PER_SCAN))
        is_caught_up = position.height == head
        if is_caught_up and position.hashes:
            self._read_balances()
            self._note(waiting_movements(self._wallet, position.hashes[-1], set(self._watched)), None)
        gone = self._review_missing(shared_height, is_caught_up)
        return Scan(
            height=position.height,
            cursor=position.cursor(),
            payments=list(self._found.values()),
            gone=gone,
            fork_height=shared_height if shared_height < scanned_before else None,
            is_caught_up=is_caught_up,
        )

    def _leave_lost_blocks(self) -> None:
        position = self._position
        if not position.hashes:
            return
        while position.hashes and self._node.block(position.height)["hash"] != position.hashes[-1]:
            position.step_back()
        first_height = max(self._wallet.books.start_height, 1)
        if not position.hashes and position.height >= first_height:
            raise NodeError(
                "wrong-chain",
                "The Ethereum node has none of the last blocks that the teller scanned. "
                "If its chain is the right one, rebuild the teller's state.",
            )

    def _read_blocks(self, last_height: int) -> None:
        position = self._position
        for height in range(position.height + 1, last_height + 1):
            block = self._node.block(height)
            if position.hashes and block["parentHash"] != position.hashes[-1]:
                return  # The chain has changed during this scan. The next one finds where.
            contents = BlockContents(self._wallet, block)
            paid = [each for each in contents.movements if each.transaction_id not in contents.top_ups]
            self._note(paid, height)
            position.advance(block["hash"], self._changed_by(contents), self._wallet.settings.confirmations)

    def _note(self, movements: Iterable[Movement], height: int | None) -> None:
        earlier: Counter[Movement] = Counter()
        for movement in movements:
            transaction_id, currency, sender, recipient, amount = movement
            if amount and recipient in self._watched and recipient != sender:
                key = _key(movement, earlier[movement])
                earlier[movement] += 1
                address = self._watched[recipient]
                self._found[key] = Payment(key, currency, address, amount, transaction_id, height)

    def _changed_by(self, contents: BlockContents) -> set[str]:
        sides = {(sender, ETHER) for sender in contents.senders}
        for movement in contents.movements:
            if movement.amount:
                sides |= {(movement.sender, movement.currency), (movement.recipient, movement.currency)}
        return {pocket(self._watched[side], currency) for side, currency in sides if side in self._watched}

    def _read_balances(self) -> None:
        position = self._position
        for name in position.unread:
            address, currency = name.split()
            position.balances.pop(name, None)
            asset = self._wallet.assets.get(currency)
            if asset and (balance := asset.balance(self._node, address, hex(position.height))):
                position.balances[name] = balance
        position.unread = []

    def _review_missing(self, shared_height: int, is_caught_up: bool) -> list[str]:
        """A known payment that is in no block either waits or is gone. Returns the keys of the gone."""
        gone = []
        for payment in self._wallet.books.payments(shared_height + 1):
            if payment.key in self._found:
                continue
            if is_caught_up and not self._may_yet_arrive(payment):
                gone.append(payment.key)
            elif payment.height is not None:
                self._found[payment.key] = replace(payment, height=None)
        return gone

    def _may_yet_arrive(self, payment: Payment) -> bool:
        transaction = self._node.transaction(payment.transaction_id)
        if transaction is None:
            return False
        mined_at = transaction.get("blockNumber")
        return mined_at is None or int(mined_at, 16) > self._position.height


def require_not_behind(head: int, position: Position) -> None:
    if head < position.height:
        raise NodeError(
            "node-behind", "The Ethereum node has not reached the blocks that the teller has scanned."
        )


def _key(movement: Movement, earlier_twins: int) -> str:
    """
    Made from what was paid, and not from a log's index, which changes with the block. A transaction that pays
    another amount when it is mined again thus makes another payment.
    """
    paid = f"{movement.currency} {movement.sender} {movement.recipient} {movement.amount} {earlier_twins}"
    return f"{movement.transaction_id}:{hashlib.sha256(paid.encode()).hexdigest()[:16]}"
