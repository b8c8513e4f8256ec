"""How a transfer stands. Its nonce decides, since a version that we do not hold may be the one mined."""

from bisect import bisect_left
from collections.abc import Iterator

from cutcard_teller.chain import CannotSendError, Order, Progress, Purpose, Stage, Transfer
from cutcard_teller.ethereum.assets import Token
from cutcard_teller.ethereum.node import Json, Node, RefusedError, height_of
from cutcard_teller.ethereum.position import Position
from cutcard_teller.ethereum.signing import bid_of, costs
from cutcard_teller.ethereum.wallet import Slot, Wallet, is_ether_sweep


def progress(wallet: Wallet, transfer: Transfer) -> Progress:
    slot = wallet.slot(transfer)
    if slot is None:
        return Progress(Stage.FOREIGN)
    known = _known_versions(wallet, transfer, slot)
    if wallet.node.nonce(slot.sender) > slot.nonce:
        mined = next((each for each in known if each.get("blockNumber")), None) or _search(wallet.node, slot)
        return _outcome(wallet, transfer.order, mined) if mined else Progress(Stage.MINED)
    if waiting := next(known, None):
        return Progress(Stage.PENDING, waiting["hash"])
    if _has_lost_its_coins(wallet, transfer, slot):
        return Progress(Stage.FAILED, reason="The coins to sweep are no longer there.")
    return Progress(Stage.UNSEEN)


def _known_versions(wallet: Wallet, transfer: Transfer, slot: Slot) -> Iterator[Json]:
    ids = [version.transaction_id for version in reversed(transfer.versions)]
    for transaction_id in dict.fromkeys([*ids, transfer.first_transaction_id]):
        if found := wallet.known_version(transaction_id, slot):
            yield found


def _search(node: Node, slot: Slot) -> Json | None:
    """Finds the block in which the sender's nonce went up. Recent ones come first: any node has those."""

    def is_spent_at(height: int) -> bool:
        return node.nonce(slot.sender, hex(height)) > slot.nonce

    head, distance = height_of(node.block("latest")), 1
    try:
        while distance < head and is_spent_at(head - distance):
            distance *= 2
        height = bisect_left(range(head), True, lo=max(head - distance, 0), key=is_spent_at)
    except RefusedError:
        raise CannotSendError(
            "node-pruned", f"The Ethereum node is too pruned to tell what used {slot}. Use an archive node."
        ) from None
    return next(filter(slot.is_taken_by, node.block(height, with_transactions=True)["transactions"]), None)


def _outcome(wallet: Wallet, order: Order, transaction: Json) -> Progress:
    node, undecided = wallet.node, Progress(Stage.MINED, transaction["hash"])
    receipt = node.call("eth_getTransactionReceipt", transaction["hash"])
    if receipt is None:
        return undecided
    height = int(receipt["blockNumber"], 16)
    if not Position.read(wallet.books).has_depth(height, wallet.settings.confirmations):
        return undecided
    failure = _why_unpaid(wallet, order, transaction, receipt)
    if failure and height > _final_height(node):
        return undecided
    if node.block(height)["hash"] != receipt["blockHash"]:
        return undecided
    fee = int(receipt["gasUsed"], 16) * int(receipt["effectiveGasPrice"], 16)
    return Progress(Stage.FAILED if failure else Stage.PAID, transaction["hash"], fee, failure)


def _why_unpaid(wallet: Wallet, order: Order, transaction: Json, receipt: Json) -> str:
    call, asset = wallet.call(order), wallet.assets[order.currency]
    recipient = (transaction.get("to") or "").lower()
    is_same_call = recipient == call.to.lower() and transaction["input"] == call.data
    if not is_same_call or not (is_ether_sweep(order) or int(transaction["value"], 16) == call.value):
        return "Another transaction took its place on the chain, so nothing was sent."
    if int(receipt["status"], 16) == 0:
        return "The transaction was mined but reverted, so nothing was sent."
    # Any amount counts: USDT's issuer may take a fee out of a transfer, and the rest has then arrived.
    if isinstance(asset, Token) and not any(map(asset.logged, receipt["logs"])):
        return "The token refused the transfer, so nothing was sent."
    return ""


def _final_height(node: Node) -> int:
    try:
        block = node.call("eth_getBlockByNumber", "finalized", False)
    except RefusedError:
        return -1  # A young chain has no final block yet.
    return height_of(block) if block else -1


def _has_lost_its_coins(wallet: Wallet, transfer: Transfer, slot: Slot) -> bool:
    """A sweep whose deposit was reorganised away would wait for ever. Ending it gives nobody money back."""
    if transfer.order.purpose is not Purpose.SWEEP:
        return False
    needs = costs(transfer.order, bid_of(transfer.versions[-1]).most_fee)
    is_short = any(wallet.balance(slot.sender, currency) < needed for currency, needed in needs.items())
    return is_short and wallet.node.nonce(slot.sender) <= slot.nonce  # Or it has just been mined.
