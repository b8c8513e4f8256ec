"""The office's pages for a player and for a round."""

import json
import re

import pytest
from playwright.async_api import expect

from tests.accounts.enrolling import Device
from tests.cashier.steps import ADDRESS, take_steps, withdraw
from tests.promotions.support import count, fold
from tests.support.api import ok
from tests.support.processes import run_command
from tests.support.signed_rounds import WINNING_HAND, WINNING_SPREAD, stacked_deal
from tests.web.office import open_office
from tests.web.test_accessibility import faults_in
from tests.web.visiting import NARROW_PHONE

pytestmark = pytest.mark.asyncio(loop_scope="session")
NAME = "<b>Bea</b>"


async def open_section(tab, title):
    link = tab.page.get_by_role("group", name="Sections").get_by_role("link", name=title)
    await link.click()
    await expect(link).to_have_attribute("aria-current", "page")


async def test_support_finds_a_player_by_anything_and_reads_all_but_changes_nothing(casino, stack):
    player = await casino.api.new_player(
        {"USDT": "1000", "ETH": "0.123456789012345678"}, name=NAME, reference="c-7"
    )
    await stack(player, WINNING_HAND)
    played = await fold(player, "10")
    await count(casino.house)
    await take_steps(casino.api, await withdraw(player, "40"), "approve", "claim", "sent")
    await player.post("/v1/limits", {"kind": "loss", "period": "day", "currency": "USDT", "amount": "50"})
    tab = await open_office(casino, "support", path="players", device=NARROW_PHONE)
    for text, kind in [
        ("bea", "Player"),
        (played["id"], "Round"),
        (f" {player.id} ", "Player"),
        (ADDRESS.lower(), "Withdrawal"),
        ("nobody & #?", "Nothing matches"),
        ("0xFEED", "Withdrawal"),
        ("c-7", "Player"),
    ]:
        await tab.page.get_by_role("searchbox").fill(text)
        await tab.click("Find")
        matches = tab.panel("Matches").locator("tbody td:nth-child(2), p")
        await expect(matches).to_contain_text([kind])
    await tab.page.get_by_role("link", name=NAME).click()
    await tab.shows(NAME)
    assert ["USDT", "950", "0", "0"] in await tab.rows("Balances")
    assert ["USDT", "1,000", "40", "10", "0", "0"] in await tab.rows("Since joining")
    assert await tab.page.locator("main button").all_text_contents() == ["Download evidence"]
    assert played["deck_hash"] in (await tab.download("Download evidence")).read_text()
    assert await faults_in(tab.page) == []
    for section, panel, words in [
        ("Rounds", "Rounds", played["id"]),
        ("Payments", "Withdrawals", "0xfeed"),
        ("Limits", "Limits", "50 USDT"),
        ("Keys", "API keys", "withdraw"),
        ("Ledger", "Ledger", "Withdrawal requested"),
    ]:
        await open_section(tab, section)
        await expect(tab.panel(panel)).to_contain_text(words)
        assert await tab.page.locator("main button").all_text_contents() in ([], ["Filter"])
        assert await faults_in(tab.page) == [], section
    await tab.page.get_by_label("Currency").select_option("ETH")
    await tab.page.get_by_label("Last day").fill(played["time"][:10])
    await tab.click("Filter")
    await expect(tab.panel("Ledger").locator("tbody tr")).to_have_text(
        [re.compile(r"\+0.123456789012345678 ETH")]
    )
    await tab.page.get_by_label("Last day").fill("2001-01-01")
    await tab.click("Filter")
    await expect(tab.panel("Ledger")).to_contain_text("None.")


async def test_acts_on_a_player_are_confirmed_and_logged(casino):
    player = await casino.api.new_player(name=NAME)
    tab = await open_office(casino, "players", "cashier", path=f"players/{player.id}")
    field = tab.page.get_by_label
    await field("Reason for the adjustment").fill("Goodwill")
    await field("Amount").fill("1,000")
    await tab.click("Adjust")
    await expect(tab.panel("Adjust a balance")).to_contain_text("could mean 1000 or 1")
    await field("Amount").fill("2,5")
    await tab.click("Adjust")
    await expect(tab.dialog).to_contain_text("Credit 2.5 USDT?")
    await tab.click("Close")
    await field("Kind").select_option("Debit")
    await tab.confirm("Adjust")
    await expect(tab.news).to_have_text("Debited 2.5 USDT.")
    assert await tab.rows("Balances") == [["USDT", "997.5", "0", "0"]]
    for verb, done in [("Suspend", "suspended"), ("Reinstate", "reinstated")]:
        await field(f"Reason to {verb}").fill("Checks")
        await tab.confirm(verb)
        await expect(tab.news).to_have_text(f"{NAME} is {done}.")
    await open_section(tab, "Limits")
    await field("Amount").fill("20")
    await tab.confirm("Set limit")
    await expect(tab.panel("Limits")).to_contain_text("Loss in a day")
    await tab.confirm("Remove")
    await expect(tab.panel("Limits")).to_contain_text("None from")
    await field("Days").fill("2")
    await tab.confirm("Start cool-off")
    await expect(tab.panel("Limits")).to_contain_text("Cooling off")
    await open_section(tab, "Keys")
    await expect(tab.panel("Signing keys")).to_contain_text("Only a key with the scopes")
    await tab.confirm("Revoke")
    await expect(tab.panel("API keys")).to_contain_text("Revoked")
    assert (await player.send("GET", "/v1/me")).status_code == 401
    acts = (await casino.api.get("/v1/operator/log", actor=tab.staff.id))["acts"]
    assert [act["actor_name"] for act in acts] == ["Ann"] * 7


async def test_a_change_of_keys_gives_a_link_that_the_casino_takes(casino):
    player = await casino.new_player()
    tab = await open_office(casino, "players", "cashier", "admin", path=f"players/{player.id}?show=keys")
    await expect(tab.panel("Signing keys")).to_contain_text(player.secrets.withdrawal.hex)
    await tab.confirm("Start a change of keys")
    address, token = (await tab.dialog.locator("pre").text_content()).split("#/join/")
    assert address == f"{casino.api.url}/"
    ok(await Device(casino.api, player.house).try_sign_up(invitation=token))
    await tab.page.reload()
    await expect(tab.panel("Signing keys")).to_contain_text("New keys take over at")
    await tab.confirm("Stop the change")
    await expect(tab.news).to_have_text("The account keeps its keys.")
    assert (await player.get("/v1/me/signing-keys"))["change"] is None


async def test_a_cashier_opens_a_player_by_id_and_collects_a_debt(casino):
    api = casino.api
    player = await api.new_player({})
    deposit = await api.deposit(player, "30")
    await take_steps(api, await withdraw(player, "30"), "approve", "claim", "sent")
    await api.post(f"/v1/deposits/{deposit['id']}/reverse", {"reason": "Reorganised"})
    await api.deposit(player, "100")
    tab = await open_office(casino, "cashier", path=f"players?q={player.id}")
    await tab.page.get_by_role("link", name=player.id).click()
    assert (await tab.rows("Since joining"))[0][-1] == "30"
    await expect(tab.page.locator(".tabs a")).to_have_text(["Overview", "Payments"])
    await tab.page.get_by_label("Kind").select_option("debt")
    await tab.page.get_by_label("Amount").fill("20")
    await tab.page.get_by_label("Reason").fill("Owed")
    await tab.confirm("Adjust")
    await expect(tab.news).to_have_text("Debited 20 USDT.")
    assert (await tab.rows("Since joining"))[0][-1] == "10"


async def test_a_round_is_verified_told_in_words_and_reversed(casino, stack):
    player = await casino.new_player()
    dealt = await stacked_deal(player, stack, WINNING_HAND, {"ante": "10"})
    tab = await open_office(casino, "support", "admin", path=f"rounds/{dealt['id']}", device=NARROW_PHONE)
    message = tab.page.locator(".message")
    await expect(message).to_contain_text("This round is not finished.")
    await expect(tab.panel("Hand").get_by_role("img")).to_have_count(3)
    await expect(tab.button("Void")).to_have_count(0)
    await player.decide(dealt, "play")
    await tab.page.reload()
    await expect(tab.panel("Summary")).to_contain_text("Verified")
    text = await message.text_content()
    for words in [
        "Your bets: Ante 10 USDT, Play 10 USDT.",
        "Your cards: king of hearts, nine of diamonds, four of clubs",
        "The dealer does not qualify",
        "You staked 20, and won 10.",
        "leaving 1,010 USDT available.",
    ]:
        assert words in text
    assert (await tab.rows("Entries"))[-1][-1] == "1,010 USDT"
    assert await faults_in(tab.page) == []
    key = casino.folder / "house.pem"
    key.write_text(await casino.api.first_public_key())
    report = run_command("cutcard-verify", "--json", "--key", key, await tab.download("Download proof"))
    assert json.loads(report.stdout)["ok"]
    await tab.page.get_by_label("Reason").fill("A malfunction")
    await tab.confirm("Reverse")
    await expect(message).to_contain_text("its result is undone")
    await expect(message).to_contain_text("Reversed round (A malfunction): \u221210 USDT")


async def test_a_round_whose_proof_fails_is_not_vouched_for(casino, stack):
    player = await casino.new_player()
    dealt = await stacked_deal(player, stack, WINNING_SPREAD, {"ante": "10"}, "red-dog")
    await player.decide(dealt, "call")
    tab = await open_office(casino, "support", path=f"rounds/{dealt['id']}")
    message = tab.page.locator(".message")
    await expect(message).to_contain_text("Third card: nine of hearts.")
    altered = await tab.staff.get(f"/v1/rounds/{dealt['id']}")
    altered["proof"]["record"]["returns"]["ante"] = "0"
    await tab.page.route(f"**/v1/rounds/{dealt['id']}", lambda route: route.fulfill(json=altered))
    await tab.page.reload()
    await expect(tab.panel("Summary")).to_contain_text("Failed")
    await expect(message).to_contain_text("failed a check")
    await expect(message).not_to_contain_text("was paid")


async def test_an_unfinished_round_is_voided(casino):
    player = await casino.api.new_player()
    dealt = await player.bet({"ante": "10"})
    tab = await open_office(casino, "support", "admin", path=f"rounds/{dealt['id']}")
    await tab.page.get_by_label("Reason").fill("Stuck")
    await tab.confirm("Void")
    await expect(tab.page.locator(".message")).to_contain_text("Your 10 USDT came back.")
    assert (await player.balance())["available"] == "1000"
