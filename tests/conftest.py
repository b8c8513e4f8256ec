"""Fixtures for every test. One that asks for `house`, `api` or `node` runs on SQLite and on PostgreSQL.

house, api, player           A house in the test's own process. The audit follows the test.
clock                        For a later time, advance it and then call the background step yourself.
node, new_node, run_command  A real `cutcard serve`, or a command. Each is a fork of a process that has loaded
                             the code; `fresh=True` starts a new interpreter.

tests/teller/conftest.py has the teller and its chains, on which blocks come only when a test mines them.
`make test` leaves out the marks `slow` and `external`. A fixture for PostgreSQL, Redis, a browser or a chain
sets `external` itself.
"""

import gc
import os
import shutil
import sys

import pytest
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import rsa

import cutcard_teller.ethereum  # noqa: F401  Before any test imports web3, which would lift the recursion limit.
from cutcard.base.settings import Settings
from cutcard.dealer.decks import Deck
from cutcard.house.keyring import Keyring, write_once
from cutcard.house.opening import open_house
from cutcard_verify.protocol.signatures import fingerprint
from tests.support.event_schemas import undeclared_events
from tests.support.forking import allow_forks
from tests.support.houses import Clock, audit_findings, serving, stacked_deck
from tests.support.processes import OPERATOR_KEY, Node, Postgres, Redis
from tests.support.shortcuts import take_shortcuts
from tests.support.templates import write_schema

EXTERNAL_FIXTURES = {
    "postgres",
    "own_postgres",
    "redis",
    "browser",
    "nginx",
    "pgbouncer",
    "firefox",
    "litecoin",
    "anvil",
}
MARKERS = (
    "damages_the_store: the audit that follows each test is left out",
    "external: needs a program besides Python, so only `make test-all` runs it",
    "slow: a long run, which only `make test-all` makes",
)


def pytest_configure(config):
    for marker in MARKERS:
        config.addinivalue_line("markers", marker)
    for name in [name for name in os.environ if name.startswith("CUTCARD_")]:
        del os.environ[name]
    # Without bytecode, each process that the tests start would compile the source again.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    sys.dont_write_bytecode = False
    allow_forks()
    take_shortcuts()
    gc.set_threshold(50_000, 20, 100)


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        parameters = item.callspec.params if hasattr(item, "callspec") else {}
        if EXTERNAL_FIXTURES & set(item.fixturenames) or parameters.get("database_url") == "postgresql":
            item.add_marker("external")


def pytest_collection_finish():
    gc.freeze()


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    report = yield
    if report.skipped and os.environ.get("CI"):
        report.outcome = "failed"
        report.longrepr = f"In CI a skip is a failure: {report.longrepr}"
    return report


@pytest.fixture(autouse=True)
def _keep_servers_out_of_make_test(request):
    """A fixture that is asked for while the test runs is not seen in time to mark it."""
    yield
    if used := EXTERNAL_FIXTURES & set(request.fixturenames):
        assert request.node.get_closest_marker("external"), f"it uses {used}, so mark it `external`"


@pytest.fixture(scope="session")
def postgres():
    """Shared, so never kill it: a test that needs to makes its own."""
    server = Postgres()
    yield server
    server.remove()


@pytest.fixture
def redis():
    server = Redis()
    yield server
    server.kill()


@pytest.fixture(scope="session")
def postgres_template(postgres):
    url = postgres.new_database()
    write_schema(database_url=url)
    return url.rpartition("/")[2]


@pytest.fixture(scope="session")
def sqlite_template(tmp_path_factory):
    folder = tmp_path_factory.mktemp("template") / "data"
    write_schema(data_dir=folder)
    return folder


@pytest.fixture(params=["sqlite", "postgresql"])
def database_url(request):
    """None for SQLite. The database is empty, unless the test takes a `house`."""
    if request.param != "postgresql":
        yield None
        return
    postgres = request.getfixturevalue("postgres")
    template = (
        request.getfixturevalue("postgres_template") if "house" in request.fixturenames else "template1"
    )
    url = postgres.new_database(template)
    yield url
    postgres.drop_database(url)


@pytest.fixture(scope="session")
def quick_signing_key():
    return rsa.generate_private_key(public_exponent=65537, key_size=2048)


@pytest.fixture
def keys_dir(tmp_path, quick_signing_key):
    """Holds a key already, which a new house takes, since making one for each test would be slow."""
    pem = quick_signing_key.private_bytes(
        serialization.Encoding.PEM, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
    )
    keys = Keyring(tmp_path / "keys")
    write_once(keys.signing_key_path(fingerprint(quick_signing_key.public_key())), pem.decode())
    return keys.folder


@pytest.fixture
def settings(tmp_path, keys_dir, database_url):
    return Settings(
        data_dir=tmp_path / "data", keys_dir=keys_dir, database_url=database_url, operator_key=OPERATOR_KEY
    )


@pytest.fixture
def clock():
    return Clock()


@pytest.fixture
async def house(request, settings, clock, sqlite_template):
    """Whatever a test does, the audit must pass after it, and each event must fit its schema."""
    if not settings.database_url and not settings.data_dir.exists():
        shutil.copytree(sqlite_template, settings.data_dir)
    async with open_house(settings, clock) as opened:
        yield opened
        if not request.node.get_closest_marker("damages_the_store"):
            assert await audit_findings(opened) == []
            assert await undeclared_events(opened) == []


@pytest.fixture
async def api(house):
    async with serving(house) as operator:
        yield operator


@pytest.fixture
async def player(api):
    """Has 1000 USDT."""
    return await api.new_player()


@pytest.fixture
def stack(monkeypatch):
    """`await stack(player, "Kh 9d 4c Js 8d 3c")` makes the seat's current deck deal those cards first."""

    async def stack_deck(player, cards, table="three-card", client_seed=None):
        with monkeypatch.context() as patch:
            patch.setattr(
                Deck, "shuffle", lambda all_cards: stacked_deck(all_cards, cards.split(), client_seed)
            )
            await player.shuffle(table)

    return stack_deck


@pytest.fixture
def new_node(tmp_path, keys_dir):
    """Makes `cutcard serve` processes that share a folder, not yet started, and kills them afterwards."""
    nodes = []

    def make(*options, folder=tmp_path, **settings):
        nodes.append(Node(folder, *options, **settings))
        return nodes[-1]

    yield make
    for made in nodes:
        made.kill()


@pytest.fixture
def node(new_node, database_url):
    return new_node(database_url=database_url).start()
