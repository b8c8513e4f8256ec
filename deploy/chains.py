"""How the rehearsal and the tests run their private chains, and the contracts that they put on one."""

import hashlib
import json
import subprocess
from collections.abc import Sequence
from functools import cache
from pathlib import Path

import eth_abi
from eth_utils import function_signature_to_4byte_selector
from filelock import FileLock

NODE_MODULES = Path(__file__).resolve().parents[1] / "node_modules"
CONTRACTS = Path(__file__).with_name("contracts.sol")
DECIMALS = {"ETH": 18, "USDT": 6, "UNI": 18, "APE": 18, "CRV": 18}

# A chain of its own, with no peers, which only this machine can reach.
PRIVATE_CHAIN = (
    "-regtest",
    "-connect=0",
    "-listen=0",
    "-dnsseed=0",
    "-discover=0",
    "-listenonion=0",
    "-rpcbind=127.0.0.1",
    "-rpcallowip=127.0.0.1",
    "-fallbackfee=0.0002",
    "-walletrbf=1",
    "-keypool=5",
    "-checkblockindex=0",
)
# Once MWEB is active, at height 432, no block can be mined until somebody pegs in.
LITECOIN_OPTIONS = ("-mempoolreplacement=1", "-vbparams=mweb:-2:0")
# A block's reward can be spent after this many more.
MATURITY = 100
# Blocks pay this script, so that no wallet of the node spends time on them.
NOBODY = "raw(51)"


def find_anvil() -> Path | None:
    return next(NODE_MODULES.glob("@foundry-rs/anvil-*/bin/anvil"), None)


def call_data(signature: str, arguments: Sequence[object]) -> str:
    return "0x" + function_signature_to_4byte_selector(signature).hex() + _encode(signature, arguments)


def creation_data(contract: str, signature: str, arguments: Sequence[object]) -> str:
    return "0x" + bytecodes()[contract] + _encode(signature, arguments)


def _encode(signature: str, arguments: Sequence[object]) -> str:
    types = signature[signature.index("(") + 1 : -1]
    return eth_abi.encode(types.split(",") if types else [], arguments).hex()


@cache
def bytecodes() -> dict[str, str]:
    """By contract. Compiling takes seconds, so the result is kept until the source changes."""
    source = CONTRACTS.read_text()
    kept = NODE_MODULES / ".cache" / f"contracts-{hashlib.sha256(source.encode()).hexdigest()}.json"
    kept.parent.mkdir(exist_ok=True)
    with FileLock(kept.with_suffix(".lock")):
        if not kept.exists():
            kept.write_text(json.dumps(_compile(source)))
        return dict(json.loads(kept.read_text()))


def _compile(source: str) -> dict[str, str]:
    request = {
        "language": "Solidity",
        "sources": {"source": {"content": source}},
        "settings": {"outputSelection": {"*": {"*": ["evm.bytecode.object"]}}},
    }
    output = subprocess.run(
        [NODE_MODULES / ".bin/solcjs", "--standard-json"],
        input=json.dumps(request),
        capture_output=True,
        text=True,
        check=True,
    ).stdout
    reply = json.loads(output[output.index("{") :])  # A notice comes first.
    if "contracts" not in reply:
        raise RuntimeError(f"solc refused {CONTRACTS.name}: {reply['errors']}")
    return {name: built["evm"]["bytecode"]["object"] for name, built in reply["contracts"]["source"].items()}
