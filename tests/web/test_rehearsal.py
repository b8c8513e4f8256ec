"""`make rehearsal`, with a stranger in its browser and with the manual's page that starts it."""

import re
import signal
import subprocess
from contextlib import closing
from decimal import Decimal

import httpx
import psutil
import pytest
from playwright.async_api import expect

from deploy.wallet import WHERE, rpc
from tests.docs.test_walkthroughs import run_shell, shell_blocks
from tests.support.processes import environment, free_port, wait_until
from tests.support.rehearsal import ROOT, Rehearsal
from tests.web.casino import DESKTOP, PATIENCE_MS, Tab
from tests.web.joining import pass_check
from tests.web.visiting import section

pytestmark = pytest.mark.external


@pytest.fixture(scope="module")
def rehearsal(tmp_path_factory):
    """After the tests, a signal to its group must end it all. It must ignore a real house's settings."""
    folder = tmp_path_factory.mktemp("rehearsal")
    with closing(Rehearsal(folder, block_seconds=0.5, data_dir=folder / "real-store")) as started:
        yield started.wait_until_ready()
        assert started.end_with(signal.SIGTERM) == 5
    assert "Traceback" not in started.printed()
    assert not (folder / WHERE).exists()
    assert not (folder / "real-store").exists()


def test_it_says_where_it_is_and_keeps_to_loopback(rehearsal):
    where = rehearsal.where
    assert httpx.get(f"{where['url']}/v1/house").json()["nets"] == "test"
    assert httpx.get(f"{where['url']}/v1/sign-up").json()["open"]
    assert rpc(where["litecoin_rpc"], "getbalance") > 1000
    assert rpc(where["litecoin_rpc"], "getconnectioncount") == 0
    assert rpc(where["ethereum_rpc"], "eth_chainId") == hex(31337)
    assert "deploy.wallet send" in rehearsal.printed()
    assert f"{where['url']}/office" in rehearsal.printed()
    assert where["operator_key"] not in rehearsal.printed()
    assert (rehearsal.folder / WHERE).stat().st_mode & 0o077 == 0
    assert f"/{WHERE.parent}/" in (ROOT / ".gitignore").read_text().split()

    sockets = [each for process in rehearsal.processes() for each in process.net_connections()]
    assert sum(each.status == psutil.CONN_LISTEN for each in sockets) == 3
    assert {end.ip for each in sockets for end in (each.laddr, each.raddr) if end} == {"127.0.0.1"}


def test_a_second_start_and_mistyped_payments_are_refused(rehearsal):
    def complaint(*command):
        run = subprocess.run(command, cwd=rehearsal.folder, env=environment(), capture_output=True, text=True)
        assert run.returncode and "Traceback" not in run.stderr
        return run.stderr

    assert "running here already" in complaint(*rehearsal.command)
    assert "Invalid Litecoin address" in complaint(
        ".venv/bin/python", "-m", "deploy.wallet", "send", "1", "ltc", "x"
    )
    for amount in ("1,5", "-1", "1e3", "0.0000001", ""):
        with pytest.raises(ValueError, match="at most 6 decimals"):
            rehearsal.wallet.send(amount, "USDT", rehearsal.wallet.new_address("USDT"))


def test_the_manual_leads_to_a_deposit_and_back(rehearsal):
    printed = run_shell("".join(shell_blocks("docs/first-deposit.md")), rehearsal.folder, free_port())
    for result in ('"available": "5"', "\n1.999\n", '"covered": true', "the chains are whole"):
        assert result in printed
    assert '"covered": false' not in printed


async def sign_up(tab):
    await expect(tab.page.get_by_role("complementary", name="Test nets")).to_be_visible()
    await tab.page.get_by_role("link", name="Create an account").click()
    await tab.click("Show my 12 words")
    await pass_check(tab)
    await tab.click("Create my account")
    await expect(tab.balance).to_have_text("0")


async def deposit(tab, rehearsal, amount, currency, network):
    await tab.page.get_by_label("Currency").select_option(currency)
    await tab.click("Deposit")
    await tab.page.get_by_label("Network").select_option(network)
    await expect(tab.page.locator("#deposit-network")).to_have_text(f"{network.title()} test net")
    address, payments = await tab.page.locator("#deposit-address").inner_text(), section(tab, "Payments")
    with rehearsal.without_its_miner():
        paid = rehearsal.wallet.send(amount, currency, address)
        # A block may have been on its way.
        await expect(payments).to_contain_text(re.compile("[01] of 3 confirmations"))
        await expect(payments).to_contain_text(paid)
        await expect(tab.balance).to_have_text("0")
    await expect(payments).to_contain_text("Credited")
    await expect(tab.balance).to_have_text(amount)


async def play_a_hand(tab):
    await tab.page.goto("/#/table/three-card")
    await tab.reaches("betting")
    await tab.deal()
    await tab.click("Fold", "ended")
    await expect(tab.marks.get_by_role("img", name="deck 1 checked")).to_be_visible()


async def withdraw(tab, amount, currency, address, payout):
    await tab.go("Balances")
    await tab.page.get_by_label("Withdrawal coin").select_option(currency)
    await tab.page.get_by_label("Amount", exact=True).fill(amount)
    await tab.page.get_by_label("Address", exact=True).fill(address)
    await tab.click("Withdraw")
    await expect(tab.dialog).to_contain_text(f"Will arrive{payout} {currency}")
    await tab.click("Confirm")
    await expect(section(tab, "Withdrawals")).to_contain_text(
        re.compile("Sent.*Transaction (0x)?[0-9a-f]{64}")
    )


@pytest.mark.asyncio(loop_scope="session")
@pytest.mark.parametrize(
    ("currency", "network", "amount_in", "amount_out", "payout"),
    [("LTC", "litecoin", "5", "2", "1.999"), ("USDT", "ethereum", "100", "40.000001", "39.000001")],
)
async def test_a_stranger_signs_up_deposits_plays_and_gets_coins_back(
    browser, rehearsal, currency, network, amount_in, amount_out, payout
):
    errors, own_address = [], rehearsal.wallet.new_address(currency)
    options = {"base_url": rehearsal.where["url"], "reduced_motion": "reduce", **DESKTOP}
    async with await browser.new_context(**options) as context:
        context.set_default_timeout(PATIENCE_MS)
        context.on("weberror", lambda error: errors.append(error.error))
        tab = await Tab.open(None, context, "/")
        await sign_up(tab)
        await deposit(tab, rehearsal, amount_in, currency, network)
        await play_a_hand(tab)
        await withdraw(tab, amount_out, currency, own_address, payout)
    assert rehearsal.wallet.balance(currency, own_address) == Decimal(payout)
    assert errors == []


def test_a_start_drops_what_the_last_left_and_a_kill_of_the_group_leaves_no_process(tmp_path):
    left = [tmp_path / WHERE, tmp_path / "rehearsal/house/old"]
    left[1].parent.mkdir(parents=True)
    for path in left:
        path.write_text("{}")
    with closing(Rehearsal(tmp_path, block_seconds=1)) as rehearsal:
        wait_until((tmp_path / "rehearsal/teller").exists, "the house and both nodes to be launched")
        assert rehearsal.end_with(signal.SIGKILL) >= 4
    assert not any(path.exists() for path in left)
