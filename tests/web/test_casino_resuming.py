"""Reloads, lost requests, other tabs and other devices: none loses a round, or is taken for cheating."""

import pytest
from playwright.async_api import expect

from cutcard.base.clock import HOUR_MS
from cutcard_verify.protocol.encoding import hash_text
from tests.web.casino import Tab, either_account, stacking
from tests.web.wire import cut_off, intercept, mend, reload_cut_off, seeds_sent

pytestmark = pytest.mark.asyncio(loop_scope="session")

SAVED_SEAT = """async () => {
    const { Storage } = await import("/static/play/storage.js");
    return (await (await Storage.open()).readAll("state", ["seat"]))[0];
}"""


@either_account
async def test_each_step_is_saved_before_it_is_sent(casino, signed):
    tab = await casino.seated(signed=signed)
    saved = []

    async def look(route):
        saved.append((await tab.page.evaluate(SAVED_SEAT), route.request.post_data_json))
        await route.continue_()

    await intercept(tab, "bet", look)
    await intercept(tab, "seed", look)
    await intercept(tab, "decision", look)
    await tab.page.evaluate("localStorage.removeItem('next seed')")
    await tab.deal()
    await tab.click("Play", "ended")
    (at_bet, bet), (at_seed, deal), (at_decision, decision) = saved
    assert [offer["seed"] for offer in at_bet["offers"]] == [deal["client_seed"]]
    assert len(deal["client_seed"]) == (64 if signed else 32)
    assert "client_seed" not in bet
    assert at_seed["round"]["acceptance"]["statement"]["client_seed_hash"] == bet["client_seed_hash"]
    assert at_decision["round"]["decision"] == {"action": "play"}
    assert at_decision["round"]["signedDecision"] == decision.get("signed")
    assert at_bet["offers"][0].get("bet") == bet.get("signed")


@either_account
@pytest.mark.parametrize("arrives", [True, False], ids=["reply-lost", "request-lost"])
async def test_a_reload_at_each_step_resumes_the_round(casino, arrives, signed):
    tab = await casino.seated(signed=signed)

    async def interrupt(step, name, phase):
        lost = await cut_off(tab, step, arrives)
        # The bar reads the ledger too, so a lost request alone does not show that the click was acted on.
        async with tab.page.expect_request(lambda request: request.method == "POST"):
            await tab.click(name)
        await lost.wait()
        await reload_cut_off(tab)
        await tab.reaches(phase)

    await interrupt("shuffle", "Shuffle", "betting")
    await tab.spot("ante").click()
    await interrupt("bet", "Deal", "deciding" if arrives else "betting")
    assert await tab.bets() == {"ante": "5"}
    if not arrives:
        await tab.click("Deal", "deciding")
    await interrupt("decision", "Play", "ended")
    await interrupt("seed", "Deal", "deciding")
    await interrupt("ledger", "Fold", "ended")
    assert await tab.decisions() == ["fold", "play"]
    assert await tab.verify_journal() == (3 if arrives else 2)


async def test_a_reload_shows_the_same_cards_bets_and_result(casino):
    tab = await casino.seated()
    await tab.deal("ante", "pair_plus")
    for phase in ("deciding", "ended"):
        before = await tab.page.locator(".table").inner_text(), await tab.cards("you")
        await tab.page.reload()
        await tab.reaches(phase)
        assert (await tab.page.locator(".table").inner_text(), await tab.cards("you")) == before
        if phase == "deciding":
            await tab.click("Play", "ended")


async def test_a_dropped_connection_is_retried_and_moves_money_once(casino):
    tab = await casino.seated(cards="Kh 9d 4c Js 8d 3c")
    await tab.spot("ante").click()
    lost_bet, lost_seed = await cut_off(tab, "bet", True), await cut_off(tab, "seed", True)
    await tab.click("Deal")
    await lost_bet.wait()
    await expect(tab.page.locator("#offline")).to_be_visible()
    await tab.page.unroute("**/v1/**/bets*")
    await lost_seed.wait()
    await mend(tab)
    await tab.reaches("deciding")
    await tab.page.context.set_offline(True)
    await tab.click("Play")
    await expect(tab.page.locator("#offline")).to_be_visible()
    await tab.page.context.set_offline(False)
    await tab.reaches("ended")
    await expect(tab.page.locator("#offline")).to_be_hidden()
    assert (await tab.player.balance())["available"] == "1005"


async def test_an_unsigned_seed_is_never_sent_once_its_hour_is_nearly_up(casino):
    tab = await casino.seated(signed=False)
    sent = seeds_sent(tab)
    lost = await cut_off(tab, "bet", arrives=True)
    await tab.deal(then=None)
    await lost.wait()
    await tab.set_clock(56 * 60)
    await reload_cut_off(tab)
    await tab.reaches("sealed")
    casino.house.clock.advance(HOUR_MS)
    await tab.page.reload()
    await tab.reaches("ended")
    await expect(tab.word).to_contain_text("never dealt")
    await expect(tab.balance).to_have_text("1,000")
    assert sent == []


async def test_two_tabs_share_one_seat(casino):
    first = await casino.seated()
    second = await Tab.open(casino, first.page.context, first.page.url)
    await second.reaches("betting")
    await first.spot("ante").click()
    await second.spot("ante").click()
    held = await cut_off(first, "bet", arrives=False)
    # The second tab's click waits for the lock, and by then is meant for a position that has gone.
    await first.click("Deal")
    await held.wait()
    await second.click("Deal")
    await mend(first)
    for tab in (first, second):
        await tab.reaches("deciding")
    assert await first.cards("you") == await second.cards("you")
    await second.click("Fold", "ended")
    await first.reaches("ended")
    assert await first.decisions() == ["fold"]
    assert await first.verify_journal() == 1


async def test_unsigned_play_on_another_device_pauses_until_the_player_goes_on(casino):
    tab = await casino.seated(signed=False)
    for _ in range(2):
        await tab.player.play({"ante": "1"})
    await tab.deal(then=None)
    assert await tab.stop_code("surprise") == "played-elsewhere"
    await tab.page.reload()
    assert await tab.stop_code("surprise") == "played-elsewhere"
    await tab.click("I understand, go on", "betting")

    await tab.deal()
    await tab.player.act((await tab.player.seat())["round"], "fold")
    await tab.click("Play")
    assert await tab.stop_code("surprise") == "played-elsewhere"
    await tab.click("I understand, go on", "ended")
    assert await tab.verify_journal() == 3


async def test_an_unsigned_round_begun_in_one_browser_is_finished_in_another(casino):
    first = await casino.seated(signed=False)
    second = await casino.seated(player=first.player)
    await first.deal("ante", "pair_plus")
    await second.page.reload()
    assert await second.stop_code("surprise") == "played-elsewhere"
    await second.click("I understand, go on", "deciding")
    assert await second.cards("you") == await first.cards("you")
    await second.click("Play", "ended")
    assert await second.verify_journal() == 1


async def test_a_deposit_during_a_round_is_named_and_raises_no_alarm(casino):
    tab = await casino.seated()
    await tab.deal()
    await casino.api.deposit(tab.player, "7")
    await expect(tab.balance).to_have_text("997")
    await tab.click("Fold", "ended")
    await expect(tab.hint).to_have_text("Also in your ledger: deposit +7 USDT.")


async def test_a_round_that_expires_pauses_play_and_accuses_nobody(casino):
    tab = await casino.seated()
    await tab.deal()
    casino.house.clock.advance(91 * 24 * HOUR_MS)
    await tab.set_clock()
    await tab.click("Play")
    assert await tab.stop_code("surprise") == "expired"
    await tab.click("I understand, go on", "ended")


async def test_a_browser_whose_clock_is_a_year_out_plays_unsigned_without_alarm(casino):
    tab = await casino.seated(signed=False)
    for days in (-365, 365):
        await tab.set_clock(days * 86_400)
        await tab.page.reload()
        await tab.reaches("betting ended")
        await tab.deal()
        await tab.click("Fold", "ended")
    assert await tab.verify_journal() == 2


async def test_a_round_that_ends_elsewhere_while_the_player_sits_down_accuses_nobody(casino):
    tab = await casino.signed_in(await casino.new_player(signed=False))
    unfinished = await tab.player.bet({"ante": "5"}, client_seed_hash=hash_text("a seed"))
    await tab.player.act(unfinished, "deal", client_seed="a seed")

    async def fold_behind_the_reply(route):
        reply = await route.fetch()
        await tab.player.act(unfinished, "fold")
        await route.fulfill(response=reply)

    await intercept(tab, "seat", fold_behind_the_reply)
    await tab.sit("three-card", phase="stopped")
    assert await tab.stop_code("surprise") == "played-elsewhere"
    await tab.click("I understand, go on", "betting")
    assert await tab.verify_journal() == 1


# This table pays the Ante bonus on a fold too, so the balance depends on the hand.
@pytest.mark.parametrize(("hand", "balance"), [("9h 5d 2c", "995"), ("9h 8d 7c", "1,000")])
async def test_a_round_that_begins_elsewhere_while_the_player_sits_down_is_taken_over(casino, hand, balance):
    tab = await casino.signed_in(await casino.new_player(signed=False))
    with stacking(hand) as seed:
        await tab.player.seat()

    async def bet_ahead_of_the_request(route):
        if (await tab.player.seat())["round"] is None:
            await tab.player.bet({"ante": "5"}, client_seed=seed)
        await route.continue_()

    await intercept(tab, "seat", bet_ahead_of_the_request)
    await tab.sit("three-card", phase="deciding")
    await tab.click("Fold", "ended")
    await expect(tab.balance).to_have_text(balance)
