"""Coins in and out, on a narrow phone. The tests stand where the teller would."""

import pytest
import pytest_asyncio
from playwright.async_api import expect

from tests.cashier.paying import (
    HELD,
    STOCK,
    address,
    report,
    report_wallets,
    set_terms,
    stock,
    transaction_id,
)
from tests.support.qr_codes import scan_picture
from tests.web.casino import PHONE, open_casino
from tests.web.legibility import flaws_at
from tests.web.test_accessibility import faults_in
from tests.web.test_casino_phone import SIZES
from tests.web.visiting import ADDRESS, MARKUP, arrive, section, send_withdrawal

pytestmark = pytest.mark.asyncio(loop_scope="session")

LITECOIN_ADDRESS = "rltc1q94c3vs4hy6cygqtz0j5lhtpj7hy9xra3xvz3c6"
NOTICE = "Test nets: coins here have no value"


@pytest_asyncio.fixture(loop_scope="session")
async def served(browser, tmp_path, keys_dir):
    """A house for test nets, with a teller on Ethereum and Litecoin."""
    async with open_casino(browser, tmp_path, keys_dir, test_nets=True) as casino:
        api = casino.api
        await stock(api, 0, 1)
        await api.post(STOCK, {"network": "litecoin", "addresses": [{"address": LITECOIN_ADDRESS}]})
        await report_wallets(api, currencies={"USDT": HELD, "ETH": HELD})
        await report_wallets(api, network="litecoin", currencies={"LTC": HELD | {"confirmations": 1}})
        await set_terms(api, least_deposit="5", fee="1.5")
        yield casino


async def open_without_news(casino):
    """With no live stream, the Deposit page asks for an address only when the test makes it."""
    tab = await casino.visit("about:blank", await casino.api.new_player({}), PHONE)
    await tab.page.route("**/v1/live", lambda route: route.abort())
    await tab.page.goto("/#/deposit")
    await expect(section(tab, "Send coins")).to_be_visible()
    return tab


async def expect_address(tab, network, expected):
    await expect(tab.page.get_by_role("heading", level=3)).to_have_text(network)
    await expect(tab.page.locator("#deposit-address")).to_have_text(expected)
    assert scan_picture(await tab.page.get_by_role("img", name="QR code").screenshot()) == [expected]


async def expect_no_address(tab):
    await expect(tab.page.locator("#deposit-address, .qr-code, .instructions")).to_have_count(0)


async def test_the_address_that_is_shown_is_the_one_scanned_and_copied(served):
    tab = await arrive(served, await served.api.new_player({}), "/#/wallet")
    await tab.page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    await tab.click("Deposit")
    await expect_address(tab, "Ethereum test net", address(0))
    terms = section(tab, "Send coins").locator("dl")
    await expect(terms).to_have_text("Least deposit5 USDTCredited after12 confirmations")
    await tab.click("Copy address")
    await expect(section(tab, "Send coins").get_by_role("status")).to_have_text("Copied.")
    assert await tab.page.evaluate("navigator.clipboard.readText()") == address(0)
    await tab.page.get_by_label("Deposit coin").select_option("LTC")
    await expect_address(tab, "Litecoin test net", LITECOIN_ADDRESS)
    await expect(terms).to_have_text("Least depositAny amountCredited after1 confirmation")
    assert await faults_in(tab.page) == []


async def test_a_late_reply_never_shows_under_another_coin(served):
    tab = await open_without_news(served)
    page, held = tab.page, []
    await page.route("**/deposit-addresses", lambda route: held.append(route), times=1)
    async with page.expect_request("**/deposit-addresses"):
        await page.get_by_label("Deposit coin").select_option("LTC")
    await expect_no_address(tab)
    await page.get_by_label("Deposit coin").select_option("ETH")
    await expect_address(tab, "Ethereum test net", address(0))
    async with page.expect_event("requestfinished", lambda request: request == held[0].request):
        await held[0].continue_()
    await tab.click("Copy address")
    await expect_address(tab, "Ethereum test net", address(0))


@pytest.mark.parametrize("path", ["deposit-addresses", "statement"])
async def test_an_address_is_shown_only_once_the_house_has_signed_for_it(served, path):
    async def cheat(route):
        if path == "statement":
            await route.fulfill(status=404, json={"code": "not-found", "detail": "No."})
        else:
            await route.fulfill(json=await (await route.fetch()).json() | {"address": address(1)})

    tab = await served.visit("about:blank", await served.api.new_player({}), PHONE)
    await tab.page.route("**/v1/live", lambda route: route.abort())
    await tab.page.route(f"**/v1/{path}", cheat)
    await tab.page.goto("/#/deposit")
    await expect(section(tab, "Send coins")).to_contain_text("has not signed for the address")
    await expect_no_address(tab)
    await tab.page.unroute(f"**/v1/{path}")
    await tab.click("Try again")
    await expect_address(tab, "Ethereum test net", address(0))


async def test_a_payment_counts_its_confirmations_live_and_says_what_became_of_it(served):
    api = served.api
    tab = await arrive(served, await api.new_player({}), "/#/deposit")
    newest = section(tab, "Payments").locator("tbody tr").first
    await report(api, "seen", confirmations=0)
    await expect(newest).to_contain_text("Confirming0 of 12 confirmations")
    await expect(newest).to_contain_text(transaction_id(0))
    assert await faults_in(tab.page) == []
    await tab.go("Balances")
    await report(api, "seen", confirmations=7)
    await expect(section(tab, "On the way")).to_contain_text("7 of 12 confirmations")
    await report(api, "confirmed")
    await expect(tab.balance).to_have_text("100")
    await expect(section(tab, "On the way")).to_have_count(0)
    await tab.go("Deposit")
    await expect(newest).to_contain_text("Credited")
    await report(api, "seen", confirmations=2)
    await expect(newest).to_contain_text("ReversedIt was credited, and then taken back.2 of 12 confirmations")
    await report(api, "confirmed", "4", number=1)
    await expect(newest).to_contain_text("Under the least deposit")
    await report(api, "gone", "4", number=1)
    await expect(newest).to_contain_text("Dropped")


async def test_without_a_teller_there_are_instructions_or_a_reason(served):
    api = served.api
    await set_terms(api, network="tron", instructions=f"Write to the desk.\n{MARKUP}")
    await set_terms(api, currency="ETH", deposits=False)
    tab = await arrive(served, await api.new_player({}), "/#/deposit")
    panel = section(tab, "Send coins")
    await expect(panel).to_contain_text("Choose the network")
    await tab.page.get_by_label("Network").select_option("tron")
    await expect(panel.get_by_role("heading", level=3)).to_have_text("Tron test net")
    assert await panel.locator(".instructions").inner_text() == f"Write to the desk.\n{MARKUP}"
    for currency in ("ETH", "DOGE", "UNI"):
        await tab.page.get_by_label("Deposit coin").select_option(currency)
        await expect(panel).to_contain_text(f"takes no deposits of {currency}")
        await expect_no_address(tab)


async def test_a_house_that_has_run_out_of_addresses_can_be_asked_again(casino):
    await report_wallets(casino.api)
    tab = await open_without_news(casino)
    await expect(section(tab, "Send coins")).to_contain_text("Ask again later")
    await stock(casino.api, 0)
    await tab.click("Try again")
    await expect_address(tab, "Ethereum", address(0))
    await expect(tab.page.get_by_text(NOTICE)).to_have_count(0)


async def test_a_player_who_could_not_bet_the_coins_is_warned_before_any_address(served):
    api, player = served.api, await served.api.new_player({})
    limit = {"kind": "deposit", "period": "day", "currency": "USDT", "amount": "50"}
    await player.post("/v1/limits", limit)
    tab = await arrive(served, player, "/#/deposit")
    alert = section(tab, "Send coins").get_by_role("alert")
    await expect(section(tab, "Send coins")).to_contain_text("Your deposit limit leaves 50 USDT")
    await api.deposit(player, "50")
    await expect(alert).to_contain_text("You are at your deposit limit")
    await expect_no_address(tab)
    await tab.click("Deposit anyway")
    await expect_address(tab, "Ethereum test net", address(0))

    await player.post("/v1/self-exclusion", {"days": 365})
    await expect(alert).to_contain_text("You are self-excluded until")
    await expect_no_address(tab)
    await set_terms(api, network="tron", instructions="Write to the desk.")
    await tab.page.get_by_label("Network").select_option("tron")
    await expect(alert).to_contain_text("cannot be bet, only withdrawn")
    await expect_no_address(tab)
    await tab.click("Deposit anyway")
    await expect(tab.page.locator(".instructions")).to_be_visible()


@pytest.mark.parametrize("signed", [True, False])
async def test_a_withdrawal_pays_only_the_fee_that_was_shown(served, signed):
    api, player = served.api, await served.new_player(signed=signed)
    tab = await arrive(served, player, "/#/wallet")
    fee_line = tab.page.locator("#fee-check")
    await expect(fee_line).to_have_text("Fee on Ethereum test net: 1.5 USDT. Fee on Tron test net: 0 USDT.")
    await tab.page.get_by_label("Amount", exact=True).fill("40")
    await tab.page.get_by_label("Address", exact=True).fill(ADDRESS)
    await expect(fee_line).to_have_text("Fee on Ethereum test net: 1.5 USDT. 38.5 USDT will arrive.")
    await tab.click("Withdraw")
    await expect(tab.dialog).to_contain_text("Fee1.5 USDTWill arrive38.5 USDT")
    await set_terms(api, fee="2")
    await tab.click("Confirm")
    await expect(section(tab, "Withdraw").get_by_role("status")).to_contain_text("withdrawal is 2 USDT")
    assert (await player.get("/v1/withdrawals"))["withdrawals"] == []

    await tab.click("Withdraw")
    await expect(tab.dialog).to_contain_text("Fee2 USDTWill arrive38 USDT")
    await tab.click("Confirm")
    await expect(section(tab, "Withdrawals")).to_contain_text("38 USDT after a fee of 2")
    [made] = (await player.get("/v1/withdrawals"))["withdrawals"]
    assert (made["signed"] and made["signed"]["statement"]["fee"]) == ("2" if signed else None)
    await send_withdrawal(api, made, transaction_id(9))
    await expect(section(tab, "Withdrawals")).to_contain_text(f"Transaction {transaction_id(9)}")
    await set_terms(api, currency="ETH", withdrawals=False)
    await tab.page.reload()
    await tab.page.get_by_label("Withdrawal coin").select_option("ETH")
    await expect(tab.page.locator("#address-check")).to_contain_text("Withdrawals of ETH are switched off")


async def test_every_page_says_that_it_is_for_test_nets_and_a_table_still_fits(served):
    tab = await served.seated(cards="Qs Js Ts Qh Jh Th", device=PHONE)
    notice = tab.page.get_by_role("complementary", name="Test nets")
    await expect(notice).to_be_in_viewport()
    assert await flaws_at(tab.page, SIZES) == []
    await tab.deal()
    await tab.click("Play", "ended")
    assert await flaws_at(tab.page, SIZES) == []
    for path in ("/#/", "/verify"):
        await tab.page.goto(path)
        await expect(notice).to_have_text(NOTICE)
    assert NOTICE in (await served.api.http.get("/docs")).text
    assert NOTICE not in (await served.api.http.get("/verify?download")).text


async def test_a_demo_offers_no_deposit(demo):
    tab = await arrive(demo, await demo.api.new_player(), "/#/deposit")
    await expect(section(tab, "Play money")).to_contain_text("takes no deposits")
    await tab.go("Balances")
    await expect(
        tab.page.get_by_text("Deposit", exact=True).and_(tab.page.locator("a, button"))
    ).to_have_count(0)
