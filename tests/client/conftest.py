"""One real demo house serves all of these tests, each with a player of its own."""

import httpx
import pytest
from cryptography.hazmat.primitives import serialization

from cutcard.client import Client, new_phrase, sign_up
from tests.client.proxy import Proxy
from tests.support.processes import OPERATOR_KEY, Node


@pytest.fixture(scope="session")
def demo(tmp_path_factory):
    node = Node(tmp_path_factory.mktemp("house"), "--demo")
    try:
        yield node.start()
    finally:
        node.kill()


@pytest.fixture(scope="session")
def house_key(demo):
    (path,) = (demo.folder / "keys").glob("signing-*.pem")
    return serialization.load_pem_private_key(path.read_bytes(), None)


@pytest.fixture
def proxy(demo):
    proxy = Proxy(demo.url)
    yield proxy
    proxy.stop()


@pytest.fixture
def operator(proxy):
    def post(path, **body):
        headers = {"Authorization": f"Bearer {OPERATOR_KEY}"}
        return proxy.house.post(path, json=body, headers=headers).raise_for_status().json()

    return post


@pytest.fixture
def api_key(demo):
    return httpx.post(f"{demo.url}/v1/players", json={}, verify=False).json()["api_key"]


@pytest.fixture
def connect(proxy, api_key, tmp_path):
    """Starts a client on a device's journal, after ending the one that held it."""
    clients = {}

    def start(device="journal", key=api_key, url=proxy.url, **options):
        if device in clients:
            clients[device].close()
        clients[device] = Client(url, key, journal=tmp_path / device, **{"retries": 0, **options})
        return clients[device]

    yield start
    for client in clients.values():
        client.close()


@pytest.fixture
def phrase(proxy, tmp_path):
    """Of a new account that signs."""
    phrase = new_phrase()
    sign_up(proxy.url, phrase, journal=tmp_path / "journal")
    return phrase


@pytest.fixture
def signer(connect, phrase):
    return connect(key=None, phrase=phrase)


@pytest.fixture
def client(connect):
    return connect()


@pytest.fixture
def table(client):
    return client.sit()
