"""What the cold address holds. It has a wallet of its own, so that its coins are never offered to spend."""

from embit.descriptor.checksum import add_checksum  # type: ignore[import-untyped]

from cutcard.client.amounts import read_amount
from cutcard_teller.bitcoin.node import Node, RefusedError
from cutcard_teller.bitcoin.node_wallets import first_kept_height, import_descriptor, open_wallet, rescan_some
from cutcard_teller.chain import NodeError

# The address's label says how far the wallet has got.
_RESCAN_FROM = "cutcard: rescan from "
_WATCHED = "cutcard: watched"


def cold_holding(node: Node, address: str, start_height: int) -> int | None:
    """Of the coins that came since `start_height`. None until the node can tell, which holds up nothing."""
    try:
        open_wallet(node, passphrase=None)
        if not _catch_up(node, address, start_height):
            return None
        return sum(read_amount(coin["amount"]) for coin in node.call("listunspent", 1))
    except NodeError as trouble:
        if isinstance(trouble, RefusedError) or trouble.code == "node-pruned":
            return None
        raise


def _catch_up(node: Node, address: str, start_height: int) -> bool:
    label = next(iter(node.call("getaddressinfo", address)["labels"]), "")
    if label == _WATCHED:
        return True
    if label.startswith(_RESCAN_FROM):
        first = int(label.removeprefix(_RESCAN_FROM))
    else:
        import_descriptor(node, {"desc": add_checksum(f"addr({address})")}, is_watch_only=True)
        first = start_height
    following = rescan_some(node, max(first, first_kept_height(node)))
    node.call("setlabel", address, _WATCHED if following is None else f"{_RESCAN_FROM}{following}")
    return following is None
