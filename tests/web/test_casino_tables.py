"""Playing hands at every table, with known cards."""

import pytest
from playwright.async_api import expect

from tests.support.api import Api
from tests.web.casino import Casino, either_account

pytestmark = pytest.mark.asyncio(loop_scope="session")

# Every bet is 5 USDT. Each row: the cards, the bets, the decision, the dealer's word, and the rows that pay.
HANDS = {
    "three-card": (
        ("2c 3d 4h Js 8d 3c", "ante pair_plus", "Play", "You win 40 USDTThe dealer does not qualify."),
        ["ante_bonus straight", "pair_plus straight"],
    ),
    "three-card-classic": (
        ("9c 9d 4h Ks 8d 3c", "ante pair_plus", "Fold", "You lose 10 USDTYou folded."),
        [],
    ),
    "three-card-ties-win": (
        ("Kc 9d 4h Ks 9h 4c", "ante", "Play", "You win 10 USDTThe hands tie, and ties are yours."),
        [],
    ),
    "three-card-mini-royal": (
        ("Qh Ah Kh 2s 8d 3c", "pair_plus", None, "You win 500 USDTPair Plus pays on your hand alone."),
        ["pair_plus mini_royal"],
    ),
    "three-card-six-bonus": (
        ("9c 9d 4h Ks Kd 9h", "ante six_card", "Play", "You win 115 USDTThe dealer's hand is higher."),
        ["six_card full_house"],
    ),
    "red-dog": (
        ("5c 7d 6h", "ante", "Call", "You win 25 USDTSpread 1: the third card is between."),
        ["spread 1"],
    ),
}


@either_account
async def test_every_table_pays_by_its_rules_and_the_journal_verifies(casino, signed):
    tab = await casino.signed_in(await casino.new_player(signed=signed))
    await expect(tab.page.locator(".tile")).to_have_count(len(HANDS))
    for table, ((cards, bets, decision, word), rows) in HANDS.items():
        await tab.sit(table, cards)
        await tab.deal(*bets.split(), then="deciding" if decision else "ended")
        if decision:
            await tab.click(decision, "ended")
        assert await tab.word.text_content() == word
        assert (
            await tab.page.locator(".hit").evaluate_all("(all) => all.map((row) => row.dataset.row)") == rows
        )
        if table != "red-dog":
            await tab.click("Lobby")
    await expect(tab.balance).to_have_text("1,680")
    assert await tab.verify_journal() == 6
    rounds = (await tab.player.get("/v1/rounds"))["rounds"]
    assert {each["proof"]["type"] for each in rounds} == {
        "cutcard.proof.v2" if signed else "cutcard.proof.v1"
    }


async def test_demo_visitor_sees_the_limits_and_plays_a_hand_in_three_clicks(demo):
    referrer = await demo.api.new_player({})
    tab = await demo.visit(f"/?ref={referrer.referral_code}")
    tile = tab.page.locator("[data-table=three-card-six-bonus]")
    await expect(tile.get_by_role("row")).to_contain_text(["USDT", "5004.98%", "1004.20%", "10015.28%"])
    await tab.sit("three-card")
    await tab.click("Deal", "deciding")
    await tab.click("Play", "ended")
    await expect(tab.marks).to_have_count(1)
    assert (await referrer.get("/v1/referral"))["referred"] == 1


async def test_hands_are_sorted_and_named_and_each_bet_shows_its_return(casino):
    tab = await casino.seated(cards="2c Ah 3d 4s Qd 4h")
    commitment = (await tab.player.seat())["commitment"]["statement"]
    await expect(tab.page.locator("#deck-hash")).to_have_text(f"{commitment['deck_hash'][:12]}…")
    await expect(tab.page.locator("#fingerprint")).to_have_attribute("title", commitment["key"])
    await tab.deal("ante", "pair_plus")
    assert (await tab.cards("you"), await tab.cards("dealer")) == ("3d 2c Ah", "? ? ?")
    await tab.click("Play", "ended")
    assert await tab.cards("dealer") == "4s 4h Qd"
    await expect(tab.page.locator(".hand-name")).to_have_text(
        ["Pair of fours qualifies", "Straight, three high"]
    )
    await expect(tab.page.locator(".paid-back")).to_have_text(["Returns 35", "Returns 10", "Returns 10"])
    await expect(tab.page.locator("[data-bet=ante] .paid-bonus")).to_have_text("Bonus 5")
    await expect(tab.page.locator("#narrator")).to_contain_text(
        "You: three of diamonds, two of clubs, ace of hearts. Straight, three high. Dealer: four of spades"
    )

    await tab.page.get_by_role("button", name="deck 1 checked").click()
    await expect(tab.dialog.locator(".story li[data-tone=good]")).to_have_count(5)
    await expect(tab.dialog.locator(".card:visible")).to_have_count(6)
    await tab.dialog.get_by_text("Show the decks and each check").click()
    for deck in ("As committed, before the bet", "After the cut, in dealing order"):
        await expect(tab.dialog.get_by_role("figure", name=deck).locator(".card")).to_have_count(52)
    assert (await tab.verify("Download proof"))["ok"]
    await tab.click("Close")
    await tab.click("Rules")
    await expect(tab.dialog).to_contain_text("whatever the dealer holds, even if you fold")


async def test_red_dog_announces_the_spread_and_takes_a_raise_up_to_the_ante(casino):
    tab = await casino.seated("red-dog", "9s 5d 7c")
    await tab.deal()
    await expect(tab.word).to_contain_text("Spread 3 pays 2 to 1")
    amount = tab.page.get_by_label("Raise by")
    await expect(amount).to_have_value("5")
    for typed, reason in [
        ("5.01", "up to your Ante"),
        ("0", "up to"),
        ("1,000", "could mean 1000 or 1"),
        ("1.0000001", "6 decimals"),
    ]:
        await amount.fill(typed)
        await expect(tab.hint).to_contain_text(reason)
        await expect(tab.button("Raise")).to_be_disabled()
    await amount.fill(" 02,50")
    await tab.click("Raise", "ended")
    assert (await tab.cards("board"), await tab.bets()) == ("5d 7c 9s", {"ante": "5", "raise": "2.5"})
    await expect(tab.word).to_contain_text("You win 15 USDT")

    for cards, word in [("5c 6d", "Neighbouring ranks: a push."), ("5c 5d 5h", "You win 55 USDT")]:
        await tab.stack(cards)
        await tab.click("Deal", "ended")
        await expect(tab.word).to_contain_text(word)
    assert await tab.verify_journal() == 5


async def test_rebets_deal_at_once_new_game_clears_and_the_exit_waits(casino):
    tab = await casino.seated()
    await tab.deal("ante", "pair_plus")
    for name, amount in [("Deal", "5"), ("Re-bet ×2", "10"), ("Re-bet", "10")]:  # noqa: RUF001
        await tab.click("Fold", "ended")
        await tab.click(name, "deciding")
        assert await tab.bets() == {"ante": amount, "pair_plus": amount}
    await tab.click("Fold", "ended")
    await tab.click("New Game", "betting")
    assert (await tab.bets(), await tab.cards("you")) == ({}, "")

    await tab.click("Re-bet", "deciding")
    await tab.click("Lobby")
    await expect(tab.hint).to_have_text("You will leave for the lobby when this round ends.")
    await tab.click("Fold")
    await expect(tab.page.locator(".lobby")).to_be_visible()
    assert [played["state"] for played in (await tab.player.get("/v1/rounds"))["rounds"]] == ["settled"] * 5


async def test_a_hand_is_played_by_keyboard_alone(casino):
    tab = await casino.signed_in()

    async def press(*keys):
        for key in keys:
            await tab.page.keyboard.press(key)

    async def tab_to(target, key="Tab"):
        for _ in range(20):
            if await target.evaluate("(node) => node === document.activeElement"):
                return
            await press(key)
        pytest.fail("the keyboard cannot reach it")

    await tab_to(tab.page.get_by_role("link", name="Three Card Poker"))
    await press("Enter")
    await tab.reaches("betting")
    await tab_to(tab.page.get_by_role("radio", name="5 USDT chip", exact=True))
    await press("ArrowRight")
    await tab_to(tab.spot("ante"), "Shift+Tab")
    await press("Enter", "Delete", "Space", "Enter", "Enter", "Backspace", "u", "Backspace")
    assert await tab.bets() == {"ante": "50"}
    await tab_to(tab.button("Deal"))
    await press("Enter")
    await expect(tab.button("Play")).to_be_focused()
    await press("Enter")
    await expect(tab.button("Deal")).to_be_focused()
    for key, phase in [
        ("d", "deciding"),
        ("f", "ended"),
        ("d", "deciding"),
        ("p", "ended"),
        ("n", "betting"),
    ]:
        await press(key)
        await tab.reaches(phase)
    rounds = (await tab.player.get("/v1/rounds"))["rounds"]
    assert [played["decision"] for played in rounds] == ["play", "fold", "play"]

    await tab.click("Lobby")
    await tab.sit("red-dog")
    await tab.spot("ante").press("Enter")
    for key, decision in [("r", "raise"), ("c", "call")]:
        await tab.stack("2c Kd 8h")
        await press("d")
        await tab.reaches("deciding")
        await press(key)
        await tab.reaches("ended")
        assert (await tab.player.get("/v1/rounds"))["rounds"][0]["decision"] == decision


async def test_cards_fly_unless_motion_is_reduced(casino):
    tab = await casino.seated(reduced_motion="no-preference")
    await tab.page.evaluate("""() => {
        const { animate } = Element.prototype;
        globalThis.flights = 0;
        Element.prototype.animate = function (...given) { flights += 1; return animate.apply(this, given); };
    }""")
    await tab.deal()
    await tab.click("Play", "ended")
    assert await tab.page.evaluate("flights") == 9
    await tab.page.emulate_media(reduced_motion="reduce")
    await tab.click("Deal", "deciding")
    assert await tab.page.evaluate("[flights, document.getAnimations().length]") == [9, 0]


async def test_a_refused_bet_says_why_and_can_be_placed_later(casino):
    tab = await casino.seated()
    await casino.api.post("/v1/tables/three-card/close")
    await tab.deal(then="betting")
    await expect(tab.hint).to_have_text("This table is closed to new bets.")
    await casino.api.post("/v1/tables/three-card/open")
    await tab.click("Deal", "deciding")


async def test_a_double_click_on_deal_does_not_also_play(casino):
    tab = await casino.seated()
    await tab.deal()
    await tab.button("Play").dispatch_event("click", {"detail": 2})
    assert await tab.reaches("deciding ended") == "deciding"


async def test_a_demo_that_is_served_by_the_command_deals_a_checked_hand(browser, new_node, tmp_path):
    async with Api(new_node("--demo", rate_limit=None).start().url) as api:
        casino = Casino(browser, None, api, tmp_path)
        tab = await casino.visit()
        await tab.page.get_by_role("link", name="Three Card Poker").click()
        await tab.click("Deal", "deciding")
        await tab.click("Play", "ended")
        assert await tab.verify_journal() == 1
        await tab.page.context.close()
    assert casino.complaints == []
