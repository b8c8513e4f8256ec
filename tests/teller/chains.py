"""The two real nodes behind one face, so that a test of the teller's core runs on both."""

import secrets
from decimal import Decimal

from eth_utils import to_checksum_address

from tests.support.litecoin import WALLET

DEPTH = 2
CAPS = {"max_payout": "10", "max_daily": "100"}


class LocalChain:
    def __init__(self, node):
        self.node = node

    def table(self, caps=None, **changes):
        """The network's table of the settings file. `caps` are for the chain's own coin."""
        currencies = {self.coin: CAPS | (caps or {})}
        return {"rpc_url": self.node.url, "confirmations": DEPTH, "currencies": currencies, **changes}

    def confirm(self, *tellers):
        """Mines what waits to the depth, and lets each teller see it."""
        self.node.mine(DEPTH)
        for teller in tellers:
            teller.run_pass()

    def is_waiting(self, payer):
        """Whether the transaction that a claim names has been broadcast."""
        return payer is not None and self.has(payer.split(":")[1])

    def fill(self, teller, amount="20"):
        self.pay_hot_wallet(teller.chain.hot_address(), amount)
        self.confirm(teller)


class LitecoinChain(LocalChain):
    network, coin = "litecoin", "LTC"

    def table(self, caps=None, **changes):
        return super().table(caps, fallback_fee_rate=10, **changes)

    def new_address(self):
        return self.node.new_address()

    def received(self, address):
        return self.node.received(address)

    def has(self, transaction_id):
        return transaction_id in self.node.mempool()

    def pay_hot_wallet(self, address, amount):
        """In several coins, since each payout under way needs its own."""
        self.node.pay_many([(address, str(Decimal(amount) / 4))] * 4)

    def pay_and_replace(self, address, amount):
        """Returns a function that replaces the payment with one to somebody else."""
        paid = self.node.pay(address, amount)
        return lambda: self.node.broadcast(self.node.double_spend(paid))

    def mine_without_payouts(self, blocks):
        for _ in range(blocks):
            self.node.mine_only()


class EthereumChain(LocalChain):
    network, coin = "ethereum", "ETH"

    def table(self, caps=None, **changes):
        table = super().table(caps, chain_id=self.node.chain_id)
        table["currencies"]["USDT"] = CAPS | {"contract": self.node.tokens["USDT"]}
        return table | changes

    def new_address(self):
        return to_checksum_address(secrets.token_hex(20))

    def received(self, address):
        return self.node.balance(address)

    def has(self, transaction_id):
        return self.node.rpc("eth_getTransactionByHash", transaction_id) is not None

    def pay_hot_wallet(self, address, amount):
        self.node.pay(address, amount)

    def pay_and_replace(self, address, amount):
        paid = self.node.rpc("eth_getTransactionByHash", self.node.pay(address, amount))
        fees = {name: 2 * int(paid[name], 16) + 1 for name in ("maxFeePerGas", "maxPriorityFeePerGas")}
        return lambda: self.node.pay(self.new_address(), amount, nonce=paid["nonce"], **fees)

    def mine_without_payouts(self, blocks):
        """The base fee rises above what has been bid, and stays there."""
        for _ in range(blocks):
            self.node.rpc("anvil_setNextBlockBaseFeePerGas", hex(50 * 10**9))
            self.node.mine()


def unload_tellers_wallets(node):
    """A Litecoin node writes each block to every wallet that it has loaded."""
    for name in set(node.rpc("listwallets")) - {WALLET}:
        node.rpc("unloadwallet", load_on_startup=False, wallet=name)


def codes(teller):
    return {alert.code for alert in teller.alerts}


def coins(amount):
    """From the teller's own unit."""
    return Decimal(f"{amount}e-18")
