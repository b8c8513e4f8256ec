"""The Ethereum chain with the real state, but with no house and no loop: a test takes each step itself."""

import hashlib
import secrets

from eth_utils import to_checksum_address

from cutcard.client.amounts import read_amount as coins
from cutcard_teller.chain import Order, Purpose, Stage, Transfer
from cutcard_teller.ethereum.chain import EthereumChain
from cutcard_teller.ethereum.settings import EthereumSettings
from cutcard_teller.state import State

DEPTH = 3
# anvil calls a block final once four more follow it.
FINALITY = 5
CAPS = {"max_payout": "1000", "max_daily": "10000"}


def table(anvil, **changes):
    """`[ethereum]`, with ether, USDT and UNI."""
    currencies = {"ETH": CAPS} | {code: CAPS | {"contract": anvil.tokens[code]} for code in ("USDT", "UNI")}
    usual = {"rpc_url": anvil.url, "chain_id": anvil.chain_id, "confirmations": DEPTH, "spare_addresses": 5}
    return usual | {"currencies": currencies} | changes


def stranger():
    return to_checksum_address(secrets.token_bytes(20))


def payout(address, amount, currency="ETH"):
    return Order(Purpose.PAYOUT, currency, coins(amount), address)


class BareWallet:
    def __init__(self, anvil, path, name, start_height, changes):
        self.anvil, self.state = anvil, State(path, "ethereum")
        seed = None if "public_key" in changes else hashlib.sha512(name.encode()).digest()
        settings = EthereumSettings(**table(anvil, **changes))
        self.chain = EthereumChain("ethereum", "test", settings, seed, self.state)
        self.hot, self.addresses = self.chain.hot_address(), self.chain.addresses(0, 3)
        self.state.set_fact("start_height", start_height)
        self.state.add_addresses(self.addresses)

    def close(self):
        self.chain.close()
        self.state.close()

    def fill(self, **amounts):
        for currency, amount in amounts.items():
            self.anvil.pay(self.hot, amount, currency)
        self.mine()

    def scan(self):
        scan = self.chain.scan()
        self.state.record_scan(scan, DEPTH)
        return scan

    def mine(self, blocks=1):
        self.anvil.mine(blocks)
        return self.scan()

    def payments(self):
        """(address, currency, amount) of those that are not gone."""
        return sorted((each.address, each.currency, each.amount) for each in self.state.payments(0))

    def save(self, order):
        signed = self.chain.sign(order)
        transfer = Transfer(secrets.token_hex(8), order, signed.spends, signed.transaction_id, [signed])
        self.state.add_transfer(transfer)
        return transfer

    def send(self, order):
        transfer = self.save(order)
        self.chain.broadcast(transfer.versions[0])
        return transfer

    def replace(self, transfer):
        """Returns the transfer with its new version, which is saved and broadcast."""
        version = self.chain.replace(transfer)
        self.state.add_version(transfer.id, version)
        self.chain.broadcast(version)
        return next(each for each in self.state.open_transfers() if each.id == transfer.id)

    def do_chores(self):
        """Ends what has ended, and returns the transfers that it then starts."""
        for transfer in self.state.open_transfers():
            progress = self.chain.progress(transfer)
            if progress.stage in (Stage.PAID, Stage.FAILED):
                self.state.end_transfer(transfer.id, progress)
        return [self.send(order) for order in self.chain.chores()]

    def finish_chores(self):
        done = []
        for _ in range(10):
            self.mine(DEPTH)
            done += self.do_chores()
            if not self.state.open_transfers():
                return [(each.order.purpose, each.order.currency) for each in done]
        raise AssertionError("the chores never end")
