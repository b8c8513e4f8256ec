"""A private Ethereum chain: anvil on loopback, with deploy/contracts.sol. It mines when asked."""

import gzip
import shutil
import subprocess
from contextlib import suppress
from decimal import Decimal
from pathlib import Path

import httpx
import pytest
from eth_utils import to_checksum_address

from deploy.chains import DECIMALS, call_data, creation_data, find_anvil
from tests.support.processes import free_port, kill_tree, wait_until

GWEI = 10**9
# Stated, so that anvil takes a transaction that will revert.
GAS = 3_000_000
BURN_ALL_GAS = "0xfe"


class RpcError(Exception):
    pass


def units(amount, currency="ETH"):
    """An amount such as "1.5", in the currency's smallest unit on the chain."""
    return int(Decimal(amount).scaleb(DECIMALS[currency]))


class Anvil:
    """
    `accounts` are funded wallets that the node signs for, and `tokens` the contracts' addresses by currency.
    The first account holds every token. Amounts are text in coins, such as "1.5", and balances are Decimals.
    """

    def __init__(self, folder, *options, chain_id=31337):
        self.binary = find_anvil()
        if self.binary is None or shutil.which("node") is None:
            pytest.skip("anvil is not installed: run `npm ci`")
        self.folder, self.options, self.chain_id = Path(folder), options, chain_id
        self.folder.mkdir(parents=True, exist_ok=True)
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.http = httpx.Client(verify=False, timeout=60)
        self.saved = None
        self.start()
        self.accounts = [to_checksum_address(each) for each in self.rpc("eth_accounts")]
        self.tokens = {code: self.deploy_token(code) for code in DECIMALS if code != "ETH"}
        self.exchange = self.deploy("Exchange")

    def start(self):
        """After a kill, this brings back the chain as it was. Transactions that were pending are lost."""
        command = [self.binary, "--host", "127.0.0.1", "--port", str(self.port), "--no-mining", "--quiet"]
        command += ["--chain-id", str(self.chain_id), "--slots-in-an-epoch", "2"]
        command += ["--cache-path", self.folder / "cache", *self.options]
        command += ["--load-state", self.saved] if self.saved else []
        self.process = subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL)
        wait_until(self._answers, "anvil")
        return self

    def kill(self, keep=True):
        """anvil holds its chain in memory, so this saves it first, as a real node would have all along."""
        if self.process.poll() is not None:
            return
        if keep:
            self.saved = self.folder / "state.json"
            self.saved.write_bytes(gzip.decompress(bytes.fromhex(self.rpc("anvil_dumpState", True)[2:])))
        kill_tree(self.process)

    def restart(self):
        self.kill()
        return self.start()

    def remove(self):
        self.kill(keep=False)
        self.http.close()

    def rpc(self, method, *parameters):
        request = {"jsonrpc": "2.0", "id": 1, "method": method, "params": parameters}
        reply = self.http.post(self.url, json=request).json()
        if "error" in reply:
            raise RpcError(reply["error"])
        return reply["result"]

    def height(self):
        return int(self.rpc("eth_blockNumber"), 16)

    def mine(self, blocks=1):
        self.rpc("anvil_mine", blocks, 0)

    def mine_crowded(self, blocks=1):
        """Somebody who pays more fills these blocks, so all other transactions stay in the mempool."""
        for _ in range(blocks):
            whole_block = self.rpc("eth_getBlockByNumber", "latest", False)["gasLimit"]
            prices = {"maxFeePerGas": 1000 * GWEI, "maxPriorityFeePerGas": 20 * GWEI}
            self.send(self.accounts[-1], data=BURN_ALL_GAS, gas=whole_block, **prices)
            self.mine()

    def reorganise(self, depth):
        """Replaces the last blocks with as many empty ones. Their transactions are gone: see `raw`."""
        contracts = [*self.tokens.values(), self.exchange]
        codes = {each: self.rpc("eth_getCode", each, "latest") for each in contracts}
        self.rpc("anvil_rollback", depth)
        for contract, code in codes.items():  # anvil loses these when it goes back to before a restart.
            self.rpc("anvil_setCode", contract, code)
        self.rpc("evm_increaseTime", 1)  # Or an empty block would get the hash that it had.
        self.mine(depth)

    def raw(self, transaction_id):
        """The signed bytes, which `broadcast` can send again after a reorganisation."""
        return self.rpc("eth_getRawTransactionByHash", transaction_id)

    def broadcast(self, raw):
        return self.rpc("eth_sendRawTransaction", raw)

    def pay(self, address, amount, currency="ETH", **fields):
        """Returns the id of a transaction that waits for `mine`."""
        if currency == "ETH":
            return self.send(to=address, value=units(amount), **fields)
        token = self.tokens[currency]
        return self.transact(token, "transfer(address,uint256)", address, units(amount, currency), **fields)

    def pay_from_exchange(self, payments, currency="ETH", **fields):
        """One transaction in which a contract pays each (address, amount)."""
        addresses = [address for address, _ in payments]
        values = [units(amount, currency) for _, amount in payments]
        if currency == "ETH":
            signature = "payEther(address[],uint256[])"
            return self.transact(self.exchange, signature, addresses, values, value=sum(values), **fields)
        token = self.tokens[currency]
        self.transact(token, "mint(address,uint256)", self.exchange, sum(values), **fields)
        signature = "payToken(address,address[],uint256[])"
        return self.transact(self.exchange, signature, token, addresses, values, **fields)

    def balance(self, address, currency="ETH"):
        if currency == "ETH":
            found = self.rpc("eth_getBalance", address, "latest")
        else:
            data = call_data("balanceOf(address)", [address])
            found = self.rpc("eth_call", {"to": self.tokens[currency], "data": data}, "latest")
        return Decimal(f"{int(found, 16)}e-{DECIMALS[currency]}")

    def fee(self, transaction_id):
        """What a mined transaction cost its sender, in ether."""
        receipt = self.rpc("eth_getTransactionReceipt", transaction_id)
        return Decimal(f"{int(receipt['gasUsed'], 16) * int(receipt['effectiveGasPrice'], 16)}e-18")

    def send(self, sender=None, **fields):
        """`fields` are those of eth_sendTransaction, such as `nonce` and `maxFeePerGas`."""
        fields = {"from": sender or self.accounts[0], "gas": GAS, **fields}
        as_hex = {name: hex(value) if isinstance(value, int) else value for name, value in fields.items()}
        return self.rpc("eth_sendTransaction", as_hex)

    def transact(self, contract, signature, *arguments, **fields):
        return self.send(to=contract, data=call_data(signature, arguments), **fields)

    def deploy(self, name, signature="()", *arguments, **fields):
        """Mines a block, and returns the contract's address."""
        sent = self.send(data=creation_data(name, signature, arguments), **fields)
        self.mine()
        return to_checksum_address(self.rpc("eth_getTransactionReceipt", sent)["contractAddress"])

    def deploy_token(self, symbol, decimals=None):
        name = "Tether" if symbol == "USDT" else "Token"
        token = self.deploy(name, "(string,uint8)", symbol, decimals or DECIMALS[symbol])
        self.transact(token, "mint(address,uint256)", self.accounts[0], units(10**9, symbol))
        self.mine()
        return token

    def _answers(self):
        if self.process.poll() is not None:
            raise RuntimeError(f"anvil ended with {self.process.returncode}")
        with suppress(httpx.TransportError):
            return self.rpc("eth_chainId")
