import pytest
from embit import bip32

from cutcard_teller.bitcoin.chain import BitcoinChain
from cutcard_teller.bitcoin.keys import Keys
from cutcard_teller.bitcoin.node import RefusedError
from cutcard_teller.keys import seed_of
from cutcard_teller.settings import settings_from
from cutcard_teller.state import SetupError
from tests.teller.bitcoin.nodes import COIN, NETWORK, table

# The example in BIP 84.
SEED = seed_of("abandon " * 11 + "about")
ZPUB = (
    "zpub6rFR7y4Q2AijBEqTUquhVz398htDFrtymD9xYYfG1m4wAcvPhXNf"
    "E3EfH1r1ADqtfSdVCToUG868RvUUkgDKf31mGDtKsAYz2oz2AGutZYs"
)
URL = "http://user:secret@127.0.0.1:1"


def read(tmp_path, url=URL, **settings):
    document = {"house_url": "http://127.0.0.1:1", "nets": "test", NETWORK: table(url, **settings)}
    return settings_from(document, tmp_path).chains[NETWORK]


@pytest.mark.parametrize(("seed", "public_key"), [(SEED, None), (None, ZPUB), (SEED, ZPUB)], ids=range(3))
def test_addresses_are_those_of_any_bip_84_wallet(seed, public_key):
    keys = Keys("bitcoin", "main", seed, public_key)
    assert keys.deposit_address("bc", 0) == "bc1qcr8te4kr609gcawutmrza0j4xv80jy8z306fyu"
    assert keys.hot_address("bc") == "bc1q8c6fshw2dlwun7ekn9qwf37cu2rn755upcp6el"


def test_main_nets_share_no_key_with_each_other_or_with_a_test_net():
    kinds = [("bitcoin", "main"), ("litecoin", "main"), ("litecoin", "test")]
    assert len({Keys(*kind, SEED, None).hot_address("bc") for kind in kinds}) == 3


def test_a_public_key_that_does_not_fit_is_refused_and_not_quoted():
    root = bip32.HDKey.from_seed(SEED)
    for seed, text, fault in [
        (None, root.derive("m/84h/0h/0h").to_base58(), "a private key"),
        (None, root.to_public().to_base58(), "another path"),
        (None, ZPUB[:-1], "must be the extended public key"),
        (bytes(64), ZPUB, "not the key of this teller's phrase"),
    ]:
        with pytest.raises(ValueError, match=fault) as raised:
            Keys("bitcoin", "main", seed, text)
        assert text not in str(raised.value)


def test_a_refusal_never_quotes_a_key():
    key = bip32.HDKey.from_seed(SEED).to_base58()
    refusal = RefusedError("Bitcoin", "an import", {"code": -5, "message": f"key '{key}' is not valid"})
    assert str(refusal) == "The Bitcoin node refused an import: key."


@pytest.mark.parametrize(
    ("settings", "fault"),
    [
        ({"url": f"{URL}/wallet/mine"}, "leave out /wallet/"),
        ({"url": "user:secret@127.0.0.1:1"}, "write it as http"),
        ({"url": "http://user:secret/x@127.0.0.1:1"}, "percent-encode"),
        ({"url": "http://user:12/secret@127.0.0.1:1"}, "percent-encode"),
        ({"fallback_fee_rate": 301}, "above max_fee_rate"),
    ],
)
def test_bad_settings_are_named_without_the_password(tmp_path, settings, fault):
    with pytest.raises(SetupError, match=fault) as raised:
        read(tmp_path, **settings)
    assert "secret" not in str(raised.value)


def test_a_currency_of_another_chain_is_refused(tmp_path):
    settings = read(tmp_path, currencies={"ETH": {"max_payout": "1", "max_daily": "1"}})
    with pytest.raises(ValueError, match=f"has only {COIN}"):
        BitcoinChain(NETWORK, "test", settings, SEED, books=None)
