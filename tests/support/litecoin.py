"""A private Litecoin chain: litecoind in regtest, on loopback and with no peers. It mines when asked."""

import json
import secrets
import shutil
import subprocess
from contextlib import suppress
from decimal import Decimal
from pathlib import Path

import httpx
import pytest

from deploy.chains import LITECOIN_OPTIONS, MATURITY, NOBODY, PRIVATE_CHAIN
from tests.support.processes import free_port, kill_tree, wait_until

COMMON_OPTIONS = (*PRIVATE_CHAIN, "-printtoconsole=0")
WALLET = "outside"


class RpcError(Exception):
    pass


class Litecoin:
    """
    `url` is the node's, with its credentials, and `wallet_url` that of a wallet with `coins` coins of 50 LTC,
    which stands for the outside world. Amounts are text in coins, such as "1.5", and balances are Decimals.
    """

    command = ("litecoind", *COMMON_OPTIONS, *LITECOIN_OPTIONS)

    def __init__(self, folder, *options, coins=40):
        if shutil.which(self.command[0]) is None:
            pytest.skip(f"{self.command[0]} is not installed")
        self.folder, self.options = Path(folder), options
        self.folder.mkdir(parents=True, exist_ok=True)
        self.port, self.password = free_port(), secrets.token_hex(16)
        self.url = f"http://cutcard:{self.password}@127.0.0.1:{self.port}"
        self.wallet_url = f"{self.url}/wallet/{WALLET}"
        self.http = httpx.Client(verify=False, timeout=120)
        self.start()
        self.rpc("createwallet", wallet_name=WALLET, load_on_startup=True)
        self.rpc("generatetoaddress", coins, self.new_address())
        self.mine(MATURITY)

    def start(self):
        """After a kill, this brings back the chain as it was."""
        command = [*self.command, f"-datadir={self.folder}", f"-rpcport={self.port}"]
        command += ["-rpcuser=cutcard", f"-rpcpassword={self.password}", *self.options]
        self.process = subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL)
        wait_until(self._answers, "litecoind")
        return self

    def kill(self, keep=True):
        """No peer can give the last blocks back, so this has them written first. The mempool is lost."""
        if self.process.poll() is not None:
            return
        if keep:
            self.rpc("syncwithvalidationinterfacequeue")
            self.rpc("gettxoutsetinfo")
        kill_tree(self.process)

    def restart(self):
        self.kill()
        return self.start()

    def remove(self):
        self.kill(keep=False)
        self.http.close()

    def rpc(self, method, *parameters, wallet=WALLET, **named):
        request = json.dumps({"id": 1, "method": method, "params": named or parameters}, default=str)
        response = self.http.post(f"{self.url}/wallet/{wallet}", content=request)
        reply = response.json(parse_float=Decimal)
        if reply["error"]:
            raise RpcError(reply["error"])
        return reply["result"]

    def height(self):
        return self.rpc("getblockcount")

    def mempool(self):
        return self.rpc("getrawmempool")

    def mine(self, blocks=1):
        return self.rpc("generatetodescriptor", blocks, NOBODY)

    def mine_only(self, *transactions):
        """One block with just these, each an id in the mempool or signed bytes. It may be empty."""
        # A new script each time, or the block could get the hash of one that was reorganised away.
        self.rpc("generateblock", f"raw(6a08{secrets.token_hex(8)})", transactions)

    def reorganise(self, depth, *transactions):
        """
        Replaces the last blocks with as many others, which are empty but for `transactions` in the first.
        What up to ten of the old blocks held goes back to the mempool, unless the new ones conflict with it.
        """
        self.rpc("invalidateblock", self.rpc("getblockhash", self.height() - depth + 1))
        self.mine_only(*transactions)
        for _ in range(depth - 1):
            self.mine_only()

    def new_address(self, kind="bech32"):
        return self.rpc("getnewaddress", "", kind)

    def pay(self, address, amount):
        """Returns the id of a transaction that waits for `mine`."""
        return self.pay_many([(address, amount)])

    def pay_many(self, payments):
        """One transaction with an output for each (address, amount), in order. An address may repeat."""
        # The node refuses to write an address twice, so each output is cut from a transaction of its own.
        singles = [self.rpc("createrawtransaction", [], {address: amount}) for address, amount in payments]
        outputs = "".join(single[12:-8] for single in singles)
        unfunded = f"0200000000{len(payments):02x}{outputs}00000000"
        options = {"changePosition": len(payments), "change_type": "bech32"}
        funded = self.rpc("fundrawtransaction", unfunded, options, False)
        return self.broadcast(self.rpc("signrawtransactionwithwallet", funded["hex"])["hex"])

    def double_spend(self, transaction_id, address=None):
        """Signed bytes that spend the coins of one of our payments again, with a higher fee. Not yet sent."""
        paid = self.rpc("gettransaction", transaction_id, True, True)["decoded"]
        inputs = [{"txid": each["txid"], "vout": each["vout"]} for each in paid["vin"]]
        spent = [self.rpc("gettransaction", each["txid"], True, True)["decoded"] for each in inputs]
        coins = [
            {**each, "scriptPubKey": output["scriptPubKey"]["hex"], "amount": output["value"]}
            for each, source in zip(inputs, spent, strict=True)
            for output in [source["vout"][each["vout"]]]
        ]
        amount = sum(output["value"] for output in paid["vout"]) - Decimal("0.001")
        unsigned = self.rpc("createrawtransaction", inputs, {address or self.new_address(): amount}, 0, True)
        return self.rpc("signrawtransactionwithwallet", unsigned, coins)["hex"]

    def raw(self, transaction_id):
        """The signed bytes of a transaction from or to the outside wallet."""
        return self.rpc("gettransaction", transaction_id)["hex"]

    def broadcast(self, raw):
        return self.rpc("sendrawtransaction", raw, 0)

    def balance(self, address):
        """What is unspent at any address, in blocks. The outside wallet may spend what its own hold."""
        return self.rpc("scantxoutset", "start", [f"addr({address})"])["total_amount"]

    def received(self, address):
        """All that blocks have paid to an address from `new_address`, spent or not."""
        return self.rpc("getreceivedbyaddress", address)

    def _answers(self):
        if self.process.poll() is not None:
            raise RuntimeError(f"litecoind ended with {self.process.returncode}")
        with suppress(httpx.TransportError, RpcError):
            return self.rpc("getmempoolinfo")["loaded"]
