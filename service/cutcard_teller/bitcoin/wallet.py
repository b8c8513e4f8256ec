"""The teller's wallet in the node. All that it holds can be made again from the seed and the chain."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from typing import NamedTuple

from cutcard.client.amounts import read_amount
from cutcard_teller.bitcoin.keys import Keys
from cutcard_teller.bitcoin.node import Json, Node
from cutcard_teller.bitcoin.node_wallets import has_descriptors, import_descriptor, open_wallet
from cutcard_teller.bitcoin.settings import BitcoinSettings
from cutcard_teller.chain import Books, NodeError

_UNLOCK_SECONDS = 60
_MOST_LEGACY_IMPORTS = 500


class Outpoint(NamedTuple):
    txid: str
    vout: int

    @classmethod
    def of(cls, entry: Json) -> "Outpoint":
        return cls(entry["txid"], entry["vout"])

    def __str__(self) -> str:
        return f"{self.txid}:{self.vout}"


class Coin(NamedTuple):
    outpoint: Outpoint
    amount: int
    is_held: bool
    """Whether it counts as the house's: a credited deposit, a mined filling, or our own change."""
    is_spendable: bool


def inputs_of(decoded: Json) -> list[Outpoint]:
    return [Outpoint.of(each) for each in decoded["vin"] if "txid" in each]


@dataclass(frozen=True)
class Wallet:
    node: Node
    keys: Keys
    settings: BitcoinSettings
    books: Books
    prefix: str
    """Of Bech32 addresses on the node's chain."""
    hot: str

    def open(self) -> None:
        open_wallet(self.node, self.keys.passphrase)
        self.free_coins()

    @contextmanager
    def unlocked(self) -> Iterator[None]:
        if self.keys.passphrase is None:
            yield
            return
        self.node.call("walletpassphrase", self.keys.passphrase, _UNLOCK_SECONDS)
        try:
            yield
        finally:
            with suppress(NodeError):  # It locks itself in the end.
                self.node.call("walletlock")

    def import_hot_address(self) -> None:
        self._import({"desc": self.keys.hot_descriptor()})

    def import_deposit_addresses(self, start: int, end: int) -> int:
        """Returns where it stopped. A legacy wallet writes each key, and so takes only some at a time."""
        descriptor = self.keys.deposit_descriptor()
        if has_descriptors(self.node):
            # The node widens a range by itself, and refuses one that is narrower than what it has.
            held = self.node.call("listdescriptors")["descriptors"]
            last = max([end - 1, *(each["range"][1] for each in held if "range" in each)])
            self._import({"desc": descriptor, "range": [0, last]})
            return end
        end = min(end, start + _MOST_LEGACY_IMPORTS)
        if not self._import({"desc": descriptor, "range": [start, end - 1]}):
            # An earlier import was cut short, and the node refuses a range of which it has any key.
            for index in range(start, end):
                self._import({"desc": descriptor, "range": [index, index]})
        return end

    def _import(self, request: Json) -> bool:
        return import_descriptor(self.node, request, is_watch_only=self.keys.passphrase is None)

    def history(self, after_block: str) -> Json:
        """An entry for each output that the wallet sent or got since that block, or that is in no block."""
        # A descriptor wallet takes our payout to one of our own deposit addresses for change.
        options = {"include_change": True} if has_descriptors(self.node) else {}
        listed: Json = self.node.call(
            "listsinceblock", blockhash=after_block, include_removed=False, **options
        )
        return listed

    def transaction(self, transaction_id: str) -> Json | None:
        return self.node.find("gettransaction", txid=transaction_id, verbose=True)

    def output(self, outpoint: Outpoint) -> Json | None:
        source = self.transaction(outpoint.txid)
        outputs = source["decoded"]["vout"] if source else []
        return next((each for each in outputs if each["n"] == outpoint.vout), None)

    def owns(self, outpoint: Outpoint) -> bool:
        script = (self.output(outpoint) or {}).get("scriptPubKey", {})
        addresses = script.get("addresses", [script.get("address")])
        return any(each == self.hot or each in self.books.addresses() for each in addresses)

    def is_unspent(self, outpoint: Outpoint, with_mempool: bool = False) -> bool:
        return self.node.call("gettxout", outpoint.txid, outpoint.vout, with_mempool) is not None

    def coins(self) -> list[Coin]:
        return [self._coin(entry) for entry in self.node.call("listunspent", 0)]

    def _coin(self, entry: Json) -> Coin:
        address, depth = entry.get("address"), entry["confirmations"]
        if address == self.hot:
            # Unmined change is never spent, since replacing its transaction would undo the next payout.
            is_held, is_spendable = entry["safe"], depth > 0
        else:
            is_held = address in self.books.addresses() and depth >= self.settings.confirmations
            is_spendable = is_held
        return Coin(Outpoint.of(entry), read_amount(entry["amount"]), is_held, is_spendable)

    def free_coins(self) -> None:
        """Coins are locked only while a transaction is funded, but a kill can leave them so."""
        self.node.call("lockunspent", True)
