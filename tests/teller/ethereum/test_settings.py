"""Keys and settings, which need no node."""

import pytest
from embit import bip32, bip39
from eth_account import Account
from eth_account.hdaccount import key_from_seed
from eth_utils import is_checksum_address

from cutcard_teller.ethereum.assets import read_assets
from cutcard_teller.ethereum.chain import EthereumChain
from cutcard_teller.ethereum.settings import EthereumSettings
from cutcard_teller.state import State
from tests.teller.ethereum.wallets import CAPS

# The phrase of anvil's own accounts, and the first two addresses that it prints.
SEED = bip39.mnemonic_to_seed("test " * 11 + "junk")
FIRST, SECOND = "0xf39Fd6e51aad88F6F4ce6aB8827279cffFb92266", "0x70997970C51812dc3A010C7d01b50e0d17dc79C8"
ROOT = bip32.HDKey.from_seed(SEED)
TABLE = {"rpc_url": "http://127.0.0.1:1", "confirmations": 3, "currencies": {"ETH": CAPS}}


@pytest.fixture
def new_chain(tmp_path):
    state = State(tmp_path / "state.db", "ethereum")
    state.add_addresses([SECOND])
    yield lambda nets="main", seed=SEED, **changes: EthereumChain(
        "ethereum", nets, EthereumSettings(**TABLE | changes), seed, state
    )
    state.close()


def test_addresses_are_those_that_an_ordinary_wallet_derives(new_chain):
    chain = new_chain()
    assert [chain.hot_address(), *chain.addresses(0, 1)] == [FIRST, SECOND]
    far = [Account.from_key(key_from_seed(SEED, f"m/44'/60'/0'/0/{n}")).address for n in (10_000, 10_001)]
    assert chain.addresses(9_999, 2) == far


def test_the_public_key_alone_gives_the_same_addresses(new_chain):
    chain = new_chain()
    watcher = new_chain(seed=None, public_key=chain.public_key())
    assert chain.public_key().startswith("xpub")
    assert (watcher.hot_address(), watcher.addresses(0, 20)) == (FIRST, chain.addresses(0, 20))


@pytest.mark.parametrize(
    ("key", "words"),
    [
        (None, "must be the extended public key"),
        ("xpub-nonsense", "must be the extended public key"),
        (FIRST, "must be the extended public key"),
        (ROOT.derive("m/44h/60h/0h").to_public().to_base58()[:-1], "must be the extended public key"),
        (ROOT.derive("m/44h/60h/0h").to_base58(), "this is a private key"),
        (ROOT.to_public().to_base58(), "another path"),
    ],
)
def test_a_wrong_public_key_is_refused_and_never_shown(new_chain, key, words):
    with pytest.raises(ValueError, match=words) as refusal:
        new_chain(seed=None, public_key=key)
    assert str(key) not in str(refusal.value)


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"chain_id": 31337}, "must be 1 on main nets"),
        ({"nets": "test"}, "must name a test chain"),
        ({"currencies": {"USDT": CAPS}}, "needs a table for ETH"),
        ({"currencies": {"ETH": CAPS | {"contract": FIRST}}}, "takes no contract"),
        ({"currencies": {"ETH": CAPS, "BTC": CAPS}}, "serves ETH, USDT"),
        ({"currencies": {"ETH": CAPS, "USDT": CAPS | {"contract": FIRST}}}, "is not USDT's"),
        ({"nets": "test", "chain_id": 5, "currencies": {"ETH": CAPS, "UNI": CAPS}}, "contract is needed"),
        ({"cold_address": FIRST.replace("f39F", "F39f")}, "fails its checksum"),
        ({"cold_address": FIRST[:-1]}, "cold_address"),
        ({"cold_address": "0x" + "0" * 40}, "zero address"),
        ({"cold_address": FIRST.lower()}, "own addresses"),
        ({"cold_address": SECOND}, "own addresses"),
        ({"rpc_url": "ws://127.0.0.1:1"}, "must begin with http"),
        ({"public_key": ROOT.derive("m/44h/60h/1h").to_public().to_base58()}, "not the key of this"),
    ],
)
def test_settings_that_do_not_fit_are_refused(new_chain, changes, words):
    with pytest.raises(ValueError, match=words):
        new_chain(**changes)


def test_each_main_net_contract_passes_its_checksum():
    tables = dict.fromkeys(["ETH", "USDT", "UNI", "APE", "CRV"], CAPS)
    *tokens, _ether = read_assets(EthereumSettings(**TABLE | {"currencies": tables}), "main").values()
    assert [is_checksum_address(token.contract) for token in tokens] == [True] * 4
