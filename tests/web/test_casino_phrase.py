"""A signed-in player's phrase: taking one up, a bot's secret, signed withdrawals, and losing it."""

import pytest
from playwright.async_api import expect

from cutcard.base.clock import HOUR_MS
from cutcard.client.phrase import new_phrase
from cutcard_verify.protocol.player_signatures import is_signed_by_player
from tests.support.signing import SigningPlayer, signing_player
from tests.web.joining import (
    STORED,
    invite,
    keys_of,
    outcome,
    pass_check,
    registered_keys,
    secrets_in,
    sign_in,
    watch_requests,
)
from tests.web.visiting import ADDRESS, arrive, notices, section

pytestmark = pytest.mark.asyncio(loop_scope="session")

WARNING = "Someone has asked to replace your recovery phrase."


async def withdraw(tab, amount):
    """Gives the request that the page sent."""
    await tab.page.get_by_label("Amount", exact=True).fill(amount)
    await tab.page.get_by_label("Address", exact=True).fill(ADDRESS)
    await tab.click("Withdraw")
    await expect(tab.dialog).to_contain_text("Fee0 USDT")
    async with tab.page.expect_request(
        lambda made: made.method == "POST" and made.url.endswith("awals")
    ) as sent:
        await tab.click("Confirm")
    await expect(outcome(tab)).to_contain_text("Requested")
    return (await sent.value).post_data_json


async def replace_phrase(casino, player):
    """On another device. Gives its tab and the new phrase."""
    tab = await arrive(casino, None, await invite(casino, player, replaces_keys=True))
    await expect(section(tab, "Replace a lost phrase")).to_contain_text("72 hours")
    await tab.click("Show my 12 words")
    phrase = await pass_check(tab)
    await tab.click("Replace my phrase")
    await expect(section(tab, "Your new phrase is waiting")).to_contain_text("after 7 Mar 2026, 21:00")
    return tab, phrase


async def test_a_withdrawal_is_signed_for_what_the_confirmation_showed(casino):
    player = await signing_player(casino.api)
    tab = await arrive(casino, player, "/#/wallet")
    request = await withdraw(tab, "012,50")
    expected = player.withdrawal_body("12.5", ADDRESS, reference=request["reference"])
    assert request["signed"]["statement"] == expected["signed"]["statement"]
    assert is_signed_by_player(request["signed"])
    assert (await player.balance())["held"] == "12.5"


async def test_keys_that_the_house_has_lost_are_registered_again_for_a_withdrawal(casino):
    player = SigningPlayer(await casino.api.new_player(), casino.house.id)
    await withdraw(await arrive(casino, player, "/#/wallet"), "10")
    assert await registered_keys(casino, player.id) == keys_of(casino, player.phrase)


async def test_a_player_with_an_api_key_takes_up_a_phrase_and_other_devices_ask_for_it(casino):
    player = await casino.api.new_player()
    tab, other = await arrive(casino, player, "/#/account"), await arrive(casino, player, "/#/wallet")
    sent = watch_requests(tab)
    unfinished = await player.bet({"ante": "5"})
    await tab.page.get_by_role("link", name="Set up a phrase").click()
    await expect(tab.page.get_by_role("link", name="Go to Three Card Poker")).to_be_visible()
    await player.act(unfinished, "fold")
    await tab.page.reload()
    phrase = await pass_check(tab)
    unfinished = await player.bet({"ante": "5"})
    await tab.click("Use this phrase")
    await expect(outcome(tab)).to_contain_text("a round to finish first")
    await player.act(unfinished, "fold")
    await tab.click("Use this phrase")
    await expect(tab.button("Show play secret")).to_be_visible()
    assert await registered_keys(casino, player.id) == keys_of(casino, phrase)
    assert secrets_in(" ".join(sent), casino, phrase) == set()
    await tab.page.goto("/#/table/three-card")
    await tab.deal()
    await tab.click("Fold", "ended")
    assert "cutcard.proof.v2" in await player.export()

    await expect(section(other, "Withdraw")).to_contain_text("Enter it to play or withdraw")
    await notices(other).get_by_role("link", name="Enter my phrase").click()
    await other.page.get_by_label("Your 12 words").fill(new_phrase())
    await other.click("Use this phrase")
    await expect(outcome(other)).to_contain_text("not this account's phrase")
    await other.page.get_by_label("Your 12 words").fill(phrase)
    await other.click("Use this phrase")
    await expect(other.button("Show play secret")).to_be_visible()
    await other.go("Balances")
    await expect(notices(other)).to_have_text("")
    await withdraw(other, "10")


async def test_a_key_that_cannot_withdraw_is_told_so_before_it_sees_a_phrase(casino):
    player = await casino.api.new_player()
    player.key = (await player.post("/v1/me/keys", {"scopes": ["read", "play"]}))["api_key"]
    tab = await arrive(casino, player, "/#/phrase")
    await expect(section(tab, "Recovery phrase")).to_contain_text("Only an API key that may withdraw")


async def test_a_bot_is_given_the_play_secret_alone_and_only_when_asked(casino):
    player = await signing_player(casino.api)
    tab = await arrive(casino, player, "/#/account")
    await tab.page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    assert secrets_in(await tab.page.content(), casino, player.phrase) == set()
    await expect(section(tab, "Play key")).to_contain_text(player.secrets.play.key.hex)
    await tab.click("Show play secret")
    await tab.click("Copy")
    await expect(tab.dialog).to_contain_text("Copied.")
    assert await tab.page.evaluate("navigator.clipboard.readText()") == player.secrets.play.text
    assert secrets_in(await tab.page.content(), casino, player.phrase) == {"play"}


async def test_a_new_phrase_waits_72_hours_as_withdrawals_do_and_then_ends_the_old_one(casino):
    player = await signing_player(casino.api)
    old = await arrive(casino, player, "/#/wallet")
    new, phrase = await replace_phrase(casino, player)
    await expect(notices(old)).to_contain_text(
        f"{WARNING}If that was not you, stop it now. On 7 Mar 2026, 21:00"
    )
    await expect(section(old, "Withdraw")).to_contain_text("withdrawals wait until 7 Mar 2026, 21:00")
    await expect(old.button("Withdraw")).to_have_count(0)
    assert secrets_in(await new.page.evaluate(STORED), casino, phrase) == set()

    await new.page.reload()
    await sign_in(new, phrase)
    await expect(outcome(new)).to_contain_text("can sign in from 7 Mar 2026, 21:00")
    casino.house.clock.advance(72 * HOUR_MS)
    await sign_in(new, phrase)
    await expect(new.balance).to_have_text("1,000")
    await new.go("Balances")
    await withdraw(new, "10")

    await old.page.reload()
    await expect(old.page.get_by_role("main")).to_contain_text("The house has signed this device out")
    assert secrets_in(await old.page.evaluate(STORED), casino, player.phrase) == set()
    await sign_in(old, player.phrase)
    await expect(outcome(old)).to_contain_text("have been replaced")


async def test_the_old_phrase_stops_a_change_from_any_page_even_with_no_live_stream(casino):
    player = await signing_player(casino.api)
    new, phrase = await replace_phrase(casino, player)
    old = await arrive(casino, None, "/#/limits")
    await old.page.route("**/v1/live", lambda route: route.abort())
    await sign_in(old, player.phrase)
    await notices(old).get_by_role("button", name="Stop the change").click()
    await expect(old.dialog).to_contain_text("The change is stopped")
    await old.click("Close")
    await expect(notices(old)).to_have_text("")
    await old.go("Balances")
    await withdraw(old, "10")

    casino.house.clock.advance(72 * HOUR_MS)
    await new.page.reload()
    await sign_in(new, phrase)
    await expect(outcome(new)).to_contain_text("No account here has this phrase")


async def test_a_dismissed_warning_can_still_be_acted_on_from_the_accounts_page(casino):
    player = await signing_player(casino.api)
    await replace_phrase(casino, player)
    tab = await arrive(casino, None, "/#/sign-in")
    await sign_in(tab, player.key)
    await expect(notices(tab)).to_contain_text("To stop it, enter your phrase.")
    await tab.click("Dismiss")
    await tab.go("Account")
    await tab.page.get_by_label("Your 12 words").fill(player.phrase)
    await tab.click("Use this phrase")
    await tab.click("Stop the change")
    await tab.click("Close")
    await expect(tab.page.get_by_text(WARNING)).to_have_count(0)
    assert (await player.get("/v1/me/signing-keys"))["change"] is None
