"""What the operator sets for each currency and network, and what it does to a request."""

import json

import pytest

from tests.cashier.steps import ADDRESS, set_terms, take_steps, try_terms, try_withdraw, withdraw
from tests.cashier.test_screening import base58, refused_alike
from tests.support.api import refusal
from tests.support.processes import OPERATOR_KEY, run_command

TERMS = "/v1/cashier/terms"
DEFAULTS = {
    "deposits": True,
    "withdrawals": True,
    "least_deposit": "0",
    "least_withdrawal": "0",
    "fee": "0",
    "auto_approve_up_to": "0",
    "auto_approve_daily": "0",
    "instructions": None,
}


async def listed(api, code):
    currencies = (await api.with_key(None).get("/v1/currencies"))["currencies"]
    return next(each for each in currencies if each["code"] == code)


async def test_a_term_changes_on_one_network_and_leaves_the_others(api):
    await set_terms(api, fee="1.50", least_deposit="5", auto_approve_up_to="9", auto_approve_daily="9")
    now = await set_terms(api, currency="usdt", network=" Ethereum", deposits=False, fee=None)
    changed = {"fee": "1.5", "least_deposit": "5", "auto_approve_up_to": "9", "auto_approve_daily": "9"}
    assert now == {"currency": "USDT", "network": "ethereum", **DEFAULTS, **changed, "deposits": False}
    on_tron = {"currency": "USDT", "network": "tron", **DEFAULTS}
    assert (await api.get(TERMS, currency="usdt"))["terms"] == [now, on_tron]
    assert (await api.events("currency_terms.set"))[-1]["data"] == {**now, "given": ["deposits"]}

    usdt = await listed(api, "USDT")
    assert (usdt["networks"], usdt["least_withdrawal"]) == (["ethereum", "tron"], "1.500001")
    assert usdt["terms"]["tron"]["least_withdrawal"] == "0.000001"
    assert usdt["terms"]["ethereum"] == {
        "deposits": False,
        "withdrawals": True,
        "least_deposit": "5",
        "least_withdrawal": "1.500001",
        "fee": "1.5",
        "instructions": None,
        "confirmations": None,
    }


async def test_mistaken_terms_are_named_and_change_nothing(api):
    before = await api.get(TERMS)
    for member, mistake in [
        ("network", {"network": None}),
        ("network", {"network": "bitcoin"}),
        ("currency", {"currency": "XYZ"}),
        ("fee", {"fee": "-1"}),
        ("fee", {"fee": 1.5}),
        ("fee", {"fee": "0,5"}),
        ("fee", {"fee": "0.0000001"}),
        ("fee", {"fee": "9" * 18}),
        ("fees", {"fees": "1"}),
        ("withdrawals", {"withdrawals": "no"}),
        ("auto_approve_daily", {"auto_approve_up_to": "5"}),
        ("instructions", {"instructions": "\x1b[2J"}),
        ("instructions", {"instructions": "\ud800"}),
        ("instructions", {"instructions": "x" * 2001}),
        (None, {"least_deposit": None}),
    ]:
        reply = await try_terms(api, **{"least_deposit": "1"} | mistake)
        assert (*refusal(reply), reply.json()["member"]) == (422, "invalid-request", member), mistake
    assert await api.get(TERMS) == before


async def test_a_payers_key_reads_the_terms_and_cannot_set_them(api, player):
    payer = api.with_key((await api.post("/v1/operator/keys", {"scopes": ["cashier", "events"]}))["api_key"])
    assert len((await payer.get(TERMS))["terms"]) == 10
    for caller in (payer, player):
        assert refusal(await try_terms(caller, fee="1")) == (403, "forbidden")
    assert refusal(await player.send("GET", TERMS)) == (403, "forbidden")


@pytest.mark.parametrize(
    ("typed", "kept"), [("\ufeffPay <b>us</b>.\r\nMemo:\té\r\n", "Pay <b>us</b>.\nMemo:\té"), (" ", None)]
)
async def test_instructions_are_lines_of_plain_text(api, typed, kept):
    await set_terms(api, currency="DOGE", network=None, instructions="Earlier.")
    await set_terms(api, currency="DOGE", network=None, instructions=typed)
    assert (await listed(api, "DOGE"))["terms"]["dogecoin"]["instructions"] == kept


async def test_switching_off_stops_new_withdrawals_on_that_network_alone(api, player):
    earlier = await withdraw(player, "5", reference="earlier")
    await set_terms(api, withdrawals=False)
    problem = await refused_alike(player, "USDT", ADDRESS)
    assert (problem["code"], problem["member"]) == ("conflict", "currency")
    assert await withdraw(player, "5", reference="earlier") == earlier
    on_tron = await withdraw(player, "5", address=base58(0x41))
    assert (await api.get("/v1/cashier/withdrawals", network="tron"))["withdrawals"] == [on_tron]
    assert (await take_steps(api, earlier, "approve", "claim", "sent"))["state"] == "sent"
    await set_terms(api, withdrawals=True)
    assert (await withdraw(player, "5"))["state"] == "pending"


async def test_the_least_withdrawal_leaves_a_payout_that_the_chain_relays(api):
    player = await api.new_player({"USDT": "20", "BTC": "1"})
    await set_terms(api, least_withdrawal="10.5", fee="1")
    assert " 10.5 USDT." in (await refused_alike(player, "USDT", ADDRESS, "10.499999"))["detail"]
    assert (await withdraw(player, "10.5"))["payout"] == "9.5"

    await set_terms(api, currency="BTC", network=None, least_withdrawal="0.00000001", fee="0.0001")
    assert (await listed(api, "BTC"))["least_withdrawal"] == "0.00010546"
    to = {"currency": "BTC", "address": base58(0x00)}
    for amount in ("0.00005", "0.0001", "0.00010545"):
        detail = (await try_withdraw(player, amount, **to)).json()["detail"]
        assert detail.endswith("is 0.00010546 BTC. That includes the fee of 0.0001 BTC.")
    assert (await withdraw(player, "0.00010546", **to))["payout"] == "0.00000546"


def test_the_command_sets_and_lists_terms(node):
    def terms(*arguments):
        return run_command("cutcard", "terms", *arguments, "--url", node.url, operator_key=OPERATOR_KEY)

    amounts = {name: str(number) for number, name in enumerate(list(DEFAULTS)[2:7], 1)}
    options = [f"--{name.replace('_', '-')}={amount}" for name, amount in amounts.items()]
    done = terms("set", "ltc", "--withdrawals", "OFF", "--deposits", "on", "--instructions", "Ask.", *options)
    expected = {**DEFAULTS, **amounts, "withdrawals": False, "instructions": "Ask."}
    assert json.loads(done.stdout) == {"currency": "LTC", "network": "litecoin", **expected}
    assert json.loads(terms("list", "--currency", "LTC").stdout) == {"terms": [json.loads(done.stdout)]}
    refused = terms("set", "USDT", "--fee", "1")
    assert refused.returncode != 0
    assert "USDT is on ethereum or tron" in refused.stderr
