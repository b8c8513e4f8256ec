"""What a block costs the teller with few deposit addresses and with many: python -m bench.teller [NETWORK…]

A real teller serves a real house, and a relay counts its calls to a private chain's node. An idle pass finds
no new block. A busy block has 20 payments to strangers and 5 deposits. No deposit reaches the depth, so no
sweep is counted: sweeps grow with the deposits, and not with the addresses.
"""

import argparse
import secrets
import statistics
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack, closing
from pathlib import Path
from typing import Any

from cutcard_teller.opening import initialise, open_teller
from cutcard_teller.settings import settings_from
from cutcard_teller.teller import Teller
from tests.support.anvil import Anvil
from tests.support.casino import Casino
from tests.support.litecoin import Litecoin
from tests.support.processes import Node
from tests.support.rpc_relay import RpcRelay

BLOCKS, DEPOSITS, OTHER_PAYMENTS = 5, 5, 20
MOST_FIRST_PASSES = 50
CAPS = {"max_payout": "1", "max_daily": "1"}


class EthereumTraffic:
    coin = "ETH"

    def __init__(self, folder: Path) -> None:
        self.node = Anvil(folder)
        tokens = {code: CAPS | {"contract": contract} for code, contract in self.node.tokens.items()}
        self.table = {"chain_id": self.node.chain_id, "currencies": {"ETH": CAPS, **tokens}}

    def mine_block(self, depositors: list[str]) -> None:
        strangers = ["0x" + secrets.token_hex(20) for _ in range(OTHER_PAYMENTS)]
        for place, address in enumerate(depositors + strangers):
            self.node.pay(address, "1", "USDT" if place % 2 else "ETH")
        self.node.mine()


class LitecoinTraffic:
    coin = "LTC"

    def __init__(self, folder: Path) -> None:
        self.node = Litecoin(folder)
        self.table = {"fallback_fee_rate": 10, "currencies": {"LTC": CAPS}}

    def mine_block(self, depositors: list[str]) -> None:
        for address in depositors + [self.node.new_address() for _ in range(OTHER_PAYMENTS)]:
            self.node.pay(address, "1")
        self.node.mine()
        self.node.rpc("syncwithvalidationinterfacequeue")


TRAFFIC = {"ethereum": EthereumTraffic, "litecoin": LitecoinTraffic}


def new_teller(folder: Path, casino: Casino, network: str, table: dict[str, Any]) -> Teller:
    (folder / "teller.key").write_text(casino.teller_key)
    general = {"house_url": casino.url, "nets": "test", "operator_key_file": "teller.key"}
    settings, seed = settings_from({**general, network: table}, folder), secrets.token_bytes(64)
    settings.folder.mkdir()
    initialise(settings, network, seed, is_new_seed=True)
    return open_teller(settings, network, seed)


def catch_up(teller: Teller) -> None:
    """A node's wallet takes many addresses in over several passes."""
    for _ in range(MOST_FIRST_PASSES):
        teller.run_pass()
        if all(alert.code != "catching-up" for alert in teller.alerts):
            return
    raise RuntimeError("the teller does not catch up")


def cost_of_pass(teller: Teller, relay: RpcRelay) -> tuple[int, float]:
    """Calls to the node, and milliseconds."""
    relay.calls.clear()
    started = time.perf_counter()
    teller.run_pass()
    if teller.alerts:
        raise RuntimeError(f"the teller has alerts: {teller.alerts}")
    return relay.calls.total(), (time.perf_counter() - started) * 1000


def measure(network: str, addresses: int) -> Iterator[tuple[str, list[tuple[int, float]]]]:
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="cutcard-bench-")))
        traffic = TRAFFIC[network](folder / "chain")
        stack.callback(traffic.node.remove)
        relay = stack.enter_context(closing(RpcRelay(traffic.node.url)))
        house = Node(folder, test_nets=1)
        stack.callback(house.kill)
        casino = Casino(house.start())
        stack.callback(casino.http.close)
        table = {"rpc_url": relay.url, "confirmations": BLOCKS + 1, "spare_addresses": addresses}
        teller = stack.enter_context(closing(new_teller(folder, casino, network, traffic.table | table)))

        catch_up(teller)
        players = [casino.new_player() for _ in range(DEPOSITS - 1)]
        # The newest address too, which a node that watched too few would miss.
        depositors = [casino.address(player, traffic.coin) for player in players]
        depositors.append(list(teller.state.addresses())[-1])
        cost_of_pass(teller, relay)
        yield "idle pass", [cost_of_pass(teller, relay) for _ in range(BLOCKS)]
        costs = []
        for _ in range(BLOCKS):
            traffic.mine_block(depositors)
            costs.append(cost_of_pass(teller, relay))
        if len(teller.state.payments(0)) != BLOCKS * DEPOSITS or len(teller.state.addresses()) < addresses:
            raise RuntimeError("the teller has missed deposits, or has too few addresses")
        yield "busy block", costs


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m bench.teller", description=__doc__)
    parser.add_argument("networks", nargs="*", help=f"of {', '.join(TRAFFIC)}; by default both")
    parser.add_argument("--addresses", type=int, nargs="+", default=[10, 10_000])
    options = parser.parse_args()
    if unknown := set(options.networks) - set(TRAFFIC):
        parser.error(f"no such network: {', '.join(unknown)}")
    for network in options.networks or TRAFFIC:
        for addresses in options.addresses:
            for name, costs in measure(network, addresses):
                calls, milliseconds = map(statistics.median, zip(*costs, strict=True))
                row = f"{network:10}{addresses:7,} addresses   {name:12}{calls:5} calls"
                print(f"{row}{milliseconds:9,.0f} ms", flush=True)


if __name__ == "__main__":
    main()
