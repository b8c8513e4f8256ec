"""A real house and real tellers for each test, on chains that a module's tests share."""

import secrets
from contextlib import closing

import pytest

from cutcard_teller.opening import initialise, open_teller
from cutcard_teller.settings import settings_from
from cutcard_teller.state import now
from tests.support.anvil import Anvil
from tests.support.casino import Casino
from tests.support.litecoin import Litecoin
from tests.teller.chains import EthereumChain, LitecoinChain, unload_tellers_wallets


@pytest.fixture(scope="module")
def litecoin(tmp_path_factory):
    node = Litecoin(tmp_path_factory.mktemp("litecoin"))
    yield node
    node.remove()


@pytest.fixture(scope="module")
def anvil(tmp_path_factory):
    node = Anvil(tmp_path_factory.mktemp("anvil"))
    yield node
    node.remove()


@pytest.fixture
def ethereum(anvil):
    return EthereumChain(anvil)


@pytest.fixture(params=["ethereum", "litecoin"])
def chain(request):
    if request.param == "litecoin":
        node = request.getfixturevalue("litecoin")
        unload_tellers_wallets(node)
        return LitecoinChain(node)
    return request.getfixturevalue("ethereum")


@pytest.fixture
def casino(request, new_node):
    """Whatever a test does, the house's audit must pass after it."""
    made = Casino(new_node(test_nets=1).start())
    with closing(made.http):
        yield made
    if not request.node.get_closest_marker("damages_the_store"):
        made.run("audit")


class RunningClock:
    """The real time, which a test can put forward."""

    def __init__(self):
        self.ahead = 0

    def __call__(self):
        return now() + self.ahead


@pytest.fixture
def teller_clock():
    return RunningClock()


@pytest.fixture
def seed():
    return secrets.token_bytes(64)


@pytest.fixture
def new_teller(tmp_path, casino, seed, teller_clock):
    """
    `new_teller(network, table)` opens a teller on a table of the settings file, and makes no pass.
    The same `folder` again is a restart. Another is a second teller with the same seed, or a rebuilt one.
    """
    (tmp_path / "teller.key").write_text(casino.teller_key)
    tellers, start_heights = [], {}

    def make(network, table, folder="teller", seed=seed, **general):
        is_new = network not in start_heights
        general = {"house_url": casino.url, "nets": "test", "operator_key_file": "teller.key", **general}
        table = {"spare_addresses": 10, "start_height": start_heights.get(network, 0), **table}
        settings = settings_from({**general, "folder": folder, network: table}, tmp_path)
        settings.folder.mkdir(exist_ok=True)
        secret = None if settings.general.watch_only else seed
        start_heights[network] = initialise(settings, network, secret, is_new)["start_height"]
        tellers.append(open_teller(settings, network, secret, teller_clock))
        return tellers[-1]

    yield make
    for teller in tellers:
        teller.close()


@pytest.fixture
def start(new_teller):
    """`start(chain)` is a teller that has made its first pass. Other arguments change its settings."""

    def make(chain, folder="teller", **changes):
        teller = new_teller(chain.network, chain.table(**changes), folder)
        teller.run_pass()
        return teller

    return make
