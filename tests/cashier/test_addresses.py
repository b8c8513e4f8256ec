"""Which addresses each currency can be paid to."""

import pytest
from base58 import b58encode_check
from embit import bech32

from cutcard.base.errors import RefusedError
from cutcard.base.money import CURRENCIES
from cutcard.cashier.withdrawals.addresses import is_same_address, network_of
from tests.cashier.steps import ADDRESS

HASH = bytes(range(40, 60))
ETHEREUM = {"ETH", "USDT", "UNI", "APE", "CRV"}
SEGWIT = "bc1qw508d6qejxtdg4y5r3zarvary0c5xw7kv8f3t4"
GENESIS = "1A1zP1eP5QGefi2DMPTfTL5SLmv7DivfNa"


def base58(version, payload=HASH):
    return b58encode_check(bytes([version]) + payload).decode()


def currencies_paid_to(address, nets="main"):
    paid = set()
    for currency in CURRENCIES:
        try:
            network_of(currency, address, nets)
        except RefusedError as error:
            assert error.member == "address"
        else:
            paid.add(currency)
    return paid


@pytest.mark.parametrize(
    ("address", "currencies"),
    [
        (ADDRESS, ETHEREUM),
        (ADDRESS.lower(), ETHEREUM),
        ("0x" + ADDRESS[2:].upper(), ETHEREUM),
        ("TR7NHqjeKQxGTCi8q8ZY4pL8otSzgjLj6t", {"TRX", "USDT"}),
        (GENESIS, {"BTC"}),
        (base58(0x05), {"BTC"}),
        (SEGWIT, {"BTC"}),
        (SEGWIT.upper(), {"BTC"}),
        (bech32.encode("bc", 1, bytes(range(32))), {"BTC"}),
        (base58(0x30), {"LTC"}),
        (base58(0x32), {"LTC"}),
        (bech32.encode("ltc", 0, HASH), {"LTC"}),
        (base58(0x1E), {"DOGE"}),
        (base58(0x16), {"DOGE"}),
    ],
)
def test_an_address_serves_just_its_own_currencies_and_no_typo_of_it_does(address, currencies):
    assert currencies_paid_to(address) == currencies
    assert currencies_paid_to(address[:-1]) == set()
    if currencies != ETHEREUM:
        assert currencies_paid_to(address[:-1] + ("7" if address[-1] != "7" else "8")) == set()


@pytest.mark.parametrize(
    "address",
    [
        ADDRESS.replace("aA", "Aa"),
        ADDRESS[2:],
        SEGWIT[:10].upper() + SEGWIT[10:],
        bech32.encode("tb", 0, HASH),
        bech32.bech32_encode(bech32.Encoding.BECH32, "bc", [1, *bech32.convertbits(bytes(32), 8, 5)]),
        bech32.bech32_encode(bech32.Encoding.BECH32, "bc", []),
        base58(0x6F),
        base58(0x00, HASH[1:]),
        b58encode_check(b"").decode(),
        f"bitcoin:{GENESIS}",
        "é🂡",
        "1",
    ],
)
def test_test_nets_wrong_checksums_and_other_text_are_refused(address):
    assert currencies_paid_to(address) == set()


@pytest.mark.parametrize(
    ("address", "currencies"),
    [
        (bech32.encode("tb", 0, HASH), {"BTC"}),
        (bech32.encode("bcrt", 1, bytes(range(32))).upper(), {"BTC"}),
        (bech32.encode("tltc", 0, HASH), {"LTC"}),
        (bech32.encode("rltc", 0, HASH), {"LTC"}),
        (base58(0x6F), {"BTC", "LTC", "DOGE"}),
        (base58(0xC4), {"BTC", "DOGE"}),
        (base58(0x3A), {"LTC"}),
        (base58(0x71), {"DOGE"}),
    ],
)
def test_a_test_net_form_passes_on_test_nets_alone(address, currencies):
    assert currencies_paid_to(address, "test") == currencies
    for currency in currencies:
        with pytest.raises(RefusedError, match="a test-net address, and this house is for main nets"):
            network_of(currency, address, "main")


def test_test_nets_refuse_main_net_forms_where_those_differ():
    for currency, address in [
        ("BTC", SEGWIT),
        ("BTC", GENESIS),
        ("LTC", base58(0x30)),
        ("DOGE", base58(0x1E)),
    ]:
        with pytest.raises(RefusedError, match="a main-net address, and this house is for test nets"):
            network_of(currency, address, "test")
    assert currencies_paid_to(ADDRESS, "test") == ETHEREUM
    assert currencies_paid_to(base58(0x41), "test") == {"TRX", "USDT"}


def test_letter_case_matters_only_in_base58():
    assert is_same_address(ADDRESS, ADDRESS.lower())
    assert is_same_address(SEGWIT.upper(), SEGWIT)
    assert not is_same_address(GENESIS, GENESIS.lower())
