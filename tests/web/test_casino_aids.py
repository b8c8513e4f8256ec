"""What helps a player along: typed bets, dollar values, the best play, sound and auto-play."""

from itertools import combinations

import pytest
from playwright.async_api import expect

from tests.web.casino import DOUBLE, HALVE, Tab, stacking
from tests.web.wire import tamper

pytestmark = pytest.mark.asyncio(loop_scope="session")

COUNT_NOTES = """() => {
    const { start } = OscillatorNode.prototype;
    globalThis.notes = 0;
    OscillatorNode.prototype.start = function (...given) { notes += 1; return start.apply(this, given); };
}"""
# A deck can be stacked only for a known seed, and auto-play leaves no time to name each.
ALWAYS_DRAW = """(seed) => {
    crypto.getRandomValues = () => Uint8Array.from(seed.match(/../g), (pair) => parseInt(pair, 16));
}"""


async def start_auto_play(tab, rounds, stop_loss):
    if not await tab.dialog.is_visible():
        await tab.click("Auto-play")
    await tab.page.get_by_label("Rounds").fill(rounds)
    await tab.page.get_by_label("Stop-loss").fill(stop_loss)
    await tab.click("Start")


async def test_a_bet_is_typed_halved_doubled_and_maxed_and_priced_where_there_is_a_rate(casino):
    await casino.api.post("/v1/rates", {"rates": {"BTC": "60000"}})
    player = await casino.new_player({"USDT": "100.01", "BTC": "1"})
    tab = await casino.seated(cards="Kh 9d 4c Js 8d 3c", player=player)
    field, worth = tab.page.locator(".bet-field input"), tab.page.locator("#worth")
    await field.press_sequentially("1,25")
    await expect(tab.hint).to_have_text("Total bet 1.25 USDT")
    await expect(worth).to_be_empty()
    for name, ante in [(HALVE, "0.62"), (DOUBLE, "1.24"), ("Max", "50"), ("Undo", "1.24")]:
        await tab.click(name)
        assert (await field.input_value(), await tab.bets()) == (ante, {"ante": ante})
    for typed, reason in [("1,000", "could mean 1000 or 1"), ("451", "maximum is 450"), ("d", "in digits")]:
        await field.clear()
        await field.press_sequentially(typed)
        await expect(tab.hint).to_contain_text(reason)
        await expect(tab.button("Deal")).to_be_disabled()
    await field.fill("10")
    await tab.spot("pair_plus").click()
    await expect(field).to_have_accessible_name("Pair Plus")
    await tab.click("Max")
    assert await tab.bets() == {"ante": "10", "pair_plus": "80.01"}

    await tab.page.get_by_label("Currency").select_option("BTC")
    await expect(worth).to_have_text("≈ $60,000.00")
    await field.fill(" 0,001")
    await expect(tab.hint).to_have_text("Total bet 0.001 BTC (≈ $60.00)")
    await tab.click("Deal", "deciding")
    await tab.click("Play", "ended")
    await expect(tab.word).to_contain_text("You win 0.001 BTC≈ $60.00")


async def test_advice_and_sound_are_off_until_they_are_turned_on(casino):
    tab = await casino.seated(cards="Qh 6d 3c Js 8d 3h")
    await tab.page.evaluate(COUNT_NOTES)
    await tab.deal()
    await expect(tab.hint).to_have_text("Play bets another 5 USDT, which is held for you.")
    assert await tab.page.evaluate("notes") == 0
    await tab.page.get_by_role("switch", name="Best play").check()
    await expect(tab.hint).to_contain_text("Best play: Fold.")
    await expect(tab.page.locator(".advised")).to_have_text("Fold")
    await tab.page.get_by_role("switch", name="Sound").check()
    await tab.page.evaluate("notes = 0")
    await tab.click("Play", "ended")
    assert await tab.page.evaluate("notes") > 0


async def test_the_best_play_is_the_one_that_the_house_edges_assume(fair):
    deck = [rank + suit for rank in "23456789TJQKA" for suit in "cdhs"]
    played, raised = await fair(
        """const { bestPlay } = await import("/static/casino/table/strategy.js");
        const action = (rules, cards) => bestPlay(rules, { cards, bets: { ante: "1" } }, 10n ** 18n).action;
        const redDog = { game: "red-dog", decks: 1, spread: [5, 4, 2, 1] };
        return [
            ["push", "player"].map((tie) =>
                given.filter((hand) => action({ tie }, hand.split(" ")) === "play").length),
            [..."456789TJQKA"].filter((rank) => action(redDog, ["2c", `${rank}d`]) === "raise").join(""),
        ];""",
        [" ".join(hand) for hand in combinations(deck, 3)],
    )
    # Of the 22,100 hands, Q-6-4 or better; then with the 60 of Q-6-3. A 2 and a ten have a spread of 7.
    assert (played, raised) == ([14_900, 14_960], "TJQKA")


async def test_auto_play_plays_its_rounds_and_never_passes_the_stop_loss(casino):
    tab = await casino.seated()
    await tab.spot("ante").click()
    for rounds, stop_loss, reason in [
        ("0", "10", "from 1 to 500"),
        ("2", " ", "Set a"),
        ("2", "9,9", "10 USDT"),
    ]:
        await start_auto_play(tab, rounds, stop_loss)
        await expect(tab.dialog.get_by_role("status")).to_contain_text(reason)
    await tab.click("Close")

    with stacking("Qh 6d 4c Js 8d 3c") as seed:
        await tab.click("Shuffle", "betting")
        await tab.page.evaluate(ALWAYS_DRAW, seed)
        await start_auto_play(tab, "1", "10")
        await expect(tab.hint).to_have_text("Auto-play ended after 1 round, up 5 USDT.")
    with stacking("Qh 6d 3c Js 8d 3h") as seed:
        await tab.click("Shuffle", "betting")
        await tab.page.evaluate(ALWAYS_DRAW, seed)
        await start_auto_play(tab, "9", "19")
        await expect(tab.hint).to_have_text(
            "Another round could pass your stop-loss. Auto-play ended after 2 rounds, down 10 USDT."
        )
    assert await tab.decisions() == ["fold", "fold", "play"]
    await expect(tab.marks).to_have_count(5)


async def test_auto_play_bets_what_its_plan_said_though_another_tab_has_bet_more_since(casino):
    tab = await casino.seated()
    other = await Tab.open(casino, tab.page.context, tab.page.url)
    await other.reaches("betting")
    await tab.spot("ante").click()
    await tab.click("Auto-play")
    await other.deal("ante", "ante")
    await other.click("Fold", "ended")
    await tab.reaches("ended")
    await start_auto_play(tab, "1", "10")
    await expect(tab.hint).to_contain_text("Auto-play ended after 1 round")
    assert [each["bets"]["ante"] for each in (await tab.player.get("/v1/rounds"))["rounds"]] == ["5", "10"]


async def test_signing_out_in_another_tab_ends_auto_play_and_leaves_the_table(casino):
    tab = await casino.seated(cards="Kh 9d 4c Js 8d 3c")
    other = await Tab.open(casino, tab.page.context, "/#/account")
    await tab.player.post("/v1/pace", {"seconds": 1})
    await tab.spot("ante").click()
    await start_auto_play(tab, "9", "100")
    await expect(tab.hint).to_contain_text("1 of 9 played, up 5 USDT. Waiting 1 second")
    await other.click("Sign out")
    await other.dialog.get_by_role("button", name="Sign out").click()
    await expect(tab.page.get_by_label("API key")).to_be_visible()
    casino.house.clock.advance(1000)
    await tab.page.clock.run_for(10_000)
    await tab.page.keyboard.press("d")
    assert await tab.decisions() == ["play"]


async def test_auto_play_keeps_the_pace_and_ends_at_stop_a_limit_or_a_failed_check(casino):
    tab = await casino.seated("red-dog")
    await tab.spot("ante").click()
    await tab.player.post("/v1/pace", {"seconds": 1})
    await tab.player.post(
        "/v1/limits", {"kind": "wager", "period": "day", "currency": "USDT", "amount": "22"}
    )
    with stacking("2c Td 5h") as seed:
        await tab.click("Shuffle", "betting")
        await tab.page.evaluate(ALWAYS_DRAW, seed)
        await start_auto_play(tab, "9", "100")
        await expect(tab.hint).to_contain_text("1 of 9 played, up 10 USDT. Waiting 1 second")
        await expect(tab.page.get_by_label("Currency")).to_be_disabled()
        await tab.click("Stop auto-play")
        await expect(tab.hint).to_have_text("Auto-play ended after 1 round, up 10 USDT.")

        await start_auto_play(tab, "9", "100")
        await expect(tab.hint).to_contain_text("0 of 9 played, even. Waiting 1 second")
        casino.house.clock.advance(1000)
        await expect(tab.hint).to_contain_text("Your daily wager limit in USDT leaves 2 USDT")
        await expect(tab.hint).to_contain_text("Auto-play ended after 1 round")
        assert await tab.decisions() == ["raise", "raise"]

        casino.house.clock.advance(24 * 3_600_000)
        await tamper(tab, "raise", lambda reply: reply["proof"]["record"]["returns"].update(ante="5"))
        await start_auto_play(tab, "9", "100")
        await tab.stop_code("fault")
        await expect(tab.hint).to_contain_text("Auto-play ended")
    assert len(await tab.decisions()) == 3
