"""Runs two private chains, a test-net house and its teller on loopback, afresh, until Ctrl+C."""

import argparse
import json
import os
import secrets
import shutil
import subprocess
import sys
import time
from contextlib import ExitStack, closing, suppress
from pathlib import Path

import httpx
from filelock import FileLock, Timeout

from cutcard.client.transport import Transport
from cutcard_verify.protocol.encoding import Json
from deploy import chains
from deploy.processes import HOST, Processes, free_port, interrupt_on_stop_signals
from deploy.wallet import WHERE, NodeError, Wallet, rpc

FOLDER = WHERE.parent
COMMANDS = Path(sys.executable).parent
CHAIN_ID = 31337
CONFIRMATIONS = 3
TOKENS = [code for code in chains.DECIMALS if code != "ETH"]
# What the hot wallet starts with, which is also the most that is paid in a day.
FLOATS = {"LTC": 400, "ETH": 400} | dict.fromkeys(TOKENS, 100_000)
COIN_TERMS = {"least_deposit": "0.001", "fee": "0.001", "auto_approve_up_to": "10"}
TOKEN_TERMS = {"least_deposit": "1", "fee": "1", "auto_approve_up_to": "1000"}
# Each Litecoin payout that is under way needs a coin of its own.
HOT_COINS = 20

READY = """
The rehearsal is ready at {url}

1. Open it, create an account, and press Deposit in the wallet to get an address.
2. To get coins, run one of these in a second terminal. UNI, APE and CRV work too.

     .venv/bin/python -m deploy.wallet send 5 LTC ADDRESS
     .venv/bin/python -m deploy.wallet send 1 ETH ADDRESS
     .venv/bin/python -m deploy.wallet send 100 USDT ADDRESS

3. To take coins back, withdraw to an address from the first of these, and watch it with the second.

     .venv/bin/python -m deploy.wallet address LTC
     .venv/bin/python -m deploy.wallet balance LTC ADDRESS

4. To run the house, sign in at {url}/office with the key that this prints.

     jq -r .operator_key {where}

The coins are worth nothing: never send real ones to these addresses.
{where} also has the nodes' URLs, and the logs are beside it. Ctrl+C stops it all."""


class Rehearsal:
    """Its servers stay in this script's process group, so that even SIGKILL to the group leaves none."""

    def __init__(self, stack: ExitStack) -> None:
        self._stack = stack
        # Nothing is kept, and litecoind would wait half a minute for any client that has gone quiet.
        self._processes = Processes(stack, FOLDER, stop_s=3)
        self._litecoin_port, self._ethereum_port, self._house_port = free_port(), free_port(), free_port()
        self._password = secrets.token_hex(16)
        self._litecoin = f"http://cutcard:{self._password}@{HOST}:{self._litecoin_port}"
        self._ethereum = f"http://{HOST}:{self._ethereum_port}"
        self._tokens: dict[str, str] = {}
        self.where: Json = {
            "url": f"http://{HOST}:{self._house_port}",
            "litecoin_rpc": f"{self._litecoin}/wallet/player",
            "ethereum_rpc": self._ethereum,
            "tokens": self._tokens,
        }
        self._wallet = Wallet(self.where)

    def start(self, anvil: Path) -> None:
        self._launch_house()
        self._start_litecoin()
        self._start_ethereum(anvil)
        self._fill_hot_wallets(self._make_teller())
        house = self._meet_house()
        self._set_terms(house)
        key = house.post("/v1/operator/keys", {"name": "teller", "scopes": ["cashier", "events"]})
        (FOLDER / "teller/operator.key").write_text(key["api_key"])
        self._processes.launch("teller", [COMMANDS / "cutcard-teller", "run"], cwd=FOLDER / "teller")
        self._processes.wait_until(lambda: _is_served(house), "the teller")

    def mine(self, blocks: int = 1) -> None:
        self._processes.require_running()
        rpc(self._litecoin, "generatetodescriptor", blocks, chains.NOBODY)
        rpc(self._ethereum, "anvil_mine", blocks, 0)

    def _launch_house(self) -> None:
        settings = os.environ | {"CUTCARD_SIGN_UP": "1", "CUTCARD_SIGN_UP_RATE_LIMIT": "off"}
        serve = [COMMANDS / "cutcard", "serve", "--test-nets", "--host", HOST, "--port", self._house_port]
        self._processes.launch("house", serve, env=settings, cwd=_new_folder("house"))

    def _meet_house(self) -> Transport:
        self._processes.wait_until(lambda: '"serving"' in self._processes.log("house"), "the house")
        self.where["operator_key"] = (FOLDER / "house/keys/operator.key").read_text().strip()
        house = Transport(self.where["url"], retries=2, timeout=60)
        self._stack.enter_context(closing(house.http))
        house.use_key(self.where["operator_key"])
        return house

    def _start_litecoin(self) -> None:
        folder = _new_folder("litecoin")
        # In a file, since anybody on the machine can read a command line.
        (folder / "litecoin.conf").write_text(f"rpcuser=cutcard\nrpcpassword={self._password}\n")
        command = ["litecoind", *chains.PRIVATE_CHAIN, *chains.LITECOIN_OPTIONS, "-nodebuglogfile"]
        command += [f"-datadir={folder}", f"-rpcport={self._litecoin_port}"]
        self._processes.launch("litecoin", command)
        self._processes.wait_until(lambda: _answers(self._litecoin, "getblockcount"), "litecoind")
        rpc(self._litecoin, "createwallet", "player")
        rpc(self._litecoin, "generatetoaddress", 60, self._wallet.new_address("LTC"))
        rpc(self._litecoin, "generatetodescriptor", chains.MATURITY, chains.NOBODY)

    def _start_ethereum(self, anvil: Path) -> None:
        command = [anvil, "--host", HOST, "--port", self._ethereum_port, "--chain-id", CHAIN_ID, "--quiet"]
        command += ["--no-mining", "--slots-in-an-epoch", 2, "--cache-path", _new_folder("ethereum")]
        self._processes.launch("ethereum", command)
        self._processes.wait_until(lambda: _answers(self._ethereum, "eth_chainId"), "anvil")
        holder = rpc(self._ethereum, "eth_accounts")[0]
        for code in TOKENS:
            contract, decimals = "Tether" if code == "USDT" else "Token", chains.DECIMALS[code]
            creation = chains.creation_data(contract, "(string,uint8)", [code, decimals])
            made = self._wallet.transact(data=creation)
            self.mine()
            self._tokens[code] = rpc(self._ethereum, "eth_getTransactionReceipt", made)["contractAddress"]
            mint = chains.call_data("mint(address,uint256)", [holder, 10**9 * 10**decimals])
            self._wallet.transact(to=self._tokens[code], data=mint)
            self.mine()

    def _make_teller(self) -> Json:
        """Returns what `init` says of each network."""
        folder = _new_folder("teller")
        (folder / "passphrase").write_text(secrets.token_hex(16))
        (folder / "teller.toml").write_text(self._teller_settings())
        command = [COMMANDS / "cutcard-teller", "init"]
        init = subprocess.run(command, cwd=folder, capture_output=True, text=True)
        if init.returncode:
            sys.exit(init.stderr)
        return dict(json.loads(init.stdout)["networks"])

    def _teller_settings(self) -> str:
        lines = [
            f'house_url = "{self.where["url"]}"',
            'nets = "test"',
            'operator_key_file = "operator.key"',
            'passphrase_file = "passphrase"',
            'folder = "state"',
            "poll_seconds = 1",
            "\n[litecoin]",
            f'rpc_url = "{self._litecoin}"',
            f"confirmations = {CONFIRMATIONS}",
            "fallback_fee_rate = 10",
            "\n[ethereum]",
            f'rpc_url = "{self._ethereum}"',
            f"confirmations = {CONFIRMATIONS}",
            f"chain_id = {CHAIN_ID}",
        ]
        for code, amount in FLOATS.items():
            lines.append(f"\n[{_network_of(code)}.currencies.{code}]")
            lines += [f'max_payout = "{amount // 4}"', f'max_daily = "{amount}"']
            if code in TOKENS:
                lines.append(f'contract = "{self._tokens[code]}"')
        return "\n".join(lines) + "\n"

    def _fill_hot_wallets(self, networks: Json) -> None:
        for code, amount in FLOATS.items():
            parts = HOT_COINS if code == "LTC" else 1
            for _ in range(parts):
                self._wallet.send(str(amount // parts), code, networks[_network_of(code)]["hot_address"])
        self.mine(CONFIRMATIONS)

    def _set_terms(self, house: Transport) -> None:
        for listed in house.get("/v1/cashier/terms")["terms"]:
            code, network = listed["currency"], listed["network"]
            if code in FLOATS and network == _network_of(code):
                terms = TOKEN_TERMS if code in TOKENS else COIN_TERMS
                terms = terms | {"auto_approve_daily": str(FLOATS[code] // 4)}
            else:
                terms = {"instructions": "The rehearsal has no such chain. Use Litecoin or Ethereum."}
            house.post("/v1/cashier/terms", {"currency": code, "network": network, **terms})


def _network_of(currency: str) -> str:
    return "litecoin" if currency == "LTC" else "ethereum"


def _answers(url: str, method: str) -> bool:
    try:
        rpc(url, method)
    except (httpx.TransportError, NodeError):
        return False
    return True


def _is_served(house: Transport) -> bool:
    return [report["ready"] for report in house.get("/v1/cashier/wallets")["wallets"]] == [True, True]


def _new_folder(name: str) -> Path:
    folder = FOLDER.absolute() / name
    with suppress(FileNotFoundError):
        shutil.rmtree(folder)
    folder.mkdir(mode=0o700)
    return folder


def _take_folder(stack: ExitStack) -> None:
    FOLDER.mkdir(mode=0o700, exist_ok=True)
    try:
        stack.enter_context(FileLock(FOLDER / "lock").acquire(timeout=0))
    except Timeout:
        sys.exit(f"A rehearsal is running here already. {WHERE} says where.")
    WHERE.unlink(missing_ok=True)


def _publish(where: Json, stack: ExitStack) -> None:
    """By a rename, since other programs wait for the file and must not read half of it.

    The Ethereum node signs for its `eth_accounts`, of which the first holds every token.
    """
    stack.callback(WHERE.unlink, missing_ok=True)
    draft = WHERE.with_suffix(".draft")
    draft.touch(mode=0o600)
    draft.write_text(json.dumps(where, indent=2) + "\n")
    draft.replace(WHERE)
    print(READY.format(url=where["url"], where=WHERE), flush=True)


def _isolate_environment() -> None:
    """A real house's store or keys must never be used, nor a proxy be sent our passwords."""
    for name in list(os.environ):
        if name.upper().startswith(("CUTCARD_", "ANVIL_")) or name.upper().endswith("_PROXY"):
            del os.environ[name]


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m deploy.rehearsal", description=__doc__)
    parser.add_argument("--block-seconds", type=float, default=3, help="the time between blocks (default: 3)")
    block_seconds = parser.parse_args().block_seconds
    if not 0 < block_seconds <= 86_400:
        parser.error("--block-seconds must be above 0, and at most a day")
    anvil = chains.find_anvil()
    if anvil is None or shutil.which("litecoind") is None:
        sys.exit("This needs litecoind and anvil. `make rehearsal` installs them.")
    _isolate_environment()
    interrupt_on_stop_signals()
    with suppress(KeyboardInterrupt), ExitStack() as stack:
        _take_folder(stack)
        print("Starting two chains, a house and its teller.", flush=True)
        rehearsal = Rehearsal(stack)
        rehearsal.start(anvil)
        _publish(rehearsal.where, stack)
        while True:
            time.sleep(block_seconds)
            rehearsal.mine()


if __name__ == "__main__":
    main()
