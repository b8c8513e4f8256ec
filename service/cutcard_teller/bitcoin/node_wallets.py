"""Makes a wallet in the node, gives it addresses, and has it read old blocks."""

from cutcard_teller.bitcoin.node import Json, Node, RefusedError
from cutcard_teller.chain import NodeError

_WALLET_NOT_FOUND = -18
_RESCAN_BLOCKS = 200


def has_descriptors(node: Node) -> bool:
    """Bitcoin Core has dropped legacy wallets, and Debian's Litecoin Core has no others."""
    return node.network == "bitcoin"


def open_wallet(node: Node, passphrase: str | None) -> None:
    """With no passphrase, a new wallet can hold no keys."""
    if node.wallet_name in node.call("listwallets"):
        return
    try:
        node.call("loadwallet", filename=node.wallet_name, load_on_startup=True)
    except RefusedError as refusal:
        if "beyond pruned data" in refusal.text:
            raise pruned(node) from None
        if refusal.number != _WALLET_NOT_FOUND:
            raise
        node.call(
            "createwallet",
            wallet_name=node.wallet_name,
            blank=True,
            descriptors=has_descriptors(node),
            load_on_startup=True,
            **({"passphrase": passphrase} if passphrase else {"disable_private_keys": True}),
        )


def import_descriptor(node: Node, request: Json, is_watch_only: bool) -> bool:
    """False where the wallet has one of the keys already. It does not read old blocks."""
    dated = request | {"timestamp": "now"}
    if has_descriptors(node):
        [result] = node.call("importdescriptors", [dated])
    else:
        [result] = node.call("importmulti", [dated | {"watchonly": is_watch_only}], {"rescan": False})
    if not result["success"] and "already contains" not in result["error"]["message"]:
        raise RefusedError(node.name, "the wallet's addresses", result["error"])
    return bool(result["success"])


def rescan_some(node: Node, first: int) -> int | None:
    """Returns the height at which to go on, or None at the tip."""
    tip = node.call("getblockcount")
    last = min(tip, first + _RESCAN_BLOCKS - 1)
    node.call("rescanblockchain", min(first, tip), last)
    return last + 1 if last < tip else None


def first_kept_height(node: Node) -> int:
    return int(node.call("getblockchaininfo").get("pruneheight", 0))


def pruned(node: Node) -> NodeError:
    return NodeError(
        "node-pruned",
        f"The {node.name} node has pruned blocks that the teller's wallet has not seen. "
        "Use a node that has them, or have this one fetch the chain again without pruning.",
    )
