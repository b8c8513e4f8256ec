"""Every table on a small phone, upright and on its side: all can be read, and all can be pressed."""

import pytest
from playwright.async_api import expect

from tests.web.casino import DESKTOP, PHONE, stacking
from tests.web.legibility import flaws_at
from tests.web.visiting import axe_violations

pytestmark = pytest.mark.asyncio(loop_scope="session")

SIZES = [(360, 560), (360, 640), (640, 360)]
FUNDS = {"USDT": "9999999.999999", "BTC": "9999.99999999", "ETH": "9999.999999999999999999"}
RATES = {"USDT": "1", "BTC": "61234.5", "ETH": "3456.78"}
ANTES = {"USDT": "449.99", "BTC": "0.01999", "ETH": "0.9999"}
# The longest names and the largest payouts.
HANDS = {
    "three-card": "Qs Js Ts Qh Jh Th",
    "three-card-classic": "Qs Qd Qh 7h 5d 2c",
    "three-card-ties-win": "Qs Js Ts Qh Jh Th",
    "three-card-mini-royal": "As Ks Qs 7h 5d 2c",
    "three-card-six-bonus": "As Ks Qs Js Ts 9s",
    "red-dog": "9s Jd Tc",
}


async def test_every_table_is_legible_in_every_phase_and_currency(casino):
    await casino.api.post("/v1/rates", {"rates": RATES})
    tab = await casino.signed_in(await casino.new_player(FUNDS), device=PHONE)
    page, flaws = tab.page, []

    async def measure(*place):
        flaws.extend(f"{' '.join(place)} at {flaw}" for flaw in await flaws_at(page, SIZES))

    for table, cards in HANDS.items():
        # Each deck is shuffled as the last round ends, so all of a table's are stacked alike.
        with stacking(cards) as seed:
            await page.goto(f"/#/table/{table}")
            await expect(page.locator(f".table[data-phase=betting] [data-table={table}]")).to_be_visible()
            for currency, ante in ANTES.items():
                await tab.name_seed(seed)
                await page.get_by_label("Currency").select_option(currency)
                await page.locator(".bet-field input").fill(ante)
                for side_bet in await page.locator("[data-bet*=_] button").all():
                    await side_bet.tap()
                await measure(table, currency, "betting")
                for name, phase in [
                    ("Deal", "deciding"),
                    ("Raise" if table == "red-dog" else "Play", "ended"),
                ]:
                    await tab.button(name).tap()
                    await tab.reaches(phase)
                    await measure(table, currency, phase)
                await expect(tab.word).to_contain_text("You win")
    for name in ("Hands", "Options"):
        await tab.button(name).tap()
        await measure(name)
    assert flaws == []


async def test_the_longest_amounts_and_notes_fit_too_and_so_does_a_desk(casino):
    await casino.api.post("/v1/rates", {"rates": RATES})
    player = await casino.new_player(FUNDS)
    tab = await casino.seated("three-card-six-bonus", HANDS["three-card-six-bonus"], player, device=PHONE)
    await tab.page.get_by_label("Currency").select_option("ETH")
    for bet in ("six_card", "pair_plus", "ante"):
        await tab.spot(bet).tap()
        await tab.button("Max").tap()
    await tab.page.locator(".bet-field input").fill("1.999999999999999999")
    await tab.click("Deal", "deciding")
    await casino.api.deposit(player, "0.123456789012345678", "ETH")
    await tab.click("Play", "ended")
    await expect(tab.hint).to_contain_text("Re-bet")
    await expect(tab.hint).to_contain_text("0.123456789012345678")
    flaws = await flaws_at(tab.page, [*SIZES, (390, 844), (844, 390), (768, 1024), (1024, 700), (1440, 900)])
    # A field scrolls under the caret, and the spot shows the same amount whole.
    assert [flaw for flaw in flaws if not flaw.endswith("in its field")] == []


@pytest.mark.parametrize(
    ("table", "decision", "device"), [("three-card-six-bonus", "Play", PHONE), ("red-dog", "Raise", DESKTOP)]
)
async def test_the_table_and_its_dialogs_pass_axe(casino, table, decision, device):
    tab = await casino.seated(table, HANDS[table], device=device)
    seed = await tab.page.evaluate("localStorage['next seed']")
    found = {"betting": await axe_violations(tab.page)}
    await tab.name_seed(seed)  # Again, since axe draws random bytes too, and took it.
    await tab.deal()
    found["deciding"] = await axe_violations(tab.page)
    await tab.click(decision, "ended")
    found["ended"] = await axe_violations(tab.page)
    for name in ["Auto-play", "Rules", *(["Hands", "Options"] if device is PHONE else [])]:
        await tab.click(name)
        found[name] = await axe_violations(tab.page)
        await tab.page.keyboard.press("Escape")
    assert found == {name: [] for name in found}


async def test_the_measure_finds_each_kind_of_flaw(casino):
    tab = await casino.seated(device=PHONE)
    for selector, style, flaw in [
        (
            "#balance",
            "display: block; width: 1em; overflow: hidden; white-space: nowrap",
            '"1,000" is cut off',
        ),
        ("#balance", "font-size: 10px", '"1,000" is 10.0 px'),
        ("#balance", "position: relative; top: -1em", '"Balance" overlaps "1,000"'),
        (".betting .primary", "min-height: 0; height: 43px", 'the control "Deal" is '),
        (".betting .primary", "position: relative; top: 1em", 'the control "Deal" is cut off'),
    ]:
        spoiled = tab.page.locator(selector)
        await spoiled.evaluate("(node, style) => node.style.cssText = style", style)
        assert flaw in " ".join(await flaws_at(tab.page, SIZES[:1]))
        await spoiled.evaluate("(node) => node.style.cssText = ''")
