import itertools

import pytest

from tests.support.anvil import Anvil
from tests.support.rpc_relay import RpcRelay
from tests.teller.ethereum.wallets import BareWallet


@pytest.fixture(scope="session")
def shared_anvil(tmp_path_factory):
    anvil = Anvil(tmp_path_factory.mktemp("anvil"))
    yield anvil
    anvil.remove()


@pytest.fixture
def anvil(shared_anvil):
    """Each test has a wallet of its own, so it needs only an empty mempool and usual blocks."""
    shared_anvil.rpc("evm_setBlockGasLimit", 30_000_000)
    shared_anvil.rpc("anvil_dropAllTransactions")
    shared_anvil.rpc("anvil_setNextBlockBaseFeePerGas", 10**9)
    shared_anvil.mine()
    return shared_anvil


@pytest.fixture
def relay(anvil):
    relay = RpcRelay(anvil.url)
    yield relay
    relay.close()


@pytest.fixture
def new_wallet(anvil, tmp_path, request):
    """All wallets of one test have one seed, so a second is the first one rebuilt."""
    numbers, start_height = itertools.count(), anvil.height()

    def make(node=anvil, **settings):
        path = tmp_path / f"state-{next(numbers)}.db"
        wallet = BareWallet(node, path, request.node.nodeid, start_height if node is anvil else 1, settings)
        request.addfinalizer(wallet.close)
        return wallet

    return make


@pytest.fixture
def wallet(new_wallet):
    return new_wallet()
