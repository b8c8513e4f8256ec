"""Coins in and out, by the client and at the prompt. The tests stand where the teller would."""

import itertools
import re
from decimal import Decimal

import httpx
import pytest

from cutcard.client import AsyncClient, Client, RefusedError, new_phrase, sign_up
from tests.cashier.paying import HELD, PAYMENTS, STOCK, WALLETS, address, transaction_id
from tests.client.terminal import Terminal
from tests.support.processes import OPERATOR_KEY, Node, run_command
from tests.support.qr_codes import scan_terminal

OWN_WALLET = "0x" + "5e" * 20
INSTRUCTIONS = "Write to the desk.\nQuote [bold]your id."
numbers = itertools.count()


@pytest.fixture(scope="module")
def house(tmp_path_factory):
    node = Node(tmp_path_factory.mktemp("house"), "--test-nets", sign_up="true")
    try:
        yield node.start()
    finally:
        node.kill()


@pytest.fixture(scope="module")
def operator(house):
    with httpx.Client(base_url=house.url, headers={"Authorization": f"Bearer {OPERATOR_KEY}"}) as http:

        def post(path, **body):
            return http.post(path, json=body).raise_for_status().json()

        post(STOCK, network="ethereum", addresses=[{"address": address(number)} for number in range(20)])
        post(WALLETS, network="ethereum", ready=True, height=7, currencies={"USDT": HELD}, alerts=[])
        post("/v1/cashier/terms", currency="USDT", network="ethereum", least_deposit="5", fee="1.5")
        post("/v1/cashier/terms", currency="USDT", network="tron", instructions=INSTRUCTIONS)
        post("/v1/cashier/terms", currency="DOGE", deposits=False)
        yield post


@pytest.fixture
def phrase(house, operator, tmp_path):
    phrase = new_phrase()
    sign_up(house.url, phrase, journal=tmp_path / "own")
    (tmp_path / "words.txt").write_text(phrase)
    return phrase


@pytest.fixture
def client(house, phrase, tmp_path):
    with Client(house.url, phrase=phrase, journal=tmp_path / "own") as client:
        yield client


@pytest.fixture
def pay(client, operator):
    """Reports how one payment to the player stands, and gives its transaction's id."""
    transaction, to = transaction_id(next(numbers)), client.deposit_address("USDT", "ethereum").address

    def report(status, confirmations):
        output = {
            "network": "ethereum",
            "key": transaction,
            "currency": "USDT",
            "address": to,
            "amount": "50",
        }
        operator(PAYMENTS, **output, transaction_id=transaction, status=status, confirmations=confirmations)
        return transaction

    return report


@pytest.fixture
def play(house, phrase, tmp_path):
    def run(*lines):
        typed = "\n".join([*lines, "q\n"])
        options = ["--phrase-file", "words.txt"]
        return run_command("cutcard", "play", *options, cwd=tmp_path, stdin=typed, url=house.url)

    return run


def send(operator, withdrawal):
    path, transaction = f"/v1/withdrawals/{withdrawal.id}", transaction_id(next(numbers))
    operator(f"{path}/approve")
    operator(f"{path}/claim", payer="desk")
    operator(f"{path}/sent", payer="desk", transaction_id=transaction)
    return transaction


def test_a_payment_to_the_lasting_address_is_counted_and_credited(client, pay):
    given = client.deposit_address(" usdt", "Ethereum ")
    assert (given.least_deposit, given.confirmations, given.withdraw_only) == (5, 12, False)
    assert given.address in client.journal_path.read_text()
    assert client.test_nets and not client.is_excluded()
    transaction = pay("seen", 3)
    (payment,) = client.payments()
    assert (payment.address, payment.amount, payment.transaction_id) == (given.address, 50, transaction)
    assert (payment.state, payment.confirmations, payment.needed) == ("confirming", 3, 12)
    pay("confirmed", 12)
    assert [payment.state for payment in client.payments()] == ["credited"]
    assert client.balances()["USDT"].available == 50


def test_the_terms_are_given_for_each_network(client):
    terms = client.cashier_terms("usdt")
    assert (terms["ethereum"].fee, terms["ethereum"].confirmations) == (Decimal("1.5"), 12)
    assert (terms["tron"].instructions, terms["tron"].confirmations) == (INSTRUCTIONS, None)
    with pytest.raises(RefusedError, match="not EUR"):
        client.cashier_terms("EUR")


def test_a_withdrawal_pays_only_the_fee_that_the_caller_names(client, pay, operator):
    pay("confirmed", 12)
    quote = client.quote_withdrawal("USDT", "20", OWN_WALLET)
    assert (quote.network, quote.fee, quote.payout) == ("ethereum", Decimal("1.5"), Decimal("18.5"))
    assert "cutcard.withdrawal.v1" not in client.journal_path.read_text()
    for other in ({}, {"fee": "2"}):
        with pytest.raises(RefusedError, match=r"1\.5 USDT") as refusal:
            client.withdraw("USDT", "20", OWN_WALLET, reference="rent", **other)
        assert refusal.value.member == "fee"
    transaction = send(operator, client.withdraw("USDT", "20", OWN_WALLET, reference="rent", fee=quote.fee))
    (sent,) = client.withdrawals()
    assert (sent.fee, sent.payout, sent.transaction_id) == (quote.fee, quote.payout, transaction)
    assert client.balances()["USDT"].available == 30


async def test_the_async_client_does_the_same(house, phrase, pay, tmp_path):
    pay("confirmed", 12)
    async with AsyncClient(house.url, phrase=phrase, journal=tmp_path / "bot") as bot:
        given = await bot.deposit_address("USDT", "ethereum")
        assert [payment.address async for payment in bot.payments()] == [given.address]
        quote = await bot.quote_withdrawal("USDT", 20, OWN_WALLET)
        assert quote.fee == (await bot.cashier_terms("USDT"))["ethereum"].fee
        made = await bot.withdraw("USDT", 20, OWN_WALLET, reference="rent", fee=quote.fee)
        assert (made.payout, await bot.is_excluded()) == (Decimal("18.5"), False)


def test_the_terminals_qr_code_holds_the_address_that_it_shows(house, client, tmp_path):
    with Terminal(tmp_path, "--url", house.url, "--phrase-file", "words.txt") as terminal:
        assert "Test nets: coins here have no value" in terminal.answer("USDT] > ", "Deposit Ethereum")
        shown = re.sub(r"\x1b\[[\d;]*m", "", terminal.answer("USDT] > ", "q"))
    own = client.deposit_address("USDT", "ethereum").address
    assert scan_terminal(shown) == re.findall(r"0x\w+", shown) == [own]
    for fact in ("on ETHEREUM TEST NET", "Least deposit: 5 USDT", "Confirmations needed: 12"):
        assert fact in shown


def test_the_prompt_guesses_no_network_and_gives_instructions_where_no_teller_serves(play):
    played = play("deposit", "deposit 5", "deposit tron", "c doge", "deposit", "c ltc", "deposit")
    assert played.stderr.splitlines() == [
        *["for USDT, type deposit ethereum or deposit tron"] * 2,
        "This house takes no deposits of DOGE at present.",
        "This house has no deposit address on litecoin to give just now. Ask again later.",
    ]
    assert "  Write to the desk.\n  Quote [bold]your id.\n" in played.stdout


def test_an_excluded_player_is_warned_before_any_address(client, play):
    client._transport.post("/v1/cool-off", {"days": 1})
    given = client.deposit_address("USDT", "ethereum")
    assert given.withdraw_only and client.is_excluded()
    declined = play("deposit ethereum", "no", "deposit tron", "no").stdout
    assert declined.count("You are on a break") == 2
    assert given.address not in declined and "desk" not in declined
    assert given.address in play("deposit ethereum", "yes").stdout


def test_the_prompt_counts_confirmations_and_shows_the_fee_before_it_asks(client, pay, play, operator):
    transaction = pay("seen", 3)
    assert f"50 USDT on ethereum: confirming, 3 of 12 confirmations, {transaction}" in play("deposits").stdout
    pay("confirmed", 12)
    asked = play(f"withdraw 20 {OWN_WALLET}", "yes").stdout
    assert "The fee is 1.5 USDT, so 18.5 USDT will arrive.\nWithdraw 20 USDT to" in asked
    sent = send(operator, next(client.withdrawals()))
    assert f"(18.5 after the fee): sent, {sent}" in play("withdrawals").stdout
