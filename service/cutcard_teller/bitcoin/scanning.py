"""Finds payments in the wallet's history. The calls that it takes do not grow with the addresses."""

from collections.abc import Iterator
from dataclasses import asdict, dataclass
from functools import cache

from cutcard.client.amounts import read_amount
from cutcard_teller.bitcoin.coverage import cover
from cutcard_teller.bitcoin.node import Json, Node
from cutcard_teller.bitcoin.wallet import Outpoint, Wallet
from cutcard_teller.chain import Books, NodeError, Payment, Scan

_ANCHOR_DEPTH = 100
# How far back to look for payments to addresses that another teller gave out before we heard of them.
_LOOK_BACK_BLOCKS = 1000


@dataclass(frozen=True)
class Position:
    """The cursor."""

    height: int
    block: str
    anchor: str
    """A much older block, by which to know the chain on a node that never saw `block`."""
    addresses: int

    @classmethod
    def read(cls, books: Books) -> "Position | None":
        cursor = books.cursor()
        return cls(**cursor) if cursor else None


def shared_height(node: Node, position: Position) -> int:
    """Of a block, as late as can be told, that is both in the node's chain and in the one last scanned."""
    header = node.find("getblockheader", position.block)
    if header is None:
        header = node.find("getblockheader", position.anchor)
        if header is None or header["confirmations"] < 0:
            raise NodeError(
                "wrong-chain",
                f"The {node.name} node lacks the blocks that the teller has scanned, so it is on another "
                f"chain. Check {node.network}.rpc_url.",
            )
    while header["confirmations"] < 0:
        header = node.call("getblockheader", header["previousblockhash"])
    return int(header["height"])


def scan(wallet: Wallet, currency: str) -> Scan:
    node, books = wallet.node, wallet.books
    position, count = Position.read(books), len(books.addresses())
    unfinished = Scan(position.height if position else 0, books.cursor() or {}, is_caught_up=False)
    tip = node.call("getblockheader", node.call("getbestblockhash"))
    before_start = min(max(0, books.start_height - 1), tip["height"])
    shared = shared_height(node, position) if position else before_start
    if not cover(wallet, position.addresses if position else 0, shared):
        return unfinished

    has_new_addresses = position is not None and count > position.addresses
    after = min(shared, max(before_start, shared - _LOOK_BACK_BLOCKS)) if has_new_addresses else shared
    history = wallet.history(node.call("getblockhash", after))
    listed = {payment.key: payment for payment in _payments(history, books, currency)}
    is_in_mempool = cache(node.is_in_mempool)
    # The wallet goes on listing what was replaced or dropped, as if it still waited.
    standing = {
        key: payment
        for key, payment in listed.items()
        if payment.height is not None or is_in_mempool(payment.transaction_id)
    }
    gone = [
        payment.key
        for payment in books.payments(shared + 1)
        if payment.key not in standing
        and (payment.height is not None or not is_in_mempool(payment.transaction_id))
    ]
    anchor = node.call("getblockhash", max(0, tip["height"] - _ANCHOR_DEPTH))
    # A block that came meanwhile has taken payments out of the mempool, and they would seem gone.
    if not tip["hash"] == history["lastblock"] == node.call("getbestblockhash"):
        return unfinished
    return Scan(
        height=tip["height"],
        cursor=asdict(Position(tip["height"], tip["hash"], anchor, count)),
        payments=list(standing.values()),
        gone=gone,
        fork_height=shared if position and shared < position.height else None,
    )


def _payments(history: Json, books: Books, currency: str) -> Iterator[Payment]:
    for entry in history["transactions"]:
        if entry["category"] != "send" and entry.get("address") in books.addresses() and entry["amount"] > 0:
            yield Payment(
                key=str(Outpoint.of(entry)),
                currency=currency,
                address=entry["address"],
                amount=read_amount(entry["amount"]),
                transaction_id=entry["txid"],
                height=entry["blockheight"] if entry["confirmations"] > 0 else None,
            )
