from contextlib import closing

import pytest

from tests.support.rpc_relay import RpcRelay
from tests.teller.bitcoin.nodes import NETWORK, Node, table
from tests.teller.chains import unload_tellers_wallets


@pytest.fixture(scope="module")
def shared_node(tmp_path_factory):
    """Not for longer, or it would learn a fee estimate, which overrides `fallback_fee_rate`."""
    made = Node(tmp_path_factory.mktemp("node"))
    yield made
    made.remove()


@pytest.fixture
def node(shared_node):
    yield shared_node
    shared_node.mine()
    unload_tellers_wallets(shared_node)


@pytest.fixture
def own_node(tmp_path):
    """Makes nodes that a test may spoil."""
    made = []

    def make(*options):
        made.append(Node(tmp_path / f"node-{len(made)}", *options, coins=2))
        return made[-1]

    yield make
    for each in made:
        each.remove()


@pytest.fixture
def relay(node):
    with closing(RpcRelay(node.url)) as made:
        yield made


@pytest.fixture
def start(new_teller):
    """`start(node)` gives a teller that has made one pass."""

    def make(node, folder="teller", watch_only=False, **settings):
        teller = new_teller(NETWORK, table(node.url, **settings), folder, watch_only=watch_only)
        teller.run_pass()
        return teller

    return make
