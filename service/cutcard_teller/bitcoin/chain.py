"""The Bitcoin or Litecoin chain, as the teller's core sees it."""

import time
from collections.abc import Mapping, Sequence
from contextlib import suppress

from cutcard_teller.bitcoin import signing
from cutcard_teller.bitcoin.cold import cold_holding
from cutcard_teller.bitcoin.keys import Keys
from cutcard_teller.bitcoin.node import Json, Node, RefusedError
from cutcard_teller.bitcoin.progress import coin_of, progress
from cutcard_teller.bitcoin.scanning import Position, scan, shared_height
from cutcard_teller.bitcoin.settings import BitcoinSettings
from cutcard_teller.bitcoin.wallet import Wallet
from cutcard_teller.chain import (
    Books,
    CannotSendError,
    Chain,
    Holding,
    Nets,
    NodeError,
    Order,
    Progress,
    Scan,
    Signed,
    Transfer,
)

_CURRENCIES = {"bitcoin": "BTC", "litecoin": "LTC"}
# Of Bech32 addresses, by the node's name for its chain. The public test nets share one.
_PREFIXES = {
    "bitcoin": {"main": "bc", "test": "tb", "regtest": "bcrt"},
    "litecoin": {"main": "ltc", "test": "tltc", "regtest": "rltc"},
}
_MAIN_NET_BLOCK_AGE_SECONDS = 7200
# A header comes a moment before its block.
_MOST_HEADERS_AHEAD = 1
_ALREADY_MINED = -27


class BitcoinChain(Chain):
    settings_type = BitcoinSettings
    _wallet: Wallet
    """Set by `prepare`, since only the node can say which test net it is on."""

    def __init__(
        self, network: str, nets: Nets, settings: BitcoinSettings, seed: bytes | None, books: Books
    ) -> None:
        self._currency = _CURRENCIES[network]
        if set(settings.currencies) != {self._currency}:
            raise ValueError(f"{network}.currencies: {network} has only {self._currency}")
        self._nets, self._settings, self._books = nets, settings, books
        self._keys = Keys(network, nets, seed, settings.public_key)
        url = settings.rpc_url.get_secret_value()
        self._node = Node(network, url, self._keys.wallet_name, settings.rpc_timeout_seconds)
        cold_name = f"cutcard-cold-{settings.cold_address}"
        self._cold_node = Node(network, url, cold_name, settings.rpc_timeout_seconds)
        usual_age = _MAIN_NET_BLOCK_AGE_SECONDS if nets == "main" else None
        self._max_block_age = settings.max_block_age_seconds or usual_age

    def public_key(self) -> str:
        return self._keys.public_key

    def hot_address(self) -> str:
        return self._wallet.hot

    def prepare(self) -> None:
        prefix = self._prefix(self._node.call("getblockchaininfo"))
        hot = self._keys.hot_address(prefix)
        # Chains share their names and even their first blocks, but not the form of their addresses.
        if not self._node.call("validateaddress", hot)["isvalid"]:
            raise self._wrong_chain(f"is not a {self._node.name} node")
        self.check()
        self._wallet = Wallet(self._node, self._keys, self._settings, self._books, prefix, hot)
        self._check_cold_address()
        self._wallet.open()

    def check(self) -> int:
        node, position = self._node, Position.read(self._books)
        info = node.call("getblockchaininfo")
        self._prefix(info)
        if info["initialblockdownload"] or info["headers"] - info["blocks"] > _MOST_HEADERS_AHEAD:
            raise self._behind("is still fetching blocks")
        if not node.call("getmempoolinfo")["loaded"]:
            raise self._behind("is still loading its mempool")
        if self._max_block_age:
            age = time.time() - node.call("getblockheader", info["bestblockhash"])["time"]
            if age > self._max_block_age:
                raise self._behind(f"has no block from the last {self._max_block_age} seconds")
        if position:
            if info["blocks"] < position.height:
                raise self._behind("has fewer blocks than the teller has scanned")
            shared_height(node, position)
        return int(info["blocks"])

    def addresses(self, start: int, count: int) -> Sequence[str]:
        prefix = self._wallet.prefix
        return [self._keys.deposit_address(prefix, index) for index in range(start, start + count)]

    def scan(self) -> Scan:
        return scan(self._wallet, self._currency)

    def sign(self, order: Order) -> Signed:
        return signing.sign(self._wallet, order)

    def replace(self, transfer: Transfer) -> Signed:
        return signing.replace(self._wallet, transfer)

    def broadcast(self, signed: Signed) -> None:
        try:
            self._node.call("sendrawtransaction", signed.raw.hex())
        except RefusedError as refusal:
            if refusal.number == _ALREADY_MINED:
                return
            # The node knows a mined transaction only by its unspent outputs, but the wallet remembers.
            known = self._wallet.transaction(signed.transaction_id)
            if known is None or known["confirmations"] <= 0:
                raise CannotSendError("broadcast-refused", str(refusal)) from None

    def progress(self, transfer: Transfer) -> Progress:
        return progress(self._wallet, transfer)

    def holdings(self) -> Mapping[str, Holding]:
        hot = sum(coin.amount for coin in self._wallet.coins() if coin.is_held)
        address = self._settings.cold_address
        cold = cold_holding(self._cold_node, address, self._books.start_height) if address else None
        return {self._currency: Holding(hot, cold=cold)}

    def is_still_held(self, transfer: Transfer) -> bool:
        coin = coin_of(transfer)
        return coin is not None and self._wallet.is_unspent(coin, with_mempool=True)

    def abandon(self, transfer: Transfer) -> None:
        ids = {transfer.first_transaction_id, *(version.transaction_id for version in transfer.versions)}
        for transaction_id in ids:
            with suppress(RefusedError):  # The wallet never had this version.
                self._node.call("abandontransaction", transaction_id)

    def close(self) -> None:
        self._node.close()
        self._cold_node.close()

    def _prefix(self, info: Json) -> str:
        """Raises NodeError unless the chain fits the settings, and the addresses that have been made."""
        if (info["chain"] == "main") != (self._nets == "main"):
            raise self._wrong_chain(f"is on the chain `{info['chain']}`, and nets is `{self._nets}`")
        prefixes = _PREFIXES[self._node.network]
        prefix = prefixes.get(info["chain"], prefixes["test"])
        first = next(iter(self._books.addresses()), None)
        if first and not first.startswith(f"{prefix}1"):
            raise self._wrong_chain(f"is on the chain `{info['chain']}`, unlike the teller's addresses")
        return prefix

    def _check_cold_address(self) -> None:
        cold, setting = self._settings.cold_address, f"{self._node.network}.cold_address"
        if cold is None:
            return
        checked = self._node.call("validateaddress", cold)
        if not checked["isvalid"] or not checked.get("scriptPubKey"):
            raise NodeError("bad-cold-address", f"{setting} is no ordinary address on the node's chain.")
        if checked["address"] == self._wallet.hot or checked["address"] in self._books.addresses():
            raise NodeError("bad-cold-address", f"{setting} is one of the teller's own addresses.")

    def _wrong_chain(self, what: str) -> NodeError:
        return NodeError("wrong-chain", f"The node at {self._node.network}.rpc_url {what}.")

    def _behind(self, what: str) -> NodeError:
        return NodeError("node-behind", f"The {self._node.name} node {what}. Wait, or check its peers.")
