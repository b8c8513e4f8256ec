"""What a new withdrawal must pass, and what an older one need not."""

import hashlib

import pytest
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat
from embit import bech32
from embit.hashes import hash160
from eth_utils import keccak

from cutcard.base.money import load_amount
from cutcard.cashier.terms.terms import Terms
from cutcard.cashier.withdrawals.addresses import read_address
from cutcard.cashier.withdrawals.dead_ends import why_lost
from cutcard_verify.protocol.encoding import format_amount
from tests.cashier.steps import ADDRESS, freeze, take_steps, try_step, try_withdraw, withdraw
from tests.cashier.test_addresses import GENESIS, HASH, base58
from tests.recovery.conftest import backup, empty_store, restored  # noqa: F401
from tests.support.api import ok, refusal

ZERO = "0x" + "00" * 20
USDT_CONTRACT = "0xdAC17F958D2ee523a2206206994597C13D831ec7"
VERSION_2 = "bc1zw508d6qejxtdg4y5r3zarvaryvaxxpcs"
OP_TRUE = b"\x51"
FIELD_PRIME = 2**256 - 2**32 - 977
GENERATOR = (
    ec.derive_private_key(1, ec.SECP256K1())
    .public_key()
    .public_bytes(Encoding.X962, PublicFormat.UncompressedPoint)
)
TAPROOT_KEY = bytes.fromhex("a60869f0dbcf1dc659c9cecbaf8050135ea9e8cdc487053f1dc6880949dc684c")
BASE58_VERSIONS = {"BTC": (0x00, 0x05), "LTC": (0x30, 0x32), "DOGE": (0x1E, 0x16), "TRX": (0x41,)}
SEGWIT_PREFIXES = {"BTC": "bc", "LTC": "ltc"}


def in_every_form(payload):
    """Each currency and address that spells these 20 bytes."""
    return [
        ("ETH", "0x" + payload.hex()),
        *((code, base58(each, payload)) for code, versions in BASE58_VERSIONS.items() for each in versions),
        *on_segwit(0, payload),
    ]


def on_segwit(version, program):
    return [(code, bech32.encode(prefix, version, program)) for code, prefix in SEGWIT_PREFIXES.items()]


def paying_to(script):
    program = hashlib.sha256(script).digest()
    hashes = hash160(script), hash160(b"\x00\x20" + program)
    in_base58 = [
        (code, base58(BASE58_VERSIONS[code][1], each)) for code in ("BTC", "LTC", "DOGE") for each in hashes
    ]
    return in_base58 + on_segwit(0, program)


async def check(player, currency, address, amount=None):
    body = {"currency": currency, "address": address, "amount": amount}
    return await player.send("POST", "/v1/withdrawals/check", body)


async def refused_alike(player, currency, address, amount="1"):
    """The problem, which a check and a withdrawal must agree on."""
    problem = (await try_withdraw(player, amount, currency=currency, address=address)).json()
    assert (await check(player, currency, address, amount)).json() == problem
    return problem


DEAD_ENDS = {
    "zero, burn or system": [
        *in_every_form(bytes(20)),
        *in_every_form(b"\xff" * 20),
        *on_segwit(0, bytes(32)),
        *on_segwit(1, bytes(32)),
        *(pair for low in (1, 0x11, 0x100, 0xDEAD, 0x1000001) for pair in in_every_form(low.to_bytes(20))),
        ("UNI", "0xdead" + "0" * 36),
        ("APE", "0xdEAD000000000000000042069420694206942069"),
        ("ETH", "0xEeeeeEeeeEeEeeEeEeEeeEEEeeeeEeeeeeeeEEeE"),
        ("BTC", "1BitcoinEaterAddressDontSendf59kuE"),
        ("BTC", "1CounterpartyXXXXXXXXXXXXXXXUWLpVr"),
        ("DOGE", "DDogepartyxxxxxxxxxxxxxxxxxxw1dfzr"),
        ("USDT", "TLsV52sRDL79HXGGm9yzwKibb6BeruhUzy"),
        *on_segwit(1, hashlib.sha256(GENERATOR).digest()),  # As BIP 341 derives its point with no key.
    ],
    "contract of USDT": [
        ("USDT", USDT_CONTRACT),
        ("ETH", USDT_CONTRACT.lower()),
        ("USDT", "TR7NHqjeKQxGTCi8q8ZY4pL8otSzgjLj6t"),
        ("TRX", "TR7NHqjeKQxGTCi8q8ZY4pL8otSzgjLj6t"),
    ],
    "contract of UNI": [("UNI", "0x1f9840a85d5aF5bf1D1762F925BDADdC4201F984")],
    "contract of APE": [("APE", "0x4d224452801ACEd8B2F0aebE155379bb5D594381")],
    "contract of CRV": [("USDT", "0xD533a949740bb3306d119CC777fa900bA034cd52")],
    "witness version or length": [
        ("BTC", VERSION_2),
        ("BTC", "bc1pfeessrawgf"),  # Pay to anchor.
        *(pair for version in range(2, 17) for pair in on_segwit(version, TAPROOT_KEY)),
        *(pair for length in (2, 20, 31, 33, 40) for pair in on_segwit(1, bytes(range(length)))),
    ],
    "asks for no key": [pair for script in (OP_TRUE, b"") for pair in paying_to(script)],
    "no valid key": [
        *(("BTC", base58(0x00, hash160(key))) for key in (b"", bytes(1), bytes(33), b"\x04" + bytes(64))),
        *on_segwit(0, hash160(b"")),
        *(("ETH", "0x" + keccak(key)[12:].hex()) for key in (b"", bytes(64))),
        *on_segwit(1, (FIELD_PRIME + 1).to_bytes(32)),
    ],
}


@pytest.mark.parametrize("reason", DEAD_ENDS)
def test_each_dead_end_has_its_reason(reason):
    for currency, address in DEAD_ENDS[reason]:
        assert reason in (why_lost(read_address(currency, address, "main")) or ""), address


def test_real_hashes_pass_and_so_do_just_the_taproot_keys_on_the_curve():
    for seed in range(40):
        digest = hashlib.sha256(bytes([seed])).digest()
        vanity = bytes(8) + digest[:12]
        for pair in [*in_every_form(digest[:20]), *in_every_form(vanity), *on_segwit(0, digest)]:
            assert why_lost(read_address(*pair, "main")) is None
        is_on_curve = pow(int.from_bytes(digest) ** 3 + 7, FIELD_PRIME // 2, FIELD_PRIME) == 1
        for pair in on_segwit(1, digest):
            assert (why_lost(read_address(*pair, "main")) is None) == is_on_curve


async def test_a_dead_end_is_refused_with_its_reason(player):
    for reason, ((currency, address), *_) in DEAD_ENDS.items():
        problem = await refused_alike(player, currency, address)
        assert (problem["status"], problem["member"]) == (422, "address")
        assert reason in problem["detail"]
    assert await player.get("/v1/withdrawals") == {"withdrawals": [], "next": None}


async def test_a_payment_link_is_named(player):
    for currency, link, words in [
        ("BTC", f"bitcoin:{GENESIS}?amount=0.1", "payment link."),
        ("BTC", f"BITCOIN:{GENESIS}?lightning=lnbc{'q' * 600}", "payment link."),
        ("BTC", f"{GENESIS}?amount=0.1", "payment link."),
        ("BTC", f"https://pay.example/send?coin=0&address={GENESIS}", "payment link."),
        ("LTC", f"litecoin:{base58(0x30)}", "payment link."),
        ("DOGE", f"dogecoin://{base58(0x1E)}", "payment link."),
        ("TRX", f"tron:{base58(0x41)}", "payment link."),
        ("ETH", f"ethereum:pay-{ADDRESS}@137?value=1e18", "payment link."),
        ("USDT", f"ethereum:{USDT_CONTRACT}@1/transfer?uint256=1&address={ADDRESS}", "token's contract"),
    ]:
        problem = await refused_alike(player, currency, link)
        assert (problem["status"], problem["member"]) == (422, "address")
        assert words in problem["detail"]


async def test_the_least_amount_is_the_dust_limit_of_each_kind_of_address(api):
    player = await api.new_player({"BTC": "1", "LTC": "1", "DOGE": "1"})
    for currency, address, least in [
        ("BTC", base58(0x00), "0.00000546"),
        ("BTC", base58(0x05), "0.0000054"),
        ("BTC", bech32.encode("bc", 0, HASH), "0.00000294"),
        ("BTC", bech32.encode("bc", 0, TAPROOT_KEY), "0.0000033"),
        ("BTC", bech32.encode("bc", 1, TAPROOT_KEY), "0.0000033"),
        ("LTC", base58(0x30), "0.0000546"),
        ("LTC", base58(0x32), "0.000054"),
        ("LTC", bech32.encode("ltc", 0, HASH), "0.0000294"),
        ("LTC", bech32.encode("ltc", 1, TAPROOT_KEY), "0.000033"),
        ("DOGE", base58(0x1E), "0.01"),
        ("DOGE", base58(0x16), "0.01"),
    ]:
        problem = await refused_alike(player, currency, address, format_amount(load_amount(least) - 10**10))
        assert (problem["status"], problem["member"]) == (422, "amount")
        assert f" {least} {currency}." in problem["detail"]
        assert (await withdraw(player, least, currency=currency, address=address))["state"] == "pending"


async def test_a_check_names_the_network_and_holds_nothing(player):
    checked = ok(await check(player, "usdt", f" {ADDRESS}\n", "5000"))
    assert checked == {"network": "ethereum", "fee": "0", "payout": "5000"}
    assert ok(await check(player, "USDT", base58(0x41))) == {"network": "tron", "fee": "0", "payout": None}
    assert (await refused_alike(player, "USDT", ADDRESS, "1.0000001"))["member"] == "amount"
    assert await player.balance() == {"available": "1000", "held": "0"}


async def test_a_suspended_player_is_told_that_no_withdrawal_was_made(api, house, player):
    earlier = await withdraw(player, "1")
    await api.post(f"/v1/players/{player.id}/suspend", {"reason": "Checks."})
    problem = await refused_alike(player, "USDT", ADDRESS)
    assert problem["code"] == "account-restricted"
    assert problem["detail"] == "This account is suspended, so it cannot withdraw. No withdrawal was made."
    assert refusal(await try_step(api, earlier, "approve")) == (403, "account-restricted")
    await freeze(house)
    assert (await refused_alike(player, "USDT", ADDRESS))["code"] == "house-frozen"


async def test_old_dead_ends_repeat_and_replay_but_are_not_paid(api, monkeypatch, backup, restored):  # noqa: F811
    async def as_in_version_1(*_):
        return Terms("USDT", "ethereum")

    player = await api.new_player({"USDT": "10", "BTC": "1"})
    bodies = [
        {"currency": "USDT", "amount": "1", "address": ZERO, "reference": "a"},
        {"currency": "BTC", "amount": "0.5", "address": VERSION_2, "reference": "b"},
        {"currency": "BTC", "amount": "0.00000001", "address": GENESIS, "reference": "c"},
    ]
    file = await backup()
    with monkeypatch.context() as patch:
        patch.setattr("cutcard.cashier.withdrawals.withdrawals.screen_withdrawal", as_in_version_1)
        patch.setattr("cutcard.cashier.withdrawals.withdrawals._require_payable", as_in_version_1)
        made = [await player.post("/v1/withdrawals", body) for body in bodies]
        made[0] = await take_steps(api, made[0], "approve", "claim")
    assert [await player.post("/v1/withdrawals", body) for body in bodies] == made
    await take_steps(api, made[0], "claim", "sent")
    refused = await try_step(api, made[1], "approve")
    assert refusal(refused) == (409, "conflict")
    assert "anybody could take" in refused.json()["detail"]
    await take_steps(api, made[1], "reject")
    events = await api.events()
    after = await restored(file, player)
    await after.post("/v1/reconciliation/events", {"events": events})
    states = [(await player.post("/v1/withdrawals", body))["state"] for body in bodies]
    assert states == ["sent", "rejected", "pending"]
