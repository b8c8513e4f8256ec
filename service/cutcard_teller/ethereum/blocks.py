"""The coins that a block moves. Reading one takes the same calls however many addresses are watched."""

from collections.abc import Iterator

from cutcard_teller.chain import NodeError
from cutcard_teller.ethereum.assets import ETHER, TOP_UP_MARK, TRANSFER_EVENT, Call, Movement
from cutcard_teller.ethereum.node import Json, RefusedError, height_of
from cutcard_teller.ethereum.wallet import Wallet

# A DELEGATECALL or CALLCODE shows a value too, but leaves it where it is.
_PAYING_CALLS = ("CALL", "SELFDESTRUCT")


class BlockContents:
    def __init__(self, wallet: Wallet, block: Json) -> None:
        self.movements: list[Movement] = []
        self.top_ups: set[str] = set()
        """Ids of transactions."""
        self.senders: set[str] = set()
        """Each has paid for gas, even if its transaction reverted."""
        if not block["transactions"]:
            if int(block["gasUsed"], 16):  # A node may prune a block's transactions and keep its header.
                raise _cannot_read(block, "its transactions are missing")
            return
        try:
            traces, logs = wallet.node.traces(block), _token_logs(wallet, block)
        except RefusedError as refusal:
            raise _cannot_read(block, refusal.reason) from None
        calls = {trace.get("txHash"): trace.get("result") for trace in traces}
        for transaction_id in block["transactions"]:
            call = calls.get(transaction_id)
            if not call:
                raise _cannot_read(block, "a transaction has no trace")
            self.senders.add(call["from"].lower())
            self.movements += _ether_moved(transaction_id, call)
            if _is_top_up(wallet, call):
                self.top_ups.add(transaction_id)
        for token in wallet.tokens:
            self.movements += filter(None, map(token.logged, logs))


def waiting_movements(wallet: Wallet, parent_hash: str, recipients: set[str]) -> Iterator[Movement]:
    """Plain transfers in the node's draft of the next block. What a contract pays shows once it is mined."""
    try:
        draft = wallet.node.call("eth_getBlockByNumber", "pending", True)
    except RefusedError:
        return  # Not every node makes a draft.
    if not draft or draft["parentHash"] != parent_hash:
        return
    tokens = {token.contract.lower(): token for token in wallet.tokens}
    for transaction in draft["transactions"]:
        sender, to = transaction["from"].lower(), (transaction.get("to") or "").lower()
        if to in recipients and not _is_top_up(wallet, transaction):
            yield Movement(transaction["hash"], ETHER, sender, to, int(transaction["value"], 16))
        elif to in tokens and (asked := tokens[to].asked(transaction)) and asked.recipient in recipients:
            call = Call(to, int(transaction["value"], 16), transaction["input"])
            if tokens[to].would_move(wallet.node, sender, call):
                yield asked


def _token_logs(wallet: Wallet, block: Json) -> list[Json]:
    contracts = [token.contract for token in wallet.tokens]
    wanted = {"blockHash": block["hash"], "address": contracts, "topics": [TRANSFER_EVENT]}
    return wallet.node.call("eth_getLogs", wanted) if contracts else []


def _ether_moved(transaction_id: str, outermost: Json) -> Iterator[Movement]:
    calls = [outermost]
    while calls:
        call = calls.pop()
        if call.get("error"):
            continue  # That undoes the calls inside it too, though they show no error.
        value = int(call.get("value") or "0x0", 16)
        if value and call["type"].upper() in _PAYING_CALLS:
            yield Movement(transaction_id, ETHER, call["from"].lower(), call["to"].lower(), value)
        calls += reversed(call.get("calls") or [])


def _is_top_up(wallet: Wallet, transaction: Json) -> bool:
    return transaction["from"].lower() == wallet.keys.hot.lower() and transaction.get("input") == TOP_UP_MARK


def _cannot_read(block: Json, reason: str) -> NodeError:
    return NodeError(
        "node-pruned",
        f"The Ethereum node cannot give the traces and logs of block {height_of(block)} ({reason}). "
        "If this lasts, use a node that keeps more history until the teller has caught up.",
    )
