"""The Ethereum chain, as the teller's core sees it."""

import time
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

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
from cutcard_teller.ethereum import signing
from cutcard_teller.ethereum.assets import read_assets
from cutcard_teller.ethereum.chores import Chores
from cutcard_teller.ethereum.keys import Keys
from cutcard_teller.ethereum.node import Node, RefusedError, height_of
from cutcard_teller.ethereum.position import Position
from cutcard_teller.ethereum.progress import progress
from cutcard_teller.ethereum.scanning import Scanner, require_not_behind
from cutcard_teller.ethereum.settings import EthereumSettings
from cutcard_teller.ethereum.wallet import Wallet

# Only the main net is sure to have a block every few seconds.
_MAIN_NET_BLOCK_AGE_SECONDS = 300


class EthereumChain(Chain):
    settings_type = EthereumSettings

    def __init__(
        self, network: str, nets: Nets, settings: EthereumSettings, seed: bytes | None, books: Books
    ) -> None:
        settings.require_nets(nets)
        keys, assets = Keys(seed, settings.public_key), read_assets(settings, nets)
        self._node = Node(settings.rpc_url.get_secret_value(), settings.rpc_timeout_seconds)
        self._wallet = Wallet(self._node, keys, assets, settings, books)
        self._settings = settings
        usual_age = _MAIN_NET_BLOCK_AGE_SECONDS if nets == "main" else None
        self._max_block_age = settings.max_block_age_seconds or usual_age
        contracts = [token.contract for token in self._wallet.tokens]
        if settings.cold_address in (keys.hot, *contracts, *books.addresses()):
            raise ValueError(
                "ethereum.cold_address is one of the teller's own addresses, or a token's contract"
            )

    def hot_address(self) -> str:
        return self._wallet.keys.hot

    def public_key(self) -> str:
        return self._wallet.keys.public_key

    def prepare(self) -> None:
        self.check()
        for token in self._wallet.tokens:
            token.check(self._node)
        try:
            self._node.traces(self._node.block("latest"))
        except RefusedError as refusal:
            raise NodeError(
                "node-lacks-traces",
                f"The Ethereum node refuses debug_traceBlockByHash ({refusal.reason}), and without it ether "
                "that a contract sends cannot be seen. Turn on the node's debug API, or use another node.",
            ) from None

    def check(self) -> int:
        found, wanted = self._node.number("eth_chainId"), self._settings.chain_id
        if found != wanted:
            raise NodeError(
                "wrong-chain", f"The node is on chain {found}, and ethereum.chain_id is {wanted}."
            )
        if self._node.call("eth_syncing"):
            raise NodeError("node-behind", "The Ethereum node is still syncing.")
        head = self._node.block("latest")
        if self._max_block_age and time.time() - int(head["timestamp"], 16) > self._max_block_age:
            raise NodeError(
                "node-behind",
                f"The Ethereum node's last block is over {self._max_block_age} seconds old. "
                "Check its peers, its consensus client and this machine's clock.",
            )
        require_not_behind(height_of(head), Position.read(self._wallet.books))
        return height_of(head)

    def addresses(self, start: int, count: int) -> Sequence[str]:
        return [self._wallet.keys.deposit_address(index) for index in range(start, start + count)]

    def scan(self) -> Scan:
        return Scanner(self._wallet).scan()

    def sign(self, order: Order) -> Signed:
        return signing.sign(self._wallet, order)

    def replace(self, transfer: Transfer) -> Signed:
        self._require_served(transfer)
        return signing.replace(self._wallet, transfer)

    def broadcast(self, signed: Signed) -> None:
        try:
            self._node.call("eth_sendRawTransaction", "0x" + signed.raw.hex())
        except RefusedError as refusal:
            # Each kind of node has its own words for "I have it already".
            if self._node.transaction(signed.transaction_id) is None:
                message = f"The Ethereum node refused the transaction for {signed.spends}: {refusal.reason}."
                raise CannotSendError("broadcast-refused", message) from None

    def progress(self, transfer: Transfer) -> Progress:
        self._require_served(transfer)
        return progress(self._wallet, transfer)

    def holdings(self) -> Mapping[str, Holding]:
        wallet, cold = self._wallet, self._settings.cold_address
        unswept: Counter[str] = Counter()
        for name, balance in Position.read(wallet.books).balances.items():
            unswept[name.split()[1]] += balance
        return {
            currency: Holding(
                hot=wallet.balance(wallet.keys.hot, currency),
                unswept=unswept[currency],
                cold=wallet.balance(cold, currency) if cold else None,
            )
            for currency in wallet.assets
        }

    def is_still_held(self, transfer: Transfer) -> bool:
        slot = self._wallet.slot(transfer)
        return slot is not None and self._node.nonce(slot.sender) <= slot.nonce

    def chores(self) -> Iterator[Order]:
        return Chores(self._wallet).due()

    def close(self) -> None:
        self._node.close()

    def _require_served(self, transfer: Transfer) -> None:
        currency = transfer.order.currency
        if currency not in self._wallet.assets:
            message = f"A transfer of {currency} is under way. Put ethereum.currencies.{currency} back."
            raise CannotSendError("currency-not-served", message)
