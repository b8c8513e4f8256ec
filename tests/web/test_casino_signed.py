"""Signed play: any device takes up any round, the Raise is reserved, and a date is questioned."""

import pytest
from playwright.async_api import expect

from tests.support.api import Player
from tests.web.casino import PHONE
from tests.web.wire import cut_off, intercept, mend, refuse, reload_cut_off, seeds_sent, tamper

pytestmark = pytest.mark.asyncio(loop_scope="session")

DAY_S = 86_400
STILL_BINDS = "If you decided there, that decision still binds."


async def test_switching_devices_marks_each_round_and_never_pauses(casino):
    desktop = await casino.seated()
    phone = await casino.seated(player=desktop.player, device=PHONE)
    for played, tab in enumerate([phone, desktop, phone, desktop], start=1):
        await tab.deal()
        await tab.click("Play", "ended")
        await expect(tab.marks).to_have_count(played)
    await desktop.click("Shuffle", "betting")
    await phone.page.reload()
    await phone.reaches("betting")
    await expect(phone.marks).to_have_count(4)
    assert await phone.verify_journal() == 5


async def test_the_money_of_a_round_on_another_device_is_checked_too(casino):
    tab = await casino.seated()
    first, _ = [await tab.player.play({"ante": "5"}) for _ in range(2)]

    def disown(page):
        for entry in page["entries"]:
            if entry["subject"] == first["id"]:
                entry["subject"] = "rnd_another"

    await tamper(tab, "ledger", disown)
    await tab.page.reload()
    assert await tab.stop_code("fault") == "balance"


async def test_rounds_that_another_device_plays_while_ours_is_being_checked_accuse_nobody(casino):
    tab = await casino.seated()
    await tab.deal()

    async def play_on_behind_the_reply(route):
        reply = await route.fetch()
        await tab.player.play({"ante": "1"})
        await route.fulfill(response=reply)

    await intercept(tab, "decision", play_on_behind_the_reply)
    await tab.click("Play", "ended")
    await tab.click("Deal", "deciding")
    await expect(tab.marks).to_have_count(2)


async def test_a_round_that_was_never_dealt_is_finished_on_another_device_from_the_phrase(casino):
    phone = await casino.seated(device=PHONE)
    await phone.page.evaluate("localStorage.removeItem('next seed')")
    lost = await cut_off(phone, "seed", arrives=False)
    await phone.deal(then=None)
    await lost.wait()

    desktop = await casino.signed_in(phone.player, "/#/table/three-card")
    await desktop.reaches("deciding")
    await expect(desktop.hint).to_contain_text(STILL_BINDS)
    await desktop.click("Play", "ended")
    await expect(desktop.hint).not_to_contain_text(STILL_BINDS)
    await mend(phone)
    await phone.reaches("ended")
    assert [await tab.verify_journal() for tab in (phone, desktop)] == [1, 1]


async def test_the_decision_that_another_device_made_first_stands(casino):
    tab = await casino.seated()
    await tab.deal()
    await tab.player.decide((await tab.player.seat())["round"], "fold")
    await tab.click("Play", "ended")
    await expect(tab.hint).to_have_text("The fold that you chose on another device stands.")


async def test_a_browser_with_only_an_api_key_cannot_decide_a_signed_round_and_accuses_nobody(casino):
    player = await casino.new_player()
    await player.deal(await player.signed_bet({"ante": "5"}))
    keyless = Player(casino.api.http, {"id": player.id, "api_key": player.key, "referral_code": None})
    tab = await casino.signed_in(keyless, "/#/table/three-card")
    await tab.click("Play")
    await expect(tab.hint).to_contain_text("needs the recovery phrase")
    await tab.reaches("deciding")


async def test_a_bet_that_was_refused_and_is_taken_later_waits_for_the_player(casino):
    tab = await casino.seated()
    bets, seeds = [], seeds_sent(tab)
    tab.page.on("request", lambda sent: sent.url.endswith("/bets") and bets.append(sent.post_data_json))
    await refuse(tab, "bet", "house-frozen")
    await tab.deal(then=None)
    await expect(tab.hint).to_have_text("No.")
    await tab.player.post("/v1/tables/three-card/bets", bets[0])
    await reload_cut_off(tab)
    assert (await tab.stop_code("surprise"), seeds) == ("refused-bet", [])
    await tab.click("I understand, go on", "deciding")


@pytest.mark.parametrize(
    ("funds", "limit", "reserved"),
    [("100", None, "5"), ("7.5", None, "2.5"), ("100", "6", "1"), ("5", None, "0")],
)
async def test_as_much_of_the_ante_is_reserved_as_can_be(casino, funds, limit, reserved):
    player = await casino.new_player({"USDT": funds})
    if limit:
        await player.post(
            "/v1/limits", {"kind": "loss", "period": "day", "currency": "USDT", "amount": limit}
        )
    tab = await casino.seated("red-dog", "2c Kd 8h", player)
    nonce = await tab.page.evaluate("localStorage['next seed']")

    async def keep_the_deck_stacked(route):
        await tab.name_seed(nonce)
        await route.continue_()

    await intercept(tab, "bet", keep_the_deck_stacked)
    await tab.deal()
    assert (await player.balance())["held"] == reserved
    amount = tab.page.get_by_label("Raise by")
    await expect(amount).to_have_value(reserved)
    await amount.fill(f"{float(reserved) + 0.01}")
    await expect(tab.button("Raise")).to_be_disabled()
    await amount.fill(reserved)
    await tab.click("Call" if reserved == "0" else "Raise", "ended")
    assert await tab.bets() == {"ante": "5"} | ({} if reserved == "0" else {"raise": reserved})


@pytest.mark.parametrize("days_ahead", [-2, 2])
async def test_the_seed_waits_for_the_player_where_the_acceptance_is_dated_over_a_day_off(casino, days_ahead):
    tab = await casino.seated()
    sent = seeds_sent(tab)
    await tab.set_clock(days_ahead * DAY_S)
    await tab.deal(then=None)
    assert await tab.stop_code("surprise") == "clock"
    await tab.page.reload()
    assert (await tab.stop_code("surprise"), sent) == ("clock", [])
    lines, _ = await tab.evidence()
    assert "cutcard.relay.v1" not in [line.get("type") for line in lines]
    await tab.click("The date is right, deal", "deciding")
    await tab.click("Fold", "ended")


async def test_a_signed_seed_is_still_sent_hours_later(casino):
    tab = await casino.seated()
    lost = await cut_off(tab, "bet", arrives=True)
    await tab.deal(then=None)
    await lost.wait()
    await tab.set_clock(0.9 * DAY_S)
    await reload_cut_off(tab)
    await tab.reaches("deciding")


@pytest.mark.parametrize("was_seen_sealed", [False, True])
async def test_a_void_of_a_round_that_another_device_began_pauses_play(casino, was_seen_sealed):
    tab = await casino.seated()
    await tab.player.signed_bet({"ante": "5"})
    if was_seen_sealed:
        lost = await cut_off(tab, "seed", arrives=False)
        await tab.page.reload()
        await lost.wait()
    casino.house.clock.advance(91 * DAY_S * 1000)
    await tab.set_clock()
    await reload_cut_off(tab)
    assert await tab.stop_code("surprise") == "voided"
    await tab.click("I understand, go on", "betting ended")
    await expect(tab.balance).to_have_text("1,000")
